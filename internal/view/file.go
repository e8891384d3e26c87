package view

import (
	"context"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fault"
)

const (
	// pieceSize is how much of a file is searched at a time.
	pieceSize = 1 << 20
	// lookAhead is how far past its piece a match may reach, and lookBack what an excerpt needs before it.
	lookAhead = 32 << 10
	lookBack  = 2 * shortLine
)

// FindInFile is [Find] for a text that is read a piece at a time, and has no
// headings. A match over 32 KiB long may be missed.
func FindInFile(ctx context.Context, expression string, file *io.SectionReader) (Matches, error) {
	p, err := compilePattern(expression, false)
	if err != nil {
		return Matches{}, err
	}
	var found listing
	buffer, size := make([]byte, lookBack+pieceSize+lookAhead), int(file.Size())
	for from := 0; from < size && found.count <= maxMatches; {
		base := max(from-lookBack, 0)
		text, err := readText(file, buffer, base)
		if err != nil {
			return Matches{}, err
		}
		end := len(content.Cut(text, from-base+pieceSize))
		if base+end == size {
			end++ // an empty match may start there
		}
		s := newSearch(ctx, p, text)
		if err := found.add(s, base, from-base, end); err != nil {
			return Matches{}, err
		}
		from = max(base+end, found.end)
	}
	return found.matches(size), nil
}

// FileWindow is [Query.Window] for a text in a file, and also returns that range of it.
func (q Query) FileWindow(file *io.SectionReader) (text string, start int, _ error) {
	base := max(q.Offset-utf8.UTFMax, 0)
	text, err := readText(file, make([]byte, q.Size()+3*utf8.UTFMax), base)
	if err != nil {
		return "", 0, err
	}
	q.Offset -= base
	start, end := q.Window(text)
	return text[start:end], base + start, nil
}

func readText(file io.ReaderAt, buffer []byte, offset int) (string, error) {
	n, err := file.ReadAt(buffer, int64(offset))
	if err != nil && !errors.Is(err, io.EOF) {
		return "", fault.System.Assume(err)
	}
	return string(buffer[:n]), nil
}

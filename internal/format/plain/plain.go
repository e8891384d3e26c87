// Package plain has the formats that need no conversion: JSON, JSON lines,
// Markdown and any other text.
package plain

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// headSize is how much of a text must be JSON lines for it to be taken as such.
const headSize = 64 << 10

var (
	// JSON is one JSON value.
	JSON = &format.Format{Name: "JSON", Textual: true, Is: isJSON, Compact: jsonx.Compact, Values: asItIs}
	// JSONLines is JSON values that follow each other.
	JSONLines = &format.Format{Name: "JSON lines", Textual: true, Is: isJSONLines, Values: asItIs}
	// BrokenJSON is text that is labelled as JSON, or starts as it, and is in no format. A filter
	// must fail on it, and say where, rather than answer from its lines.
	BrokenJSON = &format.Format{Name: "invalid JSON", Textual: true, Is: claimsJSON, Headings: document.ParseUnderlined, Values: asItIs}
	// Markdown is text whose type or name says so.
	Markdown = &format.Format{Name: "Markdown", Textual: true, Is: format.Source.IsMarkdown, Headings: document.Parse}
	// Scalar is a number, a string or a literal of JSON that is not labelled as one.
	Scalar = &format.Format{Name: "one JSON value", Textual: true, Is: isScalar, Values: asItIs}
	// Text is any text. A # may start a comment in it, so only underlined lines are headings.
	Text = &format.Format{Name: "text", Textual: true, Is: anything, Headings: document.ParseUnderlined, Values: lines}
	// Binary is any other body.
	Binary = &format.Format{Name: "file", Is: anything}
)

func anything(format.Source) bool { return true }

func asItIs(text string) string { return text }

func isJSON(src format.Source) bool {
	mayBe := src.Type.IsJSON() || opensContainer(src.Data)
	return mayBe && !src.Type.IsNDJSON() && jsonx.Valid(string(src.Data))
}

func isScalar(src format.Source) bool {
	value := bytes.TrimSpace(src.Data)
	return !bytes.ContainsRune(value, '\n') && json.Valid(value)
}

func opensContainer(data []byte) bool {
	data = bytes.TrimSpace(data)
	return len(data) > 0 && (data[0] == '{' || data[0] == '[')
}

func isJSONLines(src format.Source) bool {
	if src.Type.IsNDJSON() {
		return true
	}
	if firstLine, _, _ := bytes.Cut(src.Data, []byte("\n")); src.Type.IsJSON() && jsonx.IsContainer(string(firstLine)) {
		return true
	}
	count, ok := containers(src.Head(headSize))
	return ok && count > 0
}

func claimsJSON(src format.Source) bool {
	_, ok := containers(src.Head(headSize))
	return src.Type.IsJSON() || ok
}

// containers counts the whole objects and arrays in head, and reports whether it has nothing else but the start of another.
func containers(head []byte) (count int, ok bool) {
	for decoder := json.NewDecoder(bytes.NewReader(head)); opensContainer(head[decoder.InputOffset():]); count++ {
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return count, errors.Is(err, io.ErrUnexpectedEOF)
		}
		if len(bytes.TrimSpace(head[decoder.InputOffset():])) == 0 {
			return count + 1, true
		}
	}
	return count, false
}

// lines returns an array of text's lines, without their ends.
func lines(text string) string {
	array := append(make([]byte, 0, len(text)+len(text)/8), '[')
	for line := range strings.Lines(text) {
		if len(array) > len("[") {
			array = append(array, ',')
		}
		array = jsonx.AppendQuote(array, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return string(append(array, ']'))
}

package body

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/plain"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// renderTextFile searches or shows a large text where it lies, and loads it for any other selection.
func (b *Body) renderTextFile(ctx context.Context, f *format.Format, s selection) (*rendering, error) {
	switch {
	case !isOfSource(f, s.Selection):
		return b.renderLoaded(ctx, f, s)
	case s.Find == "":
		return &rendering{file: b.textFile}, nil
	}
	matches, err := view.FindInFile(ctx, s.Find, b.textFile)
	return b.found(matches, nil), err
}

// isOfSource reports whether s only searches or shows the text as it is.
func isOfSource(f *format.Format, s view.Selection) bool {
	switch {
	case s != (view.Selection{View: s.View, Find: s.Find}), s.View == view.Outline, s.View == view.Image:
		return false
	case s.View == view.Raw:
		return true
	}
	return f.Document == nil
}

func (b *Body) renderLoaded(ctx context.Context, f *format.Format, s selection) (*rendering, error) {
	loaded, err := b.loaded(ctx, f)
	if err != nil {
		return nil, err
	}
	unread := b.textFile.Size() - loaded.original.Size()
	r, err := loaded.render(ctx, s, 0)
	switch {
	case unread > 0 && fault.Of(err) == fault.Body: // it is the cut that cannot be parsed
		return nil, errTooLargeToParse(b.textFile.Size())
	case unread > 0 && err != nil:
		return nil, fmt.Errorf("%w\nOnly the first %s of the body were parsed", err, content.Size(format.MaxWhole))
	case err != nil:
		return nil, err
	}
	r = r.within()
	if unread > 0 {
		r.notes = append(r.notes, fmt.Sprintf(`INCOMPLETE: this view has only the first %s of the body, and its last %d bytes were not read. `+
			`View "raw" reads all of it, with find too.`, content.Size(format.MaxWhole), unread))
	}
	return r, nil
}

// loaded returns a large text in memory: all of it, or as many lines as may be parsed.
func (b *Body) loaded(ctx context.Context, f *format.Format) (*Body, error) {
	if m := b.cachedMember(""); m != nil {
		return m.body, nil
	}
	size := b.textFile.Size()
	if size > format.MaxWhole {
		if f == plain.BrokenJSON { // as the start of one value is
			return nil, errTooLargeToParse(size)
		}
		const longestLine = 1 << 20
		tail := format.Source{File: io.NewSectionReader(b.textFile, format.MaxWhole-longestLine, longestLine)}.Head(longestLine)
		size = format.MaxWhole
		if end := bytes.LastIndexByte(tail, '\n'); end >= 0 {
			size -= int64(len(tail) - end - 1)
		}
	}
	a := Arrival{ContentType: string(b.mediaType) + "; charset=utf-8", URL: b.url, Partial: b.partial || size < b.textFile.Size(), Redactor: b.redactor}
	loaded, err := loadWhole(ctx, b.pool, a, io.NewSectionReader(b.textFile, 0, size))
	if err != nil {
		return nil, err
	}
	b.adopt(&member{body: loaded})
	return loaded, nil
}

func errTooLargeToParse(size int64) error {
	return fault.Limit.Errorf("the body has %d bytes, which is over the limit of %s for what is parsed whole; find alone searches it as text", size, content.Size(format.MaxWhole))
}

package body

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// A Window is what one call shows of a body.
type Window struct {
	Text  string
	Image *format.Picture
	// Notes tell the reader what Text is, where that is not plain.
	Notes []string
	// Whole reports that nothing of the body is left out.
	Whole bool
	// Start and End place Text in the selection's result, which has Total bytes.
	Start, End, Total int
	// Shaped reports that Text is the shape of JSON that is too large to show.
	Shaped bool
}

// Show returns q's window on the body. JSON that does not fit, and that q does
// not filter, is shown as its shape if mayShape is set. If ctx ends first, the
// work stops and the error wraps ctx's.
func (b *Body) Show(ctx context.Context, q view.Query, mayShape bool) (Window, error) {
	return b.View(ctx, Request{Query: q, MayShape: mayShape})
}

// View returns a window on the body.
func (b *Body) View(ctx context.Context, req Request) (Window, error) {
	q, mayShape := req.Query, req.MayShape
	r, err := b.render(ctx, req.selection(), 0)
	switch {
	case err != nil:
		return Window{}, err
	case r.unpaged:
		return Window{Text: r.text, Image: r.image, Notes: r.notes, Whole: r.whole}, nil
	case mayShape && r.shapeable && q.Offset == 0 && len(r.text) > q.Size():
		note := fmt.Sprintf("The JSON is %d bytes, which is over max_bytes, so this is its shape. Pick from it with jq.", len(r.text))
		return Window{Text: view.Shape(r.text, q.Size()), Notes: append(slices.Clip(r.notes), note), Shaped: true}, nil
	case q.Offset > len(r.text):
		return Window{}, fmt.Errorf("offset %d is past the end: this view has %d bytes", q.Offset, len(r.text))
	}
	start, end := q.Window(r.text)
	return Window{
		Text: r.text[start:end], Notes: r.notes, Whole: r.whole && end-start == len(r.text),
		Start: start, End: end, Total: len(r.text),
	}, nil
}

// Export returns the whole result of s as a file's content, and the notes on it.
// A section that names a member of an archive, and no more, gives that file.
func (b *Body) Export(ctx context.Context, s view.Selection) (data []byte, notes []string, err error) {
	if s.Section != "" && s.View == view.Auto && s == (view.Selection{View: s.View, Section: s.Section}) {
		if file, err := b.file(ctx, s.Section); file != nil || err != nil {
			return file, nil, err
		}
	}
	r, err := b.render(ctx, selection{Selection: s}, 0)
	switch {
	case err != nil:
		return nil, nil, err
	case r.image != nil:
		return r.image.Data, r.notes, nil
	case r.unpaged && r.text != "":
		return nil, r.notes, errors.New("the body has no such view")
	}
	return []byte(r.text + r.ending), r.notes, nil
}

// Locate returns the section that a URL's fragment stands for in s, or "" if it
// is only a place that the body does not have, or a script's business.
func (b *Body) Locate(ctx context.Context, fragment string, s view.Selection) string {
	if fragment == "" || s.Section != "" || s.JQ != "" || s.Selector != "" || s.View == view.Raw || s.View == view.Outline {
		return ""
	}
	f, err := b.format(ctx)
	switch {
	case err != nil || b.kind == kindJSON || b.kind == kindJSONLines:
		return ""
	case b.kind == kindBinary && f.Section != nil: // these name pages, and one that is missing must be reported
		return fragment
	case unpacks(f) && f.Document == nil: // it wraps one file
		m, err := b.member(ctx, f, "", 0)
		if err != nil || m.body.wraps(ctx) {
			return ""
		}
		return m.body.Locate(ctx, fragment, s)
	case b.kind == kindBinary && f.Document == nil:
		return ""
	}
	for _, whole := range []bool{s.View == view.Page, true} {
		doc, err := b.document(ctx, f, format.Options{Whole: whole, Plain: s.View == view.Text})
		if err != nil {
			return ""
		}
		if _, ok := doc.Anchor(fragment); ok {
			return fragment
		}
	}
	return ""
}

// wraps reports whether b is only a wrapping, of which there may be no end.
func (b *Body) wraps(ctx context.Context) bool {
	f, err := b.format(ctx)
	return err == nil && unpacks(f) && f.Document == nil
}

package body

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/text"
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

// View returns a window on the body. If ctx ends first, the work stops and the
// error wraps ctx's. Any other error is an [*errclass.Error].
func (b *Body) View(ctx context.Context, req Inquiry) (Window, error) {
	r, err := b.render(ctx, req.selection(), 0)
	if err != nil {
		return Window{}, classified(ctx, err)
	}
	w, err := r.window(req)
	return w, classified(ctx, err)
}

func (r *rendering) window(req Inquiry) (Window, error) {
	w := Window{Notes: slices.Clip(r.notes), Total: len(r.text)}
	if r.file != nil {
		w.Total = int(r.file.Size())
	}
	switch mayShape := req.MayShape && r.shapeable && req.Offset == 0; {
	case r.unpaged:
		return Window{Text: r.text, Image: r.image, Notes: w.Notes, Whole: r.whole}, nil
	case mayShape && w.Total > req.Size():
		note := fmt.Sprintf("The JSON is %d bytes, which is over max_bytes, so this is its shape. Pick from it with jq.", w.Total)
		return Window{Text: view.Shape(r.text, req.Size()), Notes: append(w.Notes, note), Shaped: true}, nil
	case req.Offset > w.Total:
		return Window{}, fmt.Errorf("offset %d is past the end: this view has %d bytes", req.Offset, w.Total)
	case r.file != nil:
		shown, start, err := req.FileWindow(r.file)
		w.Start, w.End = start, start+len(shown)
		w.Text, w.Notes = validText(shown, w.Notes)
		return w, err
	}
	w.Start, w.End = req.Window(r.text)
	w.Text = r.text[w.Start:w.End]
	w.Whole = r.whole && len(w.Text) == w.Total
	if w.Start == 0 && w.End < w.Total && r.doc != nil {
		w.Notes = withNote(w.Notes, r.doc.CutNote)
	}
	return w, nil
}

// validText is for what comes from a large text, of which only the start was checked to be UTF-8.
func validText(shown string, notes []string) (string, []string) {
	if utf8.ValidString(shown) {
		return shown, notes
	}
	return strings.ToValidUTF8(shown, "\uFFFD"), withNote(notes, text.Decoded{Lossy: true}.Note())
}

// withNote adds a note, unless it is empty or is there.
func withNote(notes []string, note string) []string {
	if note == "" || slices.Contains(notes, note) {
		return notes
	}
	return append(notes, note)
}

// An Extraction is the whole result of a selection, to be saved.
type Extraction struct {
	// Content can be read as long as the body is pinned.
	Content io.Reader
	Size    int64
	// Masked counts the secrets that are masked in it.
	Masked int
	Notes  []string
	// Doubt, if not empty, is why no write should rest on a filter's results.
	Doubt string
}

// Extract returns the whole of what req selects. A section that names a member of
// an archive, and no more, gives that file. Its errors are those of [Body.View].
func (b *Body) Extract(ctx context.Context, req Inquiry) (Extraction, error) {
	file, err := b.extract(ctx, req.selection())
	return file, classified(ctx, err)
}

func (b *Body) extract(ctx context.Context, s selection) (Extraction, error) {
	if s.Section != "" && s.Selection == (view.Selection{View: view.Auto, Section: s.Section}) {
		member, err := b.file(ctx, s.Section, 0)
		if err != nil {
			return Extraction{}, err
		}
		if member != nil {
			return maskedFile(member, b.redactor)
		}
	}
	r, err := b.render(ctx, s, 0)
	switch {
	case err != nil:
		return Extraction{}, err
	case r.image != nil:
		return Extraction{Content: bytes.NewReader(r.image.Data), Size: int64(len(r.image.Data)), Notes: r.notes}, nil
	case r.file != nil:
		masks, err := b.countMasks(r.file)
		return Extraction{Content: sectionOf(r.file), Size: r.file.Size(), Masked: masks, Notes: r.notes}, err
	case r.unpaged && r.text != "":
		return Extraction{Notes: r.notes}, errors.New("the body has no such view")
	}
	whole := sectionOf(strings.NewReader(r.text + r.ending))
	masks, err := b.countMasks(whole)
	return Extraction{Content: whole, Size: whole.Size(), Masked: masks, Notes: r.notes, Doubt: r.doubt}, err
}

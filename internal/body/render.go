package body

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// A rendering is the whole result of a selection. It does not change once it is cached.
type rendering struct {
	selection selection
	text      string
	image     *format.Picture
	notes     []string
	// ending is the line end that text lacks as a file.
	ending string
	// whole says that it has all that the body has.
	whole bool
	// unpaged text only says what the body is, and shapeable text is a whole JSON value.
	unpaged, shapeable bool
	// ownSize is the memory that it does not share with the body or a conversion.
	ownSize int
	// doc, if not nil, maps the headings of text, which is its part within.
	doc    *document.Document
	within document.Section
}

func newText(text string, notes ...string) *rendering {
	return &rendering{text: text, notes: slices.Clone(notes), ownSize: len(text)}
}

// render returns the result of s. The body lies inside depth containers.
func (b *Body) render(ctx context.Context, s selection, depth int) (*rendering, error) {
	if r := b.cache.rendering(s); r != nil {
		return r, nil
	}
	var r *rendering
	var err error
	if s.JQ != "" && jq.ReadsOnlyVariables(s.JQ) {
		r, err = b.filter(ctx, plain, s)
	} else if b.kind == kindBinary {
		r, err = b.renderBinary(ctx, s, depth)
	} else {
		r, err = b.renderText(ctx, s)
	}
	if err != nil {
		return nil, err
	}
	r.selection = s
	if isDescription := r.unpaged && r.image == nil; !isDescription { // the cause of one may pass
		b.cache.setRendering(r)
	}
	return r, nil
}

func (b *Body) renderText(ctx context.Context, s selection) (*rendering, error) {
	if b.text == "" {
		return &rendering{whole: true, unpaged: true}, nil
	}
	f := plain
	// Data is not recognised unless that could matter, since most calls ask for just this.
	if b.kind == kindText || s.Section != "" {
		var err error
		if f, err = b.format(ctx); err != nil {
			return nil, err
		}
	}
	r, err := b.pick(ctx, f, s)
	if err == nil && b.lossy {
		r.notes = append(r.notes, "The body is not valid UTF-8 and declares no other known charset: bad bytes are shown as \uFFFD.")
	}
	return r, err
}

// pick applies s to a body of format f.
func (b *Body) pick(ctx context.Context, f *format.Format, s selection) (*rendering, error) {
	if err := b.checkFits(f, s); err != nil {
		return nil, err
	}
	r, err := b.selectText(ctx, f, s)
	if err != nil || s.Find == "" {
		return r, err
	}
	if r.doc == nil {
		r.doc, r.within = &document.Document{Text: r.text}, document.Section{End: len(r.text)}
	}
	matches, err := view.Find(ctx, s.Find, r.doc, r.within)
	found := newText(matches, r.notes...)
	found.ending = "\n"
	return found, err
}

// checkFits refuses a selection that is for another kind of body.
func (b *Body) checkFits(f *format.Format, s selection) error {
	name, isData := f.Name, b.kind == kindJSON || b.kind == kindJSONLines
	if isData {
		name = "JSON"
	} else if f == plain {
		name = "text"
	}
	switch {
	case s.View == view.Image:
		return fmt.Errorf(`view "image" is for PDFs and images, and this body is %s: leave it out`, name)
	case s.Selector != "" && f.Markup == nil:
		return fmt.Errorf("selector is for HTML, and this body is %s: use section, find or jq", name)
	case s.JQ != "" && s.Section != "":
		return fmt.Errorf("section and jq go together only in an archive, and this body is %s: give only one", name)
	case s.JQ != "" && f.Document != nil && f.JSON == nil:
		return fmt.Errorf("jq is for data, and this body is %s: use section or find", name)
	case s.Section != "" && isData && f.Section == nil:
		return errors.New("section is for documents, and this body is JSON: use jq")
	case s.Section != "" && s.View == view.Raw && f.Document != nil:
		return errors.New(`section is for the Markdown of a page: leave out view "raw", or use selector or find`)
	}
	return nil
}

// selectText applies all of a selection but its pattern.
func (b *Body) selectText(ctx context.Context, f *format.Format, s selection) (*rendering, error) {
	options := format.Options{Whole: s.View == view.Page, Plain: s.View == view.Text, Selector: s.Selector}
	switch {
	case s.JQ != "":
		return b.filter(ctx, f, s)
	case s.View == view.Outline && f.Outline != nil:
		return b.converted(ctx, f, convert.Outline, format.Options{Section: s.Section})
	case s.Section != "" && f.Section != nil:
		options.Section = s.Section
		return b.converted(ctx, f, convert.Section, options)
	case s.View == view.Raw && s.Selector != "":
		return b.converted(ctx, f, convert.Markup, options)
	case s.View == view.Outline && s.Section == "" && f.Markup == nil && (f.JSON != nil || b.kind == kindJSON || b.kind == kindJSONLines):
		return b.shape(ctx, f)
	case b.kind == kindJSON && s.View != view.Raw:
		r := newText(jsonx.Compact(b.text))
		r.whole, r.shapeable, r.ending = true, true, "\n"
		return r, nil
	case b.kind == kindJSON, b.kind == kindJSONLines, f.Document != nil && s.View == view.Raw,
		f.Document == nil && s.View != view.Outline && !s.Filters():
		return &rendering{text: b.text, whole: true}, nil
	}
	return b.prose(ctx, f, s, options)
}

// values returns what jq sees of the body.
func (b *Body) values(ctx context.Context, f *format.Format, selector string) (*document.Document, error) {
	if f.JSON == nil || b.kind == kindJSON {
		return &document.Document{Text: b.text}, nil
	}
	return b.remembered(ctx, f, convert.JSON, format.Options{Selector: selector})
}

func (b *Body) shape(ctx context.Context, f *format.Format) (*rendering, error) {
	data, err := b.values(ctx, f, "")
	if err != nil {
		return nil, err
	}
	return newText(view.Shape(data.Text, view.OutlineBytes), data.Notes...), nil
}

func (b *Body) filter(ctx context.Context, f *format.Format, s selection) (*rendering, error) {
	data, err := b.values(ctx, f, s.Selector)
	if err != nil {
		return nil, err
	}
	answer, err := jq.RunWithNotes(ctx, b.pool, jq.Task{Filter: s.JQ, Input: data.Text, Variables: s.variables, Bare: s.View == view.Text})
	if err != nil {
		return nil, fmt.Errorf("jq failed: %w", b.masked(err))
	}
	results, notes := b.redactor.Shown(answer.Results), slices.Clone(data.Notes)
	for _, note := range answer.Notes {
		notes = append(notes, b.redactor.Shown(note))
	}
	switch {
	case results == "":
		return newText("", append(notes, "The jq filter gave no results.")...), nil
	case s.View == view.Outline:
		results = view.Shape(results, view.OutlineBytes)
	}
	r := newText(strings.TrimSuffix(results, "\n"), notes...)
	r.ending = "\n"
	return r, nil
}

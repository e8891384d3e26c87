package body

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/plain"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// A rendering is the whole result of a selection. It does not change once it is cached.
type rendering struct {
	selection selection
	// The result is text, or else the text in file, or else an image.
	text  string
	file  *io.SectionReader
	image *format.Picture
	notes []string
	// doubt is that of a filter.
	doubt string
	// ending is the line end that text lacks as a file.
	ending string
	// whole says that it has all that the body has.
	whole bool
	// unpaged text only says what the body is, and shapeable text is a whole JSON value.
	unpaged, shapeable bool
	// ownSize is the memory that it does not share with the body or a conversion.
	ownSize int
	// doc, if not nil, maps the headings of text, which is this section of it.
	doc     *document.Document
	section document.Section
	// borrowed says that it is that of another body, which has it in its own cache.
	borrowed bool
}

func newText(text string, notes ...string) *rendering {
	return &rendering{text: text, notes: slices.Clone(notes), ownSize: len(text)}
}

// within returns r as the result of a body around its own.
func (r *rendering) within() *rendering {
	outer := *r
	outer.notes, outer.whole, outer.borrowed = slices.Clone(r.notes), false, true
	return &outer
}

// render returns the result of s. The body lies inside depth containers.
func (b *Body) render(ctx context.Context, s selection, depth int) (*rendering, error) {
	if r := b.cache.rendering(s); r != nil {
		return r, nil
	}
	var r *rendering
	var err error
	switch {
	case s.JQ != "" && !needsValues(s.Selection):
		r, err = b.pick(ctx, plain.Binary, selection{view.Selection{View: s.View, JQ: s.JQ, Find: s.Find}, s.variables})
	case b.isText:
		r, err = b.renderText(ctx, s)
	default:
		r, err = b.renderBinary(ctx, s, depth)
	}
	if err != nil {
		return nil, err
	}
	r.selection = s
	if isDescription := r.unpaged && r.image == nil; !isDescription && !r.borrowed { // the cause of a description may pass
		b.cache.setRendering(r)
	}
	return r, nil
}

func (b *Body) renderText(ctx context.Context, s selection) (r *rendering, err error) {
	switch f := b.cache.knownFormat(); {
	case b.textFile != nil:
		r, err = b.renderTextFile(ctx, f, s)
	case b.text != "":
		r, err = b.pick(ctx, f, s)
	case strings.Contains(s.JQ, "$"): // a filter can make something of an empty body by its variables
		return b.apply(ctx, s, &document.Document{})
	default:
		return &rendering{whole: true, unpaged: true}, nil
	}
	if err == nil {
		r.notes = withNote(r.notes, b.decodingNote)
	}
	return r, err
}

// pick applies s to a body of format f.
func (b *Body) pick(ctx context.Context, f *format.Format, s selection) (*rendering, error) {
	if err := checkFits(f, s.Selection); err != nil {
		return nil, err
	}
	r, err := b.choose(ctx, f, s)
	if err != nil || s.Find == "" {
		return r, err
	}
	if r.doc == nil {
		r.doc, r.section = &document.Document{Text: r.text}, document.Section{End: len(r.text)}
	}
	matches, err := view.Find(ctx, s.Find, r.doc, r.section)
	return b.found(matches, r.notes), err
}

func (b *Body) found(matches view.Matches, notes []string) *rendering {
	if matches.Count == 0 && b.partial {
		matches.Text = "INCOMPLETE: only the start of the body was searched. " + matches.Text
	}
	r := newText(matches.Text, notes...)
	r.text, r.notes = validText(r.text, r.notes)
	r.ending = "\n"
	return r
}

// choose applies all of a selection but its pattern.
func (b *Body) choose(ctx context.Context, f *format.Format, s selection) (*rendering, error) {
	switch {
	case s.JQ != "":
		return b.filter(ctx, f, s)
	case s.View == view.Outline && f.Outline != nil:
		return b.converted(ctx, f, convert.Outline, format.Options{Section: s.Section})
	case s.View == view.Outline && s.Section == "" && f.IsData():
		return b.shape(ctx, f)
	case s.View == view.Raw && s.Selector != "":
		return b.converted(ctx, f, convert.Markup, optionsFor(s.Selection))
	case s.Section != "" || f.Document != nil && s.View != view.Raw:
		return b.prose(ctx, f, s.Selection)
	case f.Headings != nil && (s.Find != "" || s.View == view.Outline):
		return b.prose(ctx, f, s.Selection)
	case f.Compact != nil && s.View != view.Raw:
		r := newText(f.Compact(b.text))
		r.whole, r.shapeable, r.ending = true, true, "\n"
		return r, nil
	}
	return &rendering{text: b.text, whole: true}, nil
}

// checkFits refuses a selection that is for another kind of body.
func checkFits(f *format.Format, s view.Selection) error {
	switch {
	case s.View == view.Image:
		return fmt.Errorf(`view "image" is for PDFs and images, and this body is %s: leave it out`, f.Name)
	case s.Selector != "" && f.Markup == nil:
		return fmt.Errorf("selector is for HTML, and this body is %s: use section, find or jq", f.Name)
	case s.Section == "":
		return nil
	case !f.HasProse() && f.Section == nil:
		return fmt.Errorf("section is for documents, and this body is %s: use jq", f.Name)
	case s.JQ != "" && !seesTables(f, s):
		return fmt.Errorf("section goes with jq only for a document's tables or an archive's member, and this body is %s: give only one (jq picks a sheet as .Sheet1)", f.Name)
	case s.View == view.Raw && f.Document != nil:
		return errors.New(`section is for the Markdown of a page: leave out view "raw", or use selector or find`)
	}
	return nil
}

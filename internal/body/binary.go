package body

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/picture"
	"github.com/fetchmcp/fetchmcp/internal/format/plain"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// renderBinary shows a file in a format, and describes one that is in none or is damaged.
func (b *Body) renderBinary(ctx context.Context, s selection, depth int) (*rendering, error) {
	f, err := b.format(ctx)
	if err != nil {
		return b.unreadable(ctx, plain.Binary, s, err)
	}
	var r *rendering
	switch isImage := f.Picture != nil && f.Document == nil; {
	case f.Unpack != nil && s.Section != "", f.IsWrapping() && s.View != view.Raw:
		return b.renderMember(ctx, f, s, depth)
	case isImage:
		r, err = b.renderPicture(ctx, f, "")
		if err == nil {
			r.notes = append(r.notes, unusedFilters(s)...)
			return r, nil
		}
	case f == plain.Binary, s.View == view.Raw && s.JQ == "":
		return b.described(unusedFilters(s)...), nil
	case f.Picture != nil && s.View == view.Image:
		r, err = b.renderPage(ctx, f, s.Section)
	default:
		r, err = b.pick(ctx, f, s)
	}
	if err != nil {
		return b.unreadable(ctx, f, s, err)
	}
	return b.introduced(f, r), nil
}

func unusedFilters(s selection) []string {
	if !s.Filters() {
		return nil
	}
	return []string{"The body is not text, so section, find and jq do not apply."}
}

// introduced puts before r's notes the kind of file that it came from.
func (b *Body) introduced(f *format.Format, r *rendering) *rendering {
	r.notes = slices.Insert(r.notes, 0, f.Name+", "+b.survey().digest)
	return r
}

func (b *Body) described(notes ...string) *rendering {
	return &rendering{text: b.Description(), notes: notes, unpaged: true}
}

// unreadable describes a file of which nothing can be shown. A failure that another selection might avoid stands.
func (b *Body) unreadable(ctx context.Context, f *format.Format, s selection, cause error) (*rendering, error) {
	_, isConversion := errors.AsType[conversionError](cause)
	if !isConversion || !isOfWholeFile(cause, s) || ctx.Err() != nil {
		return nil, cause
	}
	if b.partial {
		cause = errors.New("only its start was received")
	}
	return b.described(fmt.Sprintf("The %s cannot be read: %v.", f.Name, cause)), nil
}

func isOfWholeFile(failure error, s selection) bool {
	switch fault.Of(failure) {
	case fault.Body:
		return true
	case fault.Part, fault.Limit:
		return s.Section == ""
	}
	return false
}

// renderPage gives a page of a document as an image, unless a secret could be read in that.
func (b *Body) renderPage(ctx context.Context, f *format.Format, section string) (*rendering, error) {
	if b.redactor != nil {
		page, err := b.run(ctx, f, convert.Section, format.Options{Section: cmp.Or(section, "page=1"), Plain: true})
		if err != nil {
			return nil, err
		}
		if page.heldSecret {
			return nil, errors.New(`the page holds a secret, which cannot be masked in an image: leave out view "image"`)
		}
	}
	return b.renderPicture(ctx, f, section)
}

func (b *Body) renderPicture(ctx context.Context, f *format.Format, section string) (*rendering, error) {
	out, err := b.run(ctx, f, convert.Picture, format.Options{Section: section, PixelsOnly: b.redactor != nil && b.HoldsSecret()})
	if err != nil {
		return nil, err
	}
	p := &out.Picture
	r := &rendering{image: p, notes: b.maskedNotes(p.Notes), unpaged: true, ownSize: len(p.Data)}
	r.text = fmt.Sprintf("Image, %d×%d", p.Original.X, p.Original.Y)
	if p.Size != p.Original {
		r.text += fmt.Sprintf(", scaled down to %d×%d", p.Size.X, p.Size.Y)
	}
	r.whole = p.Size == p.Original && f.Document == nil
	return r, nil
}

// Image returns the body as hosts accept it, or nil if it is no image.
func (b *Body) Image(ctx context.Context) (*format.Picture, error) {
	if !picture.Format.Is(format.Source{File: b.original}) {
		return nil, nil
	}
	r, err := b.renderPicture(ctx, picture.Format, "")
	if err != nil {
		return nil, err
	}
	return r.image, nil
}

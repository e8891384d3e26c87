package body

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/picture"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// renderBinary shows a file in a format, and describes one that is in none or is damaged.
func (b *Body) renderBinary(ctx context.Context, s selection, depth int) (*rendering, error) {
	f, err := b.format(ctx)
	if err != nil {
		return b.unreadable(ctx, "file", err)
	}
	isImage := f.Picture != nil && f.Document == nil
	var r *rendering
	switch {
	case unpacks(f) && (s.Section != "" || f.Document == nil && s.View != view.Raw):
		r, err = b.renderMember(ctx, f, s, depth)
	case isImage, f.Picture != nil && s.View == view.Image:
		r, err = b.renderPicture(ctx, f, s.Section)
	case f == plain || s.View == view.Raw:
		r = b.described()
	default:
		r, err = b.pick(ctx, f, s)
	}
	if err != nil {
		if cause := b.damage(ctx, f, err); cause != nil {
			return b.unreadable(ctx, f.Name, cause)
		}
		return nil, err
	}
	switch {
	case f != plain && !isImage && (s.View != view.Raw || unpacks(f) && s.Section != ""):
		r.notes = slices.Insert(r.notes, 0, f.Name+", "+b.digest())
	case s.Filters():
		r.notes = append(r.notes, "The body is not text, so section, find and jq do not apply.")
	}
	return r, nil
}

func (b *Body) described(notes ...string) *rendering {
	return &rendering{text: b.Description(), notes: notes, unpaged: true}
}

func (b *Body) unreadable(ctx context.Context, name string, cause error) (*rendering, error) {
	if ctx.Err() != nil {
		return nil, cause
	}
	if b.partial {
		cause = errors.New("only its start was received")
	}
	return b.described(fmt.Sprintf("The %s cannot be read: %v.", name, cause)), nil
}

// damage returns what is wrong with the file itself, or nil if err is the
// selection's fault. A part that is missing fails as a damaged file does, so
// the file is asked for its list of parts.
func (b *Body) damage(ctx context.Context, f *format.Format, err error) error {
	failed, ok := errors.AsType[*conversionError](err)
	switch {
	case !ok || failed.body != b:
		return nil
	case failed.options.Section == "" || f.Document == nil || ctx.Err() != nil:
		return failed.cause
	case f.Outline != nil:
		_, err = b.run(ctx, f, convert.Outline, format.Options{})
	default:
		_, err = b.document(ctx, f, format.Options{})
	}
	return errors.Unwrap(err)
}

func (b *Body) renderPicture(ctx context.Context, f *format.Format, section string) (*rendering, error) {
	out, err := b.run(ctx, f, convert.Picture, format.Options{Section: section})
	if err != nil {
		return nil, err
	}
	p := &out.Picture
	r := &rendering{image: p, text: fmt.Sprintf("Image, %d×%d", p.Original.X, p.Original.Y), unpaged: true, ownSize: len(p.Data)}
	for _, note := range p.Notes {
		r.notes = append(r.notes, b.redactor.Shown(note))
	}
	if p.Size != p.Original {
		r.text += fmt.Sprintf(", scaled down to %d×%d", p.Size.X, p.Size.Y)
	}
	r.whole = p.Size == p.Original && f.Document == nil
	return r, nil
}

// Image returns the body as hosts accept it, or nil if it is no image.
func (b *Body) Image(ctx context.Context) (*format.Picture, error) {
	if !picture.Is(b.data) {
		return nil, nil
	}
	r, err := b.renderPicture(ctx, picture.Format, "")
	if err != nil {
		return nil, err
	}
	return r.image, nil
}

package body

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/format"
)

// maxNesting is how many containers may lie around a file.
const maxNesting = 3

// A member is a file in a container.
type member struct {
	// name picked it, and rest is the part of that which names a section of it.
	name, rest string
	body       *Body
}

func (b *Body) member(ctx context.Context, f *format.Format, name string, depth int) (*member, error) {
	if m := b.cache.memberNamed(name); m != nil {
		return m, nil
	}
	out, err := b.unpack(ctx, f, name, depth)
	if err != nil {
		return nil, err
	}
	m := &member{name, out.Rest, b.inner(out.Member)}
	b.cache.setMember(m)
	return m, nil
}

func (b *Body) unpack(ctx context.Context, f *format.Format, name string, depth int) (convert.Output, error) {
	if depth == maxNesting {
		return convert.Output{}, fmt.Errorf("archives are opened only %d deep, and this one lies deeper", maxNesting)
	}
	return b.run(ctx, f, convert.Member, format.Options{Section: name})
}

// inner returns the body of a file that lay in b.
func (b *Body) inner(file convert.Input) *Body {
	src := Source{Data: file.Data, URL: file.URL, Redactor: b.redactor}
	if !utf8.Valid(src.Data) && content.TypeOf(http.DetectContentType(src.Data)) == "text/plain" {
		src.ContentType = "text/plain" // a log is text even if a byte of it is not UTF-8
	}
	return New(b.pool, src)
}

func (b *Body) renderMember(ctx context.Context, f *format.Format, s selection, depth int) (*rendering, error) {
	m, err := b.member(ctx, f, s.Section, depth)
	if err != nil {
		return nil, err
	}
	s.Section = m.rest
	inner, err := m.body.render(ctx, s, depth+1)
	if err != nil {
		return nil, err
	}
	r := *inner
	r.notes, r.whole, r.ownSize = slices.Clone(r.notes), false, 0
	return &r, nil
}

// file returns the member that name picks, byte for byte but for its secrets,
// or nil if name means something else.
func (b *Body) file(ctx context.Context, name string) ([]byte, error) {
	for depth := 0; ; depth++ {
		f, err := b.format(ctx)
		if err != nil || !unpacks(f) {
			return nil, err
		}
		out, err := b.unpack(ctx, f, name, depth)
		if err != nil {
			return nil, err
		}
		if out.Rest == "" {
			return []byte(b.redactor.String(string(out.Member.Data))), nil
		}
		b, name = b.inner(out.Member), out.Rest
	}
}

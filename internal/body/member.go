package body

import (
	"context"
	"io"

	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/spool"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

// maxNesting is how many containers may lie around a file.
const maxNesting = 3

// A member is a body that is made from another: a file in a container, or a large text in memory.
type member struct {
	// name picked it, and rest is the part of that which names a section of it.
	name, rest string
	body       *Body
}

// member returns the file that name picks. It stays pinned as long as b does.
func (b *Body) member(ctx context.Context, f *format.Format, name string, depth int) (*member, error) {
	if m := b.cachedMember(name); m != nil {
		return m, nil
	}
	out, buffer, err := b.unpack(ctx, f, name, depth)
	if err != nil {
		return nil, err
	}
	return b.open(ctx, name, out, buffer)
}

// unwrapped returns the file that b only compresses, or else b, with its format.
func (b *Body) unwrapped(ctx context.Context) (*Body, *format.Format, error) {
	for depth := 0; ; depth++ {
		f, err := b.format(ctx)
		if err != nil || !f.IsWrapping() {
			return b, f, err
		}
		m, err := b.member(ctx, f, "", depth)
		if err != nil {
			return nil, nil, err
		}
		b = m.body
	}
}

func (b *Body) open(ctx context.Context, name string, out convert.Output, buffer *spool.Buffer) (*member, error) {
	inner, err := Load(ctx, b.pool, Arrival{URL: out.URL, Redactor: b.redactor, Unmasked: true}, buffer)
	if err != nil {
		return nil, err
	}
	m := &member{name, out.Rest, inner}
	b.adopt(m)
	return m, nil
}

// adopt takes over the pin of a new member, and remembers it.
func (b *Body) adopt(m *member) {
	b.cache.setMember(m)
	b.borrow(m.body.Unpin)
}

func (b *Body) cachedMember(name string) *member {
	m := b.cache.pinMember(name)
	if m != nil {
		b.borrow(m.body.Unpin)
	}
	return m
}

// unpack returns a member's bytes in a buffer, which the caller must finish.
func (b *Body) unpack(ctx context.Context, f *format.Format, name string, depth int) (convert.Output, *spool.Buffer, error) {
	if depth == maxNesting {
		return convert.Output{}, nil, fault.Limit.Errorf("archives are opened only %d deep, and this one lies deeper", maxNesting)
	}
	buffer := derivedFiles.NewBuffer(ctx)
	restart := func(attempt context.Context) io.Writer {
		buffer.Discard()
		buffer = derivedFiles.NewBuffer(attempt)
		return buffer
	}
	task := convert.Task{Format: f.Name, Hook: convert.Unpack, Options: format.Options{Section: name}}
	out, err := b.runWith(ctx, task, worker.Attachments{NewStream: restart})
	if err != nil {
		buffer.Discard()
	}
	return out.Output, buffer, err
}

func (b *Body) renderMember(ctx context.Context, f *format.Format, s selection, depth int) (*rendering, error) {
	m, err := b.member(ctx, f, s.Section, depth)
	if err != nil {
		return b.unreadable(ctx, f, s, err)
	}
	s.Section = m.rest
	inner, err := m.body.render(ctx, s, depth+1)
	if err != nil {
		return nil, err
	}
	return b.introduced(f, inner.within()), nil
}

// file returns the bytes of the member that name picks, or nil if name means
// something else. They can be read as long as b is pinned.
func (b *Body) file(ctx context.Context, name string, depth int) (*io.SectionReader, error) {
	f, err := b.format(ctx)
	if err != nil || f.Unpack == nil {
		return nil, err
	}
	out, buffer, err := b.unpack(ctx, f, name, depth)
	if err != nil {
		return nil, err
	}
	if out.Rest != "" {
		m, err := b.open(ctx, name, out, buffer)
		if err != nil {
			return nil, err
		}
		return m.body.file(ctx, m.rest, depth+1)
	}
	content, file := finish(buffer)
	if file != nil {
		file.Close() // once it has no pin
		b.borrow(file.Unpin)
	}
	return content, nil
}

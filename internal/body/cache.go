package body

import (
	"slices"
	"sync"

	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
)

// maxConversions is enough for a page's main content and its whole.
const maxConversions = 2

// A cache is what a body remembers. Its lock is never held while work is done,
// so that one call's costly view cannot hold up another's.
type cache struct {
	mu          sync.Mutex
	format      *format.Format
	conversions []conversion // the newest first
	member      *member
	last        *rendering
}

type conversion struct {
	hook    convert.Hook
	options format.Options
	doc     *document.Document
}

// Remembered returns the memory that [Body.Forget] would free.
func (b *Body) Remembered() int {
	c := &b.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	size := 0
	for _, each := range c.conversions {
		size += each.doc.Size()
	}
	if c.member != nil {
		size += c.member.body.Size() + c.member.body.Remembered()
	}
	if c.last != nil {
		size += c.last.ownSize
	}
	return size
}

// Forget drops the body's conversions and results. They are made again when they are needed.
func (b *Body) Forget() {
	c := &b.cache
	c.setMember(nil)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.conversions, c.last = nil, nil
}

func (c *cache) knownFormat() *format.Format {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.format
}

func (c *cache) setFormat(f *format.Format) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.format = f
}

func (c *cache) document(hook convert.Hook, options format.Options) *document.Document {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, each := range c.conversions {
		if each.hook == hook && each.options == options {
			return each.doc
		}
	}
	return nil
}

func (c *cache) addDocument(added conversion) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.conversions = slices.Concat([]conversion{added}, c.conversions[:min(len(c.conversions), maxConversions-1)])
}

// pinMember returns the member of that name with a pin, or nil if it must be made again.
func (c *cache) pinMember(name string) *member {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.member == nil || c.member.name != name || !c.member.body.Pin() {
		return nil
	}
	return c.member
}

// setMember holds m, which may be nil, in place of the last member.
func (c *cache) setMember(m *member) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if m != nil {
		m.body.Hold()
	}
	if c.member != nil {
		c.member.body.Drop()
	}
	c.member = m
}

func (c *cache) rendering(s selection) *rendering {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last == nil || c.last.selection != s {
		return nil
	}
	return c.last
}

func (c *cache) setRendering(r *rendering) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.last = r
}

package body

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// prose renders the body's Markdown, a section of it, or the outline of either.
func (b *Body) prose(ctx context.Context, f *format.Format, s view.Selection) (*rendering, error) {
	options := optionsFor(s)
	if s.Section != "" && f.Section != nil {
		options.Section = s.Section
		return b.converted(ctx, f, convert.Section, options)
	}
	doc, err := b.document(ctx, f, options)
	if err != nil {
		return nil, err
	}
	r := &rendering{doc: doc, section: document.Section{End: len(doc.Text)}, notes: slices.Clone(doc.Notes)}
	if s.Section != "" {
		if err := b.narrow(ctx, f, options, r, s.Section); err != nil {
			return nil, err
		}
	}
	if s.View == view.Outline {
		return newText(view.Headings(r.doc, r.section), r.notes...), nil
	}
	r.text = r.doc.Text[r.section.Start:r.section.End]
	if s.Section != "" {
		r.text = strings.TrimLeft(r.text, "\n")
		r.section.Start = r.section.End - len(r.text)
	}
	return r, nil
}

// narrow cuts r down to a section, which may lie outside a page's main content.
func (b *Body) narrow(ctx context.Context, f *format.Format, options format.Options, r *rendering, name string) error {
	section, ok := r.doc.Section(name)
	if !ok {
		options.Whole = true
		whole, err := b.document(ctx, f, options)
		if err != nil {
			return err
		}
		if section, ok = whole.Section(name); !ok {
			return fmt.Errorf("there is no section %q. %s", name, view.KnownSections(r.doc))
		}
		r.doc, r.notes = whole, slices.Clone(whole.Notes)
	}
	const maxTitle = 120
	r.notes = append(r.notes, "Section: "+cmp.Or(content.Abridge(section.Title, maxTitle), section.Anchor))
	r.section = section
	return nil
}

// document returns the body as Markdown. Text that has no conversion is its own.
func (b *Body) document(ctx context.Context, f *format.Format, options format.Options) (*document.Document, error) {
	if f.Document != nil {
		options.Whole = options.Whole && f.Markup != nil // only a page has more than its content
		return b.remembered(ctx, f, convert.Document, options)
	}
	doc := b.cache.document(convert.Document, format.Options{})
	if doc == nil {
		doc = f.Headings(b.text)
		b.cache.addDocument(conversion{hook: convert.Document, doc: doc})
	}
	return doc, nil
}

package body

import (
	"context"
	"fmt"

	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

// A conversionError is a format's failure, or its worker's.
type conversionError struct{ error }

func (e conversionError) Unwrap() error { return e.error }

// An output is a worker's, with its document masked.
type output struct {
	convert.Output
	// heldSecret says that the document's text had one.
	heldSecret bool
}

// run has a worker use one of f's hooks on the body, and masks what comes back.
func (b *Body) run(ctx context.Context, f *format.Format, hook convert.Hook, options format.Options) (output, error) {
	out, err := b.runWith(ctx, convert.Task{Format: f.Name, Hook: hook, Options: options}, worker.Attachments{})
	rawWouldDo := b.isText && (hook == convert.Document || hook == convert.Markup)
	if err != nil && rawWouldDo && fault.Of(err) != fault.Argument {
		err = fmt.Errorf(`the body cannot be converted (%w); use view "raw"`, err)
	}
	return out, err
}

func (b *Body) runWith(ctx context.Context, t convert.Task, attached worker.Attachments) (output, error) {
	t.Type, t.URL = b.mediaType, b.url
	if b.isText {
		t.Text = []byte(b.text)
	} else {
		attached.File, attached.FileID = b.original, b.id
	}
	out, err := convert.Run(worker.WithRedactor(ctx, b.redactor), b.pool, t, attached)
	if err != nil {
		return output{}, conversionError{err}
	}
	unmasked := out.Document.Text
	out.Document.Redact(b.redactor)
	return output{out, out.Document.Text != unmasked}, nil
}

// remembered returns a conversion of the whole body, which many selections share.
func (b *Body) remembered(ctx context.Context, f *format.Format, hook convert.Hook, options format.Options) (*document.Document, error) {
	if doc := b.cache.document(hook, options); doc != nil {
		return doc, nil
	}
	out, err := b.run(ctx, f, hook, options)
	if err != nil {
		return nil, err
	}
	b.cache.addDocument(conversion{hook, options, &out.Document})
	return &out.Document, nil
}

// converted renders what a hook gives for just one selection.
func (b *Body) converted(ctx context.Context, f *format.Format, hook convert.Hook, options format.Options) (*rendering, error) {
	out, err := b.run(ctx, f, hook, options)
	if err != nil {
		return nil, err
	}
	r := newText(out.Document.Text, out.Document.Notes...)
	r.doc, r.section = &out.Document, document.Section{End: len(r.text)}
	return r, nil
}

package body

import (
	"context"
	"errors"
	"fmt"

	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
)

// A conversionError is a format's failure, or its worker's.
type conversionError struct {
	body    *Body
	hook    convert.Hook
	options format.Options
	cause   error
}

func (e *conversionError) Error() string {
	if e.hook == convert.Document || e.hook == convert.Markup {
		return fmt.Sprintf(`the body cannot be converted (%v); use view "raw"`, e.cause)
	}
	return e.cause.Error()
}

func (e *conversionError) Unwrap() error { return e.cause }

// run has a worker use one of f's hooks on the body, and masks what comes back.
func (b *Body) run(ctx context.Context, f *format.Format, hook convert.Hook, options format.Options) (convert.Output, error) {
	out, err := convert.Run(ctx, b.pool, convert.Task{Format: f.Name, Hook: hook, Source: b.input(), Options: options})
	if err != nil {
		return out, &conversionError{b, hook, options, b.masked(err)}
	}
	out.Document.Redact(b.redactor)
	return out, nil
}

// masked returns err without secrets, since it may quote what a worker decoded.
func (b *Body) masked(err error) error {
	if shown := b.redactor.Shown(err.Error()); shown != err.Error() {
		return errors.New(shown)
	}
	return err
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
	r.doc, r.within = &out.Document, document.Section{End: len(r.text)}
	return r, nil
}

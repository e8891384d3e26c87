package body

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/plain"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/view"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

// Values returns what jq sees of the body: one or more JSON values, or none for
// an empty body. Its errors are those of [Body.View].
func (b *Body) Values(ctx context.Context) (string, error) {
	values, err := b.wholeValues(ctx)
	return values, classified(ctx, err)
}

func (b *Body) wholeValues(ctx context.Context) (string, error) {
	b, f, err := b.unwrapped(ctx)
	if err != nil || b.original.Size() == 0 {
		return "", err
	}
	if b.textFile != nil {
		if b.textFile.Size() > format.MaxWhole {
			return "", errTooLargeToParse(b.textFile.Size())
		}
		if b, err = b.loaded(ctx, f); err != nil {
			return "", err
		}
		return b.wholeValues(ctx)
	}
	data, err := b.values(ctx, f, view.Selection{View: view.Auto})
	if err != nil {
		return "", err
	}
	return data.Text, nil
}

const tablesHint = `[{"heading":…,"rows":[…]}]; in HTML, selector gives it the text of elements instead`

// seesTables reports whether jq's input is the tables of the body as a document.
func seesTables(f *format.Format, s view.Selection) bool {
	if f.Markup != nil {
		return s.Selector == ""
	}
	hasOwnValues := f.JSON != nil || f.Values != nil
	return f.HasProse() && !hasOwnValues && f.Unpack == nil
}

// values returns jq's input, with notes on it.
func (b *Body) values(ctx context.Context, f *format.Format, s view.Selection) (*document.Document, error) {
	switch {
	case seesTables(f, s):
		return b.tables(ctx, f, s)
	case f.Values != nil:
		return &document.Document{Text: f.Values(b.text)}, nil
	case f.JSON != nil:
		return b.remembered(ctx, f, convert.JSON, format.Options{Selector: s.Selector})
	case f.Unpack != nil:
		return nil, fmt.Errorf("jq is for data, and this body is %s: name a member with section, or use find", f.Name)
	}
	return nil, fmt.Errorf("jq is for data, and this body is a binary %s", f.Name)
}

func (b *Body) tables(ctx context.Context, f *format.Format, s view.Selection) (*document.Document, error) {
	if s.View == view.Outline {
		s.View = view.Auto // the outline is that of the filter's results
	}
	prose, err := b.prose(ctx, f, s)
	if err != nil {
		return nil, err
	}
	task := convert.Task{Hook: convert.Tables, Document: prose.doc, Within: prose.section, MarksHeaders: f.Textual}
	out, err := convert.Run(worker.WithRedactor(ctx, b.redactor), b.pool, task, worker.Attachments{})
	if err != nil {
		return nil, fmt.Errorf("its tables cannot be given to jq: %w", err)
	}
	out.Document.Redact(b.redactor)
	out.Document.Notes = slices.Concat(prose.notes, out.Document.Notes)
	return &out.Document, nil
}

func (b *Body) shape(ctx context.Context, f *format.Format) (*rendering, error) {
	data, err := b.values(ctx, f, view.Selection{})
	if err != nil {
		return nil, err
	}
	return newText(view.Shape(data.Text, view.OutlineBytes), data.Notes...), nil
}

func (b *Body) filter(ctx context.Context, f *format.Format, s selection) (*rendering, error) {
	if !needsValues(s.Selection) {
		return b.apply(ctx, s, &document.Document{})
	}
	data, err := b.values(ctx, f, s.Selection)
	if err != nil {
		return nil, err
	}
	r, err := b.apply(ctx, s, data)
	switch {
	case fault.Of(err) != fault.Argument:
	case f == plain.Text:
		err = fmt.Errorf("%w\nThe body is plain text, so jq gets an array of its lines", err)
	case seesTables(f, s.Selection):
		err = fmt.Errorf("%w\nThe body is %s and not JSON, so jq gets its tables, as %s", err, f.Name, tablesHint)
	}
	return r, err
}

func (b *Body) apply(ctx context.Context, s selection, data *document.Document) (*rendering, error) {
	task := jq.Task{Filter: s.JQ, Input: data.Text, Variables: s.variables, Bare: s.View == view.Text}
	answer, err := jq.RunWithNotes(worker.WithRedactor(ctx, b.redactor), b.pool, task)
	if err != nil {
		return nil, fmt.Errorf("jq failed: %w", fault.Argument.Assume(err))
	}
	results, notes := b.redactor.Shown(answer.Results), slices.Concat(data.Notes, b.maskedNotes(answer.Notes))
	switch {
	case results == "":
		return newText("", append(notes, "The jq filter gave no results.")...), nil
	case s.View == view.Outline:
		results = view.Shape(results, view.OutlineBytes)
	}
	r := newText(strings.TrimSuffix(results, "\n"), notes...)
	r.ending, r.doubt = "\n", b.redactor.Shown(answer.Doubt)
	return r, nil
}

// Package convert knows every format, and runs their conversions in a worker.
package convert

import (
	"context"
	"io"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/table"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

// A Hook names one of the functions of a [format.Format], or a step that all formats share.
type Hook int

// The hooks.
const (
	// Recognize finds the format of a body that is not text.
	Recognize Hook = iota
	// Tables gives the tables of the task's document as JSON.
	Tables
	Document
	Section
	Outline
	JSON
	Markup
	Picture
	// Unpack takes its name from the options' Section, and streams the member.
	Unpack
	prepare
)

// A Task is one use of a hook.
type Task struct {
	// Format is a format's name.
	Format  string
	Hook    Hook
	Options format.Options
	// Text is the source of a textual format. Any other is the attached file.
	Text []byte
	Type content.MediaType
	URL  string
	// The rest are the arguments of [table.Tables].
	Document     *document.Document
	Within       document.Section
	MarksHeaders bool
}

// An Output has what its task's hook gives, and nothing else.
type Output struct {
	// Format is the name of the format that was recognised.
	Format   string
	Document document.Document
	Picture  format.Picture
	// URL and Rest are those of a [format.Member].
	URL, Rest string
}

// Job is what a worker must serve for [Run].
var Job = worker.Job[Task, Output]{Name: "convert", Do: do}

// Run carries out t in a worker. Unless ctx has ended, its error is a clause that
// gives the cause, and has a [fault.Kind].
func Run(ctx context.Context, pool *worker.Pool, t Task, attached worker.Attachments) (Output, error) {
	if f := Named(t.Format); f != nil && f.Prepare != nil {
		attached.Kind = f.Name
		if err := Job.Prepare(ctx, pool, f.Name, Task{Format: f.Name, Hook: prepare}); err != nil {
			return Output{}, fault.System.Assume(err)
		}
	}
	out, err := Job.RunWith(ctx, pool, t, worker.Limits{Input: len(t.Text)}, attached)
	return out, fault.Body.Assume(err)
}

func do(t Task) (out Output, err error) {
	f, src := Named(t.Format), format.Source{Data: t.Text, Type: t.Type, URL: t.URL}
	if file, id := worker.File(); id != 0 {
		src.File, src.ID = file, id
	}
	switch t.Hook {
	case prepare:
		err = f.Prepare()
	case Recognize:
		out.Format = OfBinary(src).Name
	case Tables:
		out.Document, err = valueOf(table.Tables(t.Document, t.Within, t.MarksHeaders))
	case Unpack:
		return unpack(f, src, t.Options.Section)
	case Picture:
		out.Picture, err = valueOf(f.Picture(src, t.Options))
	default:
		conversions := [...]format.Conversion{Document: f.Document, Section: f.Section, Outline: f.Outline, JSON: f.JSON, Markup: f.Markup}
		out.Document, err = valueOf(conversions[t.Hook](src, t.Options))
	}
	return out, err
}

func unpack(f *format.Format, src format.Source, name string) (Output, error) {
	member, err := f.Unpack(src, name)
	if err != nil {
		return Output{}, err
	}
	limited := &io.LimitedReader{R: member.Content, N: format.MaxSize + 1}
	if err := worker.Stream(limited); err != nil {
		return Output{}, err
	}
	if limited.N == 0 {
		return Output{}, fault.Limit.Errorf("it unpacks to more than the limit of %s", content.Size(format.MaxSize))
	}
	return Output{URL: member.URL, Rest: member.Rest}, nil
}

func valueOf[T any](pointer *T, err error) (value T, _ error) {
	if err != nil {
		return value, err
	}
	return *pointer, nil
}

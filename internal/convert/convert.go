// Package convert knows every format, and runs their conversions in a worker.
package convert

import (
	"context"
	"io"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

// A Hook names one of the functions of a [format.Format].
type Hook int

// The hooks. Each but Recognize needs a format that has it.
const (
	// Recognize finds the format of a body that is not text.
	Recognize Hook = iota
	Document
	Section
	Outline
	JSON
	Markup
	Picture
	// Member takes its name from the options' Section.
	Member
)

// A Task is one use of a hook.
type Task struct {
	// Format is a format's name.
	Format  string
	Hook    Hook
	Source  Input
	Options format.Options
}

// An Output has what its task's hook gives, and nothing else.
type Output struct {
	// Format is the name of the format that was recognised, if one was.
	Format   string
	Document document.Document
	Picture  format.Picture
	Member   Input
	// Rest is what is left of a member's name.
	Rest string
}

// Job is what a worker must serve for [Run].
var Job = worker.Job[Task, Output]{Name: "convert", Do: do}

// Run carries out t in a worker. Unless ctx has ended, its error is a clause that gives the cause.
func Run(ctx context.Context, pool *worker.Pool, t Task) (Output, error) {
	return Job.Run(ctx, pool, t, worker.Limits{})
}

// Named returns the format with the given name, or nil.
func Named(name string) *format.Format {
	return First(func(f *format.Format) bool { return f.Name == name })
}

// First returns the first format that fits, or nil.
func First(fits func(*format.Format) bool) *format.Format {
	if at := slices.IndexFunc(formats, fits); at >= 0 {
		return formats[at]
	}
	return nil
}

func do(t Task) (out Output, err error) {
	f := Named(t.Format)
	switch t.Hook {
	case Recognize:
		if f = First(func(f *format.Format) bool { return !f.Textual && f.Is(t.Source.source()) }); f != nil {
			out.Format = f.Name
		}
	case Member:
		if f.Unpack != nil {
			m, err := f.Unpack(t.Source.source(), t.Options.Section)
			if err != nil {
				return out, err
			}
			out.Member.URL, out.Rest = m.URL, m.Rest
			out.Member.Data, err = io.ReadAll(io.LimitReader(m.Content, format.MaxSize))
			return out, err
		}
		var m format.Source
		m, out.Rest, err = f.Member(t.Source.source(), t.Options.Section)
		out.Member = Input{Data: m.Data, URL: m.URL}
	case Picture:
		out.Picture, err = valueOf(f.Picture(t.Source.source(), t.Options))
	default:
		conversions := [...]format.Conversion{Document: f.Document, Section: f.Section, Outline: f.Outline, JSON: f.JSON, Markup: f.Markup}
		out.Document, err = valueOf(conversions[t.Hook](t.Source.source(), t.Options))
	}
	return out, err
}

func valueOf[T any](pointer *T, err error) (value T, _ error) {
	if err != nil {
		return value, err
	}
	return *pointer, nil
}

// An Input is a [format.Source] that can cross a pipe.
type Input struct {
	Data []byte
	Type content.MediaType
	URL  string
}

func (in Input) source() format.Source {
	return format.Source{Data: in.Data, Type: in.Type, URL: in.URL}
}

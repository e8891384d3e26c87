// Package jq runs jq filters in a worker, since the interpreter has no bound on
// time or memory.
package jq

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/itchyny/gojq"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/worker"
	"github.com/fetchmcp/fetchmcp/internal/yamlx"
)

const maxFilter = 16 << 10

// A Task is a filter, and the JSON values to apply it to. A filter that names a
// variable takes an empty input as null.
type Task struct {
	Filter, Input string
	Variables     Variables
	// Bare gives strings without their quotes, as jq -r does.
	Bare bool
}

// An Answer is what a filter gave.
type Answer struct {
	// Results are compact JSON, each with a line end.
	Results string
	// Notes say why the results may not mean what they seem to. They quote the input, and are not masked.
	Notes []string
	// Doubt, if not empty, is why no write should rest on the results, with the way out. It is not masked either.
	Doubt string
}

type order struct {
	Task      Task
	WithNotes bool
}

// Job is what a worker must serve for [Run] and [RunWithNotes].
var Job = worker.Job[order, Answer]{Name: "jq", Do: evaluate}

// Run applies a filter to each value of its input, and returns the results as
// compact JSON, each with a line end.
func Run(ctx context.Context, pool *worker.Pool, t Task) (string, error) {
	answer, err := order{Task: t}.run(ctx, pool)
	return answer.Results, err
}

// RunWithNotes is [Run] for results that someone will read. If the filter fails, its error ends with the notes.
func RunWithNotes(ctx context.Context, pool *worker.Pool, t Task) (Answer, error) {
	return order{Task: t, WithNotes: true}.run(ctx, pool)
}

func (o order) run(ctx context.Context, pool *worker.Pool) (Answer, error) {
	if ReadsOnlyVariables(o.Task.Filter) {
		o.Task.Input = ""
	}
	// The limits grow with the input, which has to be decoded first.
	mebibytes := int64(len(o.Task.Input) >> 20)
	return Job.Run(ctx, pool, o, worker.Limits{
		Time: time.Duration(3+mebibytes/8) * time.Second, Memory: (256 + 24*mebibytes) << 20, Input: len(o.Task.Input),
	})
}

// Check reports why filter does not compile, if it does not.
func Check(filter string) error {
	query, err := parse(filter)
	if err == nil {
		_, err = compile(query, gojq.NewIter[any]())
	}
	if err != nil {
		return fmt.Errorf("the filter does not compile: %w", err)
	}
	return nil
}

// builtins are those of jq that gojq lacks. It keeps no order of keys, so
// keys_unsorted must agree with .[] instead, and it has no stderr to write to.
var builtins = sync.OnceValues(func() (*gojq.Query, error) {
	return gojq.Parse(`
		def keys_unsorted: keys;
		def leaf_paths: paths(scalars);
		def recurse_down: recurse;
		def toarray: if type == "array" then . else [.] end;
		def debug: .;
		def debug(message): .;
		def stderr: .;
		def input_filename: null;`)
})

func parse(filter string) (*gojq.Query, error) {
	if len(filter) > maxFilter {
		return nil, fmt.Errorf("it is longer than %d bytes", maxFilter)
	}
	return gojq.Parse(filter)
}

// compile gives the filter no environment and no modules, so it can read only inputs and the variables.
func compile(query *gojq.Query, inputs gojq.Iter, options ...gojq.CompilerOption) (*gojq.Code, error) {
	prelude, err := builtins()
	if err != nil {
		return nil, err
	}
	whole := *query
	whole.FuncDefs = slices.Concat(prelude.FuncDefs, query.FuncDefs)
	options = append(options, gojq.WithInputIter(inputs), gojq.WithVariables(variableNames), gojq.WithIterFunction("fromyaml", 0, 0, fromYAML))
	return gojq.Compile(&whole, options...)
}

// fromYAML yields each document of a string.
func fromYAML(v any, _ []any) gojq.Iter {
	text, isText := v.(string)
	if !isText {
		return gojq.NewIter(fmt.Errorf("fromyaml takes a string, and was given %s", jsonx.WithArticle(gojq.TypeOf(v))))
	}
	documents, _, err := yamlx.Documents(text)
	if err != nil {
		return gojq.NewIter(fmt.Errorf("fromyaml cannot read the string: %w", err))
	}
	return newInputs(cmp.Or(documents, jsonx.Null))
}

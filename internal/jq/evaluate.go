package jq

import (
	"errors"
	"fmt"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fault"
)

const (
	maxOutput = 32 << 20
	maxError  = 500
)

func evaluate(o order) (Answer, error) {
	t := o.Task
	if strings.TrimSpace(t.Input) == "" && namesVariable.MatchString(t.Filter) {
		t.Input = "null"
	}
	variables, err := t.Variables.values()
	if err != nil {
		return Answer{}, err
	}
	query, err := parse(t.Filter)
	if err != nil {
		return Answer{}, err
	}
	w := &watcher{text: t.Input, variables: variables, made: map[string]bool{}}
	if o.WithNotes {
		w.probe(query)
	}
	inputs := watchedInputs{newInputs(t.Input), w}
	code, err := compile(query, inputs, w.probes()...)
	if err != nil {
		return Answer{}, err
	}
	results, err := apply(code, inputs, variables, t.Bare)
	notes, doubt := w.notes()
	if err != nil {
		for _, note := range notes {
			err = fmt.Errorf("%w\n%s", err, note)
		}
		return Answer{}, fault.Argument.Assume(err)
	}
	if strings.Contains(t.Filter, "keys_unsorted") {
		notes = append(notes, `This jq keeps no order of keys, so keys_unsorted sorts them; view "outline" has their real order.`)
	}
	return Answer{results, notes, doubt}, nil
}

func apply(code *gojq.Code, inputs gojq.Iter, variables []any, bare bool) (string, error) {
	out := output{bare: bare}
	for input, ok := inputs.Next(); ok; input, ok = inputs.Next() {
		if err, failed := input.(error); failed {
			return "", err
		}
		results := code.Run(input, variables...)
		for result, ok := results.Next(); ok; result, ok = results.Next() {
			if halt, halted := result.(*gojq.HaltError); halted && halt.Value() == nil {
				return out.text.String(), nil
			}
			if err := out.add(result); err != nil {
				return "", err
			}
		}
	}
	return out.text.String(), nil
}

// An output gathers a filter's results, one a line.
type output struct {
	text strings.Builder
	bare bool
}

func (o *output) add(result any) error {
	if err, failed := result.(error); failed {
		return errors.New(content.Abridge(err.Error(), maxError))
	}
	line, isString := result.(string)
	if isString && o.bare {
		line = strings.ToValidUTF8(line, "\uFFFD")
	} else {
		encoded, err := gojq.Marshal(result)
		if err != nil {
			return err
		}
		line = string(encoded)
	}
	if o.text.Len()+len(line) >= maxOutput {
		return fault.Limit.Errorf("it was stopped at its output limit of %s", content.Size(maxOutput))
	}
	o.text.WriteString(line)
	return o.text.WriteByte('\n')
}

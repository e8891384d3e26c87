package jq

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

const maxKeyNotes = 3

// A watcher follows one run of a filter, and notes what would make a wrong result pass for a right one.
type watcher struct {
	text string
	// bodies are the values of text that the filter was given. They are kept only if there are reads.
	bodies    []any
	variables []any
	// reads are those of keys that text has nowhere.
	reads []*read
	// made has the keys that the filter puts in objects.
	made map[string]bool
	// lastOrdered has, for each place at which the filter sorts, the latest value that it met.
	lastOrdered []any
	numberNote  string
}

// watchedInputs show a watcher the values that they yield.
type watchedInputs struct {
	inputs
	watcher *watcher
}

func (in watchedInputs) Next() (any, bool) {
	value, ok := in.inputs.Next()
	if len(in.watcher.reads) > 0 {
		in.watcher.bodies = append(in.watcher.bodies, value)
	}
	return value, ok
}

// bodyHas reports whether the input has key anywhere. Most filters have no other keys, and pay only for this search.
func (w *watcher) bodyHas(key string) bool {
	quoted, rest := jsonx.Quote(key), w.text
	for found := true; found; {
		_, rest, found = strings.Cut(rest, quoted)
		if strings.HasPrefix(strings.TrimLeft(rest, " \t\r\n"), ":") {
			return true
		}
	}
	return false
}

func (w *watcher) newRead(key string, u use) (id *gojq.Query) {
	w.reads = append(w.reads, &read{key: key, isOptional: u == optional})
	return number(len(w.reads) - 1)
}

func (w *watcher) newOrdering() (id *gojq.Query) {
	w.lastOrdered = append(w.lastOrdered, nil)
	return number(len(w.lastOrdered) - 1)
}

// probes returns the functions that a probed filter calls.
func (w *watcher) probes() []gojq.CompilerOption {
	return []gojq.CompilerOption{
		gojq.WithFunction(keyProbe, 1, 1, func(v any, args []any) any {
			w.reads[args[0].(int)].see(v)
			return v
		}),
		gojq.WithFunction(comparisonProbe, 3, 3, func(_ any, args []any) any {
			w.compare(args[0], args[1], args[2].(bool))
			return gojq.Compare(args[0], args[1])
		}),
		gojq.WithFunction(orderProbe, 1, 1, func(v any, args []any) any {
			w.order(args[0].(int), v)
			return v
		}),
		gojq.WithFunction(listProbe, 1, 1, func(v any, args []any) any {
			list, _ := v.([]any)
			for _, item := range list {
				w.order(args[0].(int), item)
			}
			return v
		}),
	}
}

func (w *watcher) order(id int, v any) {
	w.compare(w.lastOrdered[id], v, true)
	w.lastOrdered[id] = v
}

func (w *watcher) compare(a, b any, isOrder bool) {
	if _, isText := a.(string); !isText {
		a, b = b, a
	}
	text, isText := a.(string)
	if !isText || w.numberNote != "" {
		return
	}
	switch other, bothTexts := b.(string); {
	case gojq.TypeOf(b) == jsonx.Number && holdsNumber(text):
		w.numberNote = fmt.Sprintf("The filter compares the string %q with a number. A string equals no number, and is greater than any: use tonumber.", text)
	case bothTexts && isOrder && isMisordered(text, other):
		w.numberNote = fmt.Sprintf("The filter orders strings as text, so %q comes before %q: use tonumber to order them as numbers.", min(text, other), max(text, other))
	}
}

var numeral = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

func holdsNumber(text string) bool {
	const maxNumeral = 40
	return len(text) <= maxNumeral && numeral.MatchString(text)
}

// isMisordered reports whether two strings hold numbers that are not in the order of the strings.
func isMisordered(a, b string) bool {
	first, second := min(a, b), max(a, b)
	if !startsAsNumber(first) || !startsAsNumber(second) {
		return false
	}
	x, _ := strconv.ParseFloat(first, 64)
	y, _ := strconv.ParseFloat(second, 64)
	return x > y && holdsNumber(first) && holdsNumber(second)
}

func startsAsNumber(text string) bool { return text != "" && text[0] <= '9' }

// notes returns what there is to say once the filter has run.
func (w *watcher) notes() []string {
	var notes, keys []string
	for _, r := range w.reads {
		if len(notes) == maxKeyNotes || slices.Contains(keys, r.key) {
			continue
		}
		if note := w.noteOn(r); note != "" {
			notes, keys = append(notes, note), append(keys, r.key)
		}
	}
	if w.numberNote != "" {
		notes = append(notes, w.numberNote)
	}
	return notes
}

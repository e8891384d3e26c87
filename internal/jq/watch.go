package jq

import (
	"cmp"
	"fmt"
	"slices"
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
	// mixedNote is on a numeral that is taken for a number, and orderNote on numerals that are ordered as text.
	mixedNote, orderNote string
}

// watchedInputs show a watcher the values that they yield.
type watchedInputs struct {
	*inputs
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

func (w *watcher) newRead(key string) (id *gojq.Query) {
	w.reads = append(w.reads, &read{key: key})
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
			op := gojq.Operator(args[2].(int))
			w.compare(args[0], args[1], op != gojq.OpEq && op != gojq.OpNe)
			return gojq.Compare(args[0], args[1])
		}),
		gojq.WithFunction(orderProbe, 1, 1, func(v any, args []any) any {
			last := &w.lastOrdered[args[0].(int)]
			w.compare(*last, v, true)
			*last = v
			return v
		}),
		gojq.WithFunction(memberProbe, 1, 1, func(v any, args []any) any {
			w.compare(v, args[0], false)
			return args[0]
		}),
		gojq.WithFunction(sumProbe, 0, 0, func(v any, _ []any) any {
			w.add(v)
			return v
		}),
	}
}

// notes returns what there is to say once the filter has run, and the [Answer.Doubt].
func (w *watcher) notes() (notes []string, doubt string) {
	var keys []string
	for _, r := range w.reads {
		isWorthNoting := len(notes) < maxKeyNotes && !slices.Contains(keys, r.key)
		wouldBeDoubt := doubt == "" && !w.mayBeAbsent(r)
		if !isWorthNoting && !wouldBeDoubt {
			continue
		}
		note := w.noteOn(r)
		if note != "" && isWorthNoting {
			notes, keys = append(notes, note), append(keys, r.key)
		}
		if note != "" && wouldBeDoubt {
			doubt = fmt.Sprintf("%s If it may be absent, write (.%s // null).", note, spelled(r.key))
		}
	}
	if note := cmp.Or(w.mixedNote, w.orderNote); note != "" {
		notes = append(notes, note)
	}
	return notes, cmp.Or(doubt, w.mixedNote)
}

// mayBeAbsent reports whether the filter allows for a body without r's key. One without an error is the rule.
func (w *watcher) mayBeAbsent(r *read) bool {
	return r.hasFallback || w.made[r.key] || r.key == "error" || r.key == "errors"
}

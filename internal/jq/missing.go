package jq

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

const (
	maxSamples = 50
	// maxKeyList is about how many bytes a note spends on real keys.
	maxKeyList = 400
)

// A read is one place at which a filter reads a key.
type read struct {
	key   string
	found bool
	// hasFallback says that it stands before a //.
	hasFallback bool
	// lacking are some of the objects that did not have the key.
	lacking []map[string]any
}

func (r *read) see(v any) {
	object, isObject := v.(map[string]any)
	if _, has := object[r.key]; has {
		r.found = true
	} else if isObject && len(r.lacking) < maxSamples {
		r.lacking = append(r.lacking, object)
	}
}

// noteOn returns the note for a read that never found its key, or "".
func (w *watcher) noteOn(r *read) string {
	if r.found || len(r.lacking) == 0 {
		return ""
	}
	keys := r.realKeys()
	place, inBody := pathTo(r.lacking[0], w.bodies)
	_, inVariable := pathTo(r.lacking[0], w.variables)
	switch {
	case inBody && place == "[]":
		place = "at the top"
	case inBody:
		place = "at ." + strings.TrimPrefix(strings.TrimPrefix(place, "[]"), ".")
	case inVariable, w.made[r.key], len(keys) == 0:
		return ""
	default:
		place = "there"
	}
	listed := cmp.Or(content.Abridge(strings.Join(keys, ", "), maxKeyList), "none")
	return fmt.Sprintf("The filter reads the key %s, which the body has nowhere. The keys %s are: %s.", spelled(r.key), place, listed)
}

// realKeys returns the keys of the objects that lacked r's, as a filter must write them. Those that resemble it come first.
func (r *read) realKeys() []string {
	keys := map[string]any{}
	for _, object := range r.lacking {
		maps.Copy(keys, object)
	}
	var alike, others []string
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if stem(key) == stem(r.key) {
			alike = append(alike, spelled(key))
		} else {
			others = append(others, spelled(key))
		}
	}
	return append(alike, others...)
}

// stem returns a key without its XML prefix, its case and its punctuation.
func stem(key string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, key[strings.LastIndexByte(key, ':')+1:])
}

// pathTo finds that very object within v, and returns the way to it.
func pathTo(object map[string]any, v any) (path string, found bool) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			if path, found := pathTo(object, item); found {
				return "[]" + path, true
			}
		}
	case map[string]any:
		if reflect.ValueOf(v).Pointer() == reflect.ValueOf(object).Pointer() {
			return "", true
		}
		for key, member := range v {
			if path, found := pathTo(object, member); found {
				return jsonx.KeyStep(key) + path, true
			}
		}
	}
	return "", false
}

// spelled returns a key as a filter must write it.
func spelled(key string) string { return jsonx.KeyStep(key)[1:] }

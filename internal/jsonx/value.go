package jsonx

import (
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// The JSON Schema names of the kinds of value.
const (
	String  = "string"
	Number  = "number"
	Integer = "integer"
	Boolean = "boolean"
	Object  = "object"
	Array   = "array"
	Null    = "null"
)

// AnySchema is the portable schema keyword for "any JSON value". MCP hosts
// refuse a node without a single type, and an array without items.
const AnySchema = `"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"object"},` +
	`{"type":"array","items":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"object"}]}}]`

// Kind names the kind of v. It never answers [Integer].
func Kind(v gjson.Result) string {
	switch {
	case v.Type == gjson.String:
		return String
	case v.Type == gjson.Number:
		return Number
	case v.IsBool():
		return Boolean
	case v.IsObject():
		return Object
	case v.IsArray():
		return Array
	}
	return Null
}

// Text returns a string's content, and any other value as compact JSON.
func Text(v gjson.Result) string {
	if v.Type == gjson.String {
		return v.Str
	}
	return Compact(v.Raw)
}

// IsBlank reports whether v is one of the ways in which MCP hosts send an
// argument that the model left out: null, "null" or "".
func IsBlank(v gjson.Result) bool {
	return v.Type == gjson.Null || v.Type == gjson.String && (v.Str == "" || v.Str == Null)
}

// As reads v as the given kind, undoing what MCP hosts do to arguments: they
// send any value as a string, and a string of digits as a number.
func As(v gjson.Result, kind string) (_ gjson.Result, ok bool) {
	if kind == String {
		if v.Type == gjson.Number || v.IsBool() {
			v = gjson.Parse(Quote(v.Raw))
		}
		return v, v.Type == gjson.String
	}
	if v.Type == gjson.String {
		text := strings.TrimSpace(v.Str)
		if kind == Boolean {
			text = strings.ToLower(text)
		}
		if !Valid(text) {
			return v, false
		}
		v = gjson.Parse(text)
	}
	if kind == Integer {
		return asInteger(v)
	}
	return v, Kind(v) == kind
}

// asInteger accepts a whole number however it is written, and spells it with digits only.
func asInteger(v gjson.Result) (_ gjson.Result, ok bool) {
	switch {
	case v.Type != gjson.Number:
		return v, false
	case !strings.ContainsAny(v.Raw, ".eE"):
		return v, true
	case v.Num != math.Trunc(v.Num) || math.Abs(v.Num) >= 1<<53:
		return v, false
	}
	return gjson.Parse(strconv.FormatInt(int64(v.Num), 10)), true
}

// WithArticle returns a kind as it reads in a sentence: "an object".
func WithArticle(kind string) string {
	switch kind {
	case Null:
		return kind
	case Integer, Object, Array:
		return "an " + kind
	}
	return "a " + kind
}

// Describe names v for an error message. It quotes no text, which may be a secret.
func Describe(v gjson.Result) string {
	if v.Type == gjson.Number || v.IsBool() {
		return v.Raw
	}
	return WithArticle(Kind(v))
}

// Members collects the members of a JSON object in order.
type Members []string

// Add appends a member whose value is JSON text.
func (m *Members) Add(key, value string) { *m = append(*m, Quote(key)+":"+value) }

// Object returns the members as a JSON object.
func (m Members) Object() string { return "{" + strings.Join(m, ",") + "}" }

// IsEmpty reports whether v says nothing: it is null, false, 0, "", or a
// container of only such values.
func IsEmpty(v gjson.Result) bool {
	if v.Type != gjson.JSON {
		return v.Type != gjson.True && v.Str == "" && v.Num == 0
	}
	for member := range v.Values() {
		if !IsEmpty(member) {
			return false
		}
	}
	return true
}

// Fields yields an object's members as a form has them: an array repeats its name, and a null is skipped.
func Fields(object gjson.Result) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		for key, member := range object.All() {
			for _, value := range member.Array() {
				if value.Type != gjson.Null && !yield(key.Str, value) {
					return
				}
			}
		}
	}
}

// Overlay puts patch over base. Objects are merged, and any other value is replaced.
func Overlay(base, patch gjson.Result) string {
	if !base.IsObject() || !patch.IsObject() {
		return patch.Raw
	}
	var members Members
	old, added := base.Map(), patch.Map()
	for key, value := range base.All() {
		if over, ok := added[key.Str]; ok {
			value.Raw = Overlay(value, over)
		}
		members.Add(key.Str, value.Raw)
	}
	for key, value := range patch.All() {
		if _, ok := old[key.Str]; !ok {
			members.Add(key.Str, value.Raw)
		}
	}
	return members.Object()
}

// KeyStep spells the step to a key in a jq path.
func KeyStep(key string) string {
	const letters = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if key != "" && strings.Contains(letters, key[:1]) && strings.Trim(key, letters+"0123456789") == "" {
		return "." + key
	}
	return "." + Quote(key)
}

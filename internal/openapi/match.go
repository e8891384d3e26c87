package openapi

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// match pairs the given keys with arguments, by key or else by written name. A
// key that is neither goes into a body that has room for it, or is ignored. An
// object body may be given field by field or whole, however it is listed.
func (b *builder) match(arguments gjson.Result) map[*argument]gjson.Result {
	given := map[*argument]gjson.Result{}
	var strays []gjson.Result // keys and their values, in turns
	for key, value := range arguments.All() {
		if a := b.op.argument(key.Str); a != nil {
			given[a] = value
		} else {
			strays = append(strays, key, value)
		}
	}
	object, whole := b.body.flattened(), b.op.wholeBody()
	var gathered jsonx.Members
	for stray := range slices.Chunk(strays, 2) {
		switch key, value := stray[0].Str, stray[1]; {
		case len(strays) == 2 && b.body.isGivenWhole(key, value) && !b.hasFields(given):
			b.spread(value, given)
		case object != nil && object.property(key) == nil && object.takesUnlisted(key):
			b.fields.Add(key, jsonx.Compact(value.Raw))
		case whole != nil && !given[whole].Exists() && whole.schema.hasField(key):
			gathered.Add(key, value.Raw)
		case !jsonx.IsBlank(value):
			b.Ignored = append(b.Ignored, key)
		}
	}
	if len(gathered) > 0 {
		given[whole] = gjson.Parse(gathered.Object())
	}
	return given
}

// isGivenWhole reports whether a key and its value are all of a body that is listed field by field.
func (b *body) isGivenWhole(key string, value gjson.Result) bool {
	object := b.flattened()
	if object == nil || object.open {
		return false
	}
	return key == b.name() && value.IsObject()
}

// hasFields reports whether a field of the body is among the given arguments.
func (b *builder) hasFields(given map[*argument]gjson.Result) bool {
	return slices.ContainsFunc(b.op.arguments, func(a *argument) bool { return a.parameter == nil && given[a].Exists() })
}

// spread takes the members of a whole body as its fields.
func (b *builder) spread(body gjson.Result, given map[*argument]gjson.Result) {
	for key, value := range body.All() {
		if a := b.op.argument(key.Str); a != nil && a.parameter == nil {
			given[a] = value
		} else {
			b.fields.Add(key.Str, jsonx.Compact(value.Raw))
		}
	}
}

// hasField reports whether s, or a variant of it, is an object with room for the field.
func (s *schema) hasField(key string) bool {
	return slices.ContainsFunc(s.forms(), func(f form) bool {
		hasRoom := f.property(key) != nil || f.takesUnlisted(key) || s.takesUnlisted(key)
		return f.kind == jsonx.Object && hasRoom
	})
}

// wholeBody returns the argument that is the whole body, or nil.
func (op *Operation) wholeBody() *argument {
	if op.body == nil || op.body.flattened() != nil {
		return nil
	}
	return op.arguments[len(op.arguments)-1]
}

func (op *Operation) argument(key string) *argument {
	for _, names := range []func(*argument) bool{
		func(a *argument) bool { return a.key == key },
		func(a *argument) bool { return a.qualifiedName() == key },
		func(a *argument) bool { return a.name == key },
	} {
		if at := slices.IndexFunc(op.arguments, names); at >= 0 {
			return op.arguments[at]
		}
	}
	return nil
}

// normalise undoes what hosts do to a whole argument, and reports whether it is given.
func (b *builder) normalise(a *argument, v gjson.Result, present bool) (_ gjson.Result, given bool) {
	isQuoted := jsonx.IsContainer(v.Str)
	isSingle := v.Type != gjson.JSON && !isQuoted
	switch {
	case !present:
		return v, false
	case v.Type == gjson.Null: // it means something only in a body
		return v, a.parameter == nil
	case jsonx.IsBlank(v) && !a.schema.admitsString(v.Str):
		return gjson.Parse(jsonx.Null), a.parameter == nil && a.schema.nullable && v.Str != ""
	case a == b.op.wholeBody() && isQuoted && a.schema.admits(jsonx.Kind(gjson.Parse(v.Str))):
		return gjson.Parse(v.Str), true // valid as a string or not, no API wants its whole body quoted
	case a.parameter != nil && a.schema.is(jsonx.Array) && isSingle:
		return gjson.Parse("[" + v.Raw + "]"), true // in a URL, one item and a list of one are the same
	}
	return v, true
}

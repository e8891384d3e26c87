package graphql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator/core"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// scalarKinds are the kinds of JSON value that each built-in scalar takes. Any other scalar is the server's to judge.
var scalarKinds = map[string][]string{
	"Int": {jsonx.Number}, "Float": {jsonx.Number}, "String": {jsonx.String}, "Boolean": {jsonx.Boolean}, "ID": {jsonx.String, jsonx.Number},
}

// checkValue checks a variable, or a part of one, which may be absent. Errors call it by path, and quote no text.
func (s *Schema) checkValue(v gjson.Result, t *ast.Type, defaultValue *ast.Value, path string) error {
	switch {
	case !v.Exists() && isRequired(t, defaultValue):
		return fmt.Errorf("%s is missing, and its type %s requires it", path, t)
	case v.Exists() && v.Type == gjson.Null && t.NonNull:
		return fmt.Errorf("%s is null, which its type %s does not allow", path, t)
	case v.Type == gjson.Null:
		return nil
	case t.Elem != nil:
		for i, item := range v.Array() { // one value stands for a list of one
			if err := s.checkValue(item, t.Elem, nil, fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
		}
		return nil
	}
	named := s.typeOf(t)
	kinds, isBuiltIn := scalarKinds[named.Name]
	switch {
	case named.Kind == ast.Enum && named.EnumValues.ForName(v.Str) == nil:
		return fmt.Errorf("%s is no value of %s%s", path, named.Name, suggestion(v.Str, memberNames(named)))
	case named.Kind == ast.InputObject && v.IsObject():
		return s.checkFields(v, named, path)
	case named.Kind == ast.InputObject, isBuiltIn && !slices.Contains(kinds, jsonx.Kind(v)):
		return fmt.Errorf("%s must be of the type %s, and is %s", path, t, jsonx.Describe(v))
	}
	return nil
}

func (s *Schema) checkFields(object gjson.Result, t *ast.Definition, path string) error {
	for key := range object.Keys() {
		if t.Fields.ForName(key.Str) == nil {
			return fmt.Errorf("%s.%s is no field of %s%s", path, key.Str, t.Name, suggestion(key.Str, memberNames(t)))
		}
	}
	given := object.Map()
	for _, field := range t.Fields {
		if err := s.checkValue(given[field.Name], field.Type, field.DefaultValue, path+"."+field.Name); err != nil {
			return err
		}
	}
	return nil
}

// memberNames returns those of a type's fields or values.
func memberNames(t *ast.Definition) []string {
	var names []string
	for _, field := range ownFields(t) {
		names = append(names, field.Name)
	}
	for _, value := range t.EnumValues {
		names = append(names, value.Name)
	}
	return names
}

// suggestion ends an error with the names that are near to typed, or with all of a few.
func suggestion(typed string, names []string) string {
	const few = 10
	if len(typed) <= maxName {
		if near := core.SuggestionList(typed, names); len(near) > 0 {
			return "; the nearest is " + core.OrList(near...)
		}
	}
	if len(names) == 0 || len(names) > few {
		return ""
	}
	return "; there are " + strings.Join(names, ", ")
}

package graphql

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// prose matches the strings and the comments of a document. A named group matches if the text ends inside one.
var prose = lazy.Regexp(`"""(?s:\\"""|.)*?(?:"""|(?P<block>$))|"(?:\\.|[^"\\])*(?:"|(?P<escape>\\$)|(?P<string>$))|#[^\n\r]*(?P<comment>$)?`)

// Spell writes item so that it stays one value when it follows the start of a document:
// escaped inside a string, and as a literal among arguments. Anywhere else no value can stand, and isValue is false.
func Spell(before string, item gjson.Result) (text string, isValue bool, _ error) {
	matches := prose.Get().FindAllStringSubmatchIndex(before, -1)
	endsIn := func(group string) bool {
		return len(matches) > 0 && matches[len(matches)-1][2*prose.Get().SubexpIndex(group)] >= 0
	}
	bare := prose.Get().ReplaceAllString(before, "")
	switch {
	case endsIn("block"), endsIn("escape"):
		return "", false, errors.New("an item cannot stand in a block string or after a backslash; give it as a variable")
	case endsIn("string"):
		quoted := jsonx.Quote(jsonx.Text(item))
		return quoted[1 : len(quoted)-1], true, nil
	case endsIn("comment"):
		return "", false, nil
	case strings.Count(bare, "(") > strings.Count(bare, ")"):
		return literal(item), true, nil
	}
	return "", false, nil
}

var plainName = lazy.Regexp(`^[A-Za-z_]\w*$`)

// literal writes JSON as GraphQL does. A key that is no name stays quoted, so that the document does not parse.
func literal(v gjson.Result) string {
	var members []string
	switch {
	case v.IsArray():
		for item := range v.Values() {
			members = append(members, literal(item))
		}
		return "[" + strings.Join(members, ", ") + "]"
	case v.IsObject():
		for key, value := range v.All() {
			name := key.Str
			if !plainName.MatchString(name) {
				name = jsonx.Quote(name)
			}
			members = append(members, name+": "+literal(value))
		}
		return "{" + strings.Join(members, ", ") + "}"
	}
	return v.Raw
}

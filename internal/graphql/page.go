package graphql

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// ErrNoPageInfo is from [NextPage] for an answer that does not say whether more follows.
var ErrNoPageInfo = errors.New("the query does not select pageInfo { hasNextPage endCursor }, so nothing says whether there is more")

// A direction is the names by which a connection is paged one way.
type direction struct{ argument, hasMore, cursor string }

var (
	forwards  = direction{"after", "hasNextPage", "endCursor"}
	backwards = direction{"before", "hasPreviousPage", "startCursor"}
)

// NextPage returns what to merge into request to ask for the page after page, as in
// {"variables":{"after":"c2"}}. Request is a JSON object of query, variables and operationName.
// The patch is empty if no connection has more. The error is a clause that says why none can be followed.
func NextPage(request, page string) (patch string, _ error) {
	d, err := parseDocument(gjson.Get(request, "query").Str, gjson.Get(request, "operationName").Str)
	if err != nil {
		return "", err
	}
	s := survey{document: d, turnedBy: map[string][]string{}}
	s.visit(d.operation.SelectionSet, gjson.Get(page, "data"), "", false)
	switch {
	case len(s.unfinished) == 0 && s.hasSilent && !s.hasTelling:
		return "", ErrNoPageInfo
	case len(s.unfinished) == 0:
		return "", nil
	case len(s.unfinished) > 1:
		paths := make([]string, len(s.unfinished))
		for i, c := range s.unfinished {
			paths[i] = c.path
		}
		return "", fmt.Errorf("several connections have more (%s), and a query can follow only one", strings.Join(paths, ", "))
	}
	c := s.unfinished[0]
	variable := variableFor(c.field.Arguments, c.argument)
	switch {
	case d.operation.Operation != ast.Query:
		return "", fmt.Errorf("%s has more, but a %s is never repeated", c.path, d.operation.Operation)
	case c.isInList:
		return "", fmt.Errorf("%s has more, but it lies inside a list; ask for it in a query of its own", c.path)
	case variable == "":
		return "", fmt.Errorf("%s has more, but the query has no variable for its %s; declare $%[2]s: String, and pass %[2]s: $%[2]s", c.path, c.argument)
	case len(s.turnedBy[variable]) > 1:
		return "", fmt.Errorf("%s has more, but another connection shares its $%s; give each a variable of its own", c.path, variable)
	case c.next.String() == "":
		return "", fmt.Errorf("%s has more, but its pageInfo gives no %s; select it", c.path, c.cursor)
	}
	return `{"variables":{` + jsonx.Quote(variable) + ":" + c.next.Raw + "}}", nil
}

// A survey finds the connections of an answer.
type survey struct {
	*document
	// hasTelling is set by a connection, outside any list, that says whether it has more.
	// HasSilent is set by one that does not say.
	hasTelling, hasSilent bool
	// unfinished has each path once.
	unfinished []connection
	// turnedBy has the paths of the connections whose cursor each variable is.
	turnedBy map[string][]string
}

// A connection is one that has more.
type connection struct {
	direction
	field    *ast.Field
	path     string
	isInList bool
	next     gjson.Result
}

// visit walks a value of the answer beside the selection that asked for it.
func (s *survey) visit(set ast.SelectionSet, value gjson.Result, path string, isInList bool) {
	if value.IsArray() {
		for item := range value.Values() {
			s.visit(set, item, path+"[]", true)
		}
		return
	}
	for _, field := range s.mergedFields(set) {
		if len(field.SelectionSet) == 0 {
			continue
		}
		member, at := value.Get(field.Alias), strings.TrimPrefix(path+"."+field.Alias, ".")
		if member.Type == gjson.JSON {
			s.record(connection{field: field, path: at, isInList: isInList}, member)
			s.visit(field.SelectionSet, member, at, isInList)
		}
	}
}

// record notes what value says of its next page, if c's field is a connection.
func (s *survey) record(c connection, value gjson.Result) {
	has := func(argument string) bool { return c.field.Arguments.ForName(argument) != nil }
	c.direction = forwards
	if has("last") && !has("first") {
		c.direction = backwards
	}
	if variable := variableFor(c.field.Arguments, c.argument); variable != "" && !slices.Contains(s.turnedBy[variable], c.path) {
		s.turnedBy[variable] = append(s.turnedBy[variable], c.path)
	}
	info, infoValue := s.selected(c.field.SelectionSet, "pageInfo", value)
	_, hasMore := s.selected(info, c.hasMore, infoValue)
	_, c.next = s.selected(info, c.cursor, infoValue)
	if !hasMore.IsBool() {
		s.hasSilent = s.hasSilent || s.looksPaged(c.field)
		return
	}
	s.hasTelling = s.hasTelling || !c.isInList
	isKnown := slices.ContainsFunc(s.unfinished, func(other connection) bool { return other.path == c.path })
	if hasMore.Bool() && !isKnown {
		s.unfinished = append(s.unfinished, c)
	}
}

// looksPaged reports whether a field has the parts or the arguments of a list that comes in pages.
func (d *document) looksPaged(field *ast.Field) bool {
	isPart := func(f *ast.Field) bool { return slices.Contains([]string{"nodes", "edges", "pageInfo"}, f.Name) }
	isBound := func(a *ast.Argument) bool {
		return slices.Contains([]string{"first", "last", "after", "before", "limit"}, a.Name)
	}
	return slices.ContainsFunc(d.fields(field.SelectionSet), isPart) || slices.ContainsFunc(field.Arguments, isBound)
}

// selected returns the selection and the value of the field that has this name, under any alias.
func (d *document) selected(set ast.SelectionSet, name string, object gjson.Result) (ast.SelectionSet, gjson.Result) {
	for _, field := range d.mergedFields(set) {
		if field.Name == name {
			return field.SelectionSet, object.Get(field.Alias)
		}
	}
	return nil, gjson.Result{}
}

// mergedFields returns one field for each key of the answer, with all that is selected under that key.
func (d *document) mergedFields(set ast.SelectionSet) []*ast.Field {
	var merged []*ast.Field
	byKey := map[string]*ast.Field{}
	for _, field := range d.fields(set) {
		if byKey[field.Alias] == nil {
			byKey[field.Alias] = &ast.Field{Alias: field.Alias, Name: field.Name, Arguments: field.Arguments}
			merged = append(merged, byKey[field.Alias])
		}
		byKey[field.Alias].SelectionSet = append(byKey[field.Alias].SelectionSet, field.SelectionSet...)
	}
	return merged
}

// variableFor names the variable that is given as an argument, or as a field of one, or returns "".
func variableFor(arguments ast.ArgumentList, name string) string {
	for _, argument := range arguments {
		value := argument.Value
		if argument.Name != name {
			value = value.Children.ForName(name)
		}
		if value != nil && value.Kind == ast.Variable {
			return value.Raw
		}
	}
	return ""
}

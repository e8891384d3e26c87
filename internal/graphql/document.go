// Package graphql reads GraphQL: what a document would run, whether a schema
// allows it, and how its next page is asked for. It uses no network.
package graphql

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
)

// The kinds of operation.
const (
	Query        = string(ast.Query)
	Mutation     = string(ast.Mutation)
	Subscription = string(ast.Subscription)
)

// RootFields returns the kind of the operation that document would run, and the
// distinct names of its root fields, whatever aliases and fragments they stand behind.
// A field counts even if a directive may skip it.
//
// It fails for a document that is past a limit, or that a server might read in another way.
func RootFields(document, operationName string) (kind string, fields []string, err error) {
	d, err := parseDocument(document, operationName)
	if err != nil {
		return "", nil, err
	}
	for _, field := range d.fields(d.operation.SelectionSet) {
		fields = append(fields, field.Name)
	}
	slices.Sort(fields)
	return string(d.operation.Operation), slices.Compact(fields), nil
}

// A document has one operation to run, and fragments that are all defined and lead in no circle.
type document struct {
	*ast.QueryDocument
	operation *ast.OperationDefinition
	fragments map[string]*ast.FragmentDefinition
}

func parseDocument(text, operationName string) (*document, error) {
	source := &ast.Source{Input: text}
	if err := checkTokens(source); err != nil {
		return nil, err
	}
	parsed, err := parser.ParseQuery(source)
	if err != nil {
		return nil, fmt.Errorf("the document does not parse: %s", located(err))
	}
	d := &document{QueryDocument: parsed, fragments: map[string]*ast.FragmentDefinition{}}
	if d.operation, err = chooseOperation(parsed.Operations, operationName); err != nil {
		return nil, err
	}
	for _, fragment := range parsed.Fragments {
		if d.fragments[fragment.Name] != nil {
			return nil, fmt.Errorf("the document has two fragments called %s", fragment.Name)
		}
		d.fragments[fragment.Name] = fragment
	}
	_, err = d.depth(d.operation.SelectionSet, map[string]int{})
	return d, err
}

// located gives the parser's message with its place.
func located(err error) string {
	cause, ok := errors.AsType[*gqlerror.Error](err)
	if !ok {
		return err.Error()
	}
	if len(cause.Locations) == 0 {
		return cause.Message
	}
	return fmt.Sprintf("%s (line %d, column %d)", cause.Message, cause.Locations[0].Line, cause.Locations[0].Column)
}

func chooseOperation(operations ast.OperationList, name string) (*ast.OperationDefinition, error) {
	var names []string
	for _, operation := range operations {
		if operation.Name == "" && len(operations) > 1 {
			return nil, errors.New("the document has several operations, so each needs a name")
		}
		if slices.Contains(names, operation.Name) {
			return nil, fmt.Errorf("the document has two operations called %s", operation.Name)
		}
		names = append(names, operation.Name)
	}
	switch at := slices.Index(names, name); {
	case len(operations) == 0:
		return nil, errors.New("the document has no operation")
	case at >= 0:
		return operations[at], nil
	case name != "":
		return nil, fmt.Errorf("operationName is %q, and the document has no operation of that name", name)
	case len(operations) > 1:
		return nil, fmt.Errorf("the document has several operations, so operationName must choose among %s", strings.Join(names, ", "))
	}
	return operations[0], nil
}

// depth returns how deep the fields of set go once its fragments are spread.
// Known has the depths of the fragments so far, and 0 for those that are being measured.
func (d *document) depth(set ast.SelectionSet, known map[string]int) (int, error) {
	deepest := 0
	for _, selection := range set {
		var depth int
		var err error
		switch s := selection.(type) {
		case *ast.Field:
			depth, err = d.depth(s.SelectionSet, known)
			depth++
		case *ast.InlineFragment:
			depth, err = d.depth(s.SelectionSet, known)
		case *ast.FragmentSpread:
			depth, err = d.fragmentDepth(s.Name, known)
		}
		if err != nil {
			return 0, err
		}
		deepest = max(deepest, depth)
	}
	if deepest > maxDepth {
		return 0, errTooDeep
	}
	return deepest, nil
}

func (d *document) fragmentDepth(name string, known map[string]int) (int, error) {
	switch depth, isKnown := known[name]; {
	case d.fragments[name] == nil:
		return 0, fmt.Errorf("the document spreads the fragment %s, and does not define it", name)
	case isKnown && depth == 0:
		return 0, fmt.Errorf("the fragment %s spreads itself", name)
	case isKnown:
		return depth, nil
	}
	known[name] = 0
	depth, err := d.depth(d.fragments[name].SelectionSet, known)
	known[name] = depth
	return depth, err
}

// fields returns the fields that set selects, itself or through fragments. Each fragment is spread once.
func (d *document) fields(set ast.SelectionSet) []*ast.Field {
	var fields []*ast.Field
	spread := map[string]bool{}
	var collect func(ast.SelectionSet)
	collect = func(set ast.SelectionSet) {
		for _, selection := range set {
			switch s := selection.(type) {
			case *ast.Field:
				fields = append(fields, s)
			case *ast.InlineFragment:
				collect(s.SelectionSet)
			case *ast.FragmentSpread:
				if !spread[s.Name] {
					spread[s.Name] = true
					collect(d.fragments[s.Name].SelectionSet)
				}
			}
		}
	}
	collect(set)
	return fields
}

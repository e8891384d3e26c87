package graphql

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/text"
)

// A Schema is the types of one API. It is safe for concurrent use.
type Schema struct {
	types *ast.Schema
}

// ReadSchema reads SDL, or the JSON that answers [IntrospectionQuery].
func ReadSchema(data []byte) (*Schema, error) {
	read := readSDL
	decoded := text.Decode(data, "", false).String
	if jsonx.OpensContainer(decoded) {
		read = readIntrospection
	}
	written, err := read(decoded)
	if err != nil {
		return nil, err
	}
	types, err := link(written)
	return &Schema{types}, err
}

func readSDL(sdl string) (*ast.SchemaDocument, error) {
	written, err := parser.ParseSchema(&ast.Source{Input: sdl})
	if err != nil {
		return nil, fmt.Errorf("it is neither SDL nor introspection JSON: %s", located(err))
	}
	return written, nil
}

// link joins a schema's definitions. It asks only that every type be defined, since
// published schemas use directives that they do not declare, and repeat the built-in types.
func link(written *ast.SchemaDocument) (*ast.Schema, error) {
	s := &ast.Schema{
		Types: map[string]*ast.Definition{}, Directives: map[string]*ast.DirectiveDefinition{},
		PossibleTypes: map[string][]*ast.Definition{}, Implements: map[string][]*ast.Definition{},
	}
	builtIn := validator.PreludeDocument()
	var types ast.DefinitionList
	for _, t := range slices.Concat(builtIn.Definitions, written.Definitions, written.Extensions) {
		switch first := s.Types[t.Name]; {
		case first == nil:
			s.Types[t.Name], types = t, append(types, t)
		case !first.BuiltIn:
			first.Fields, first.EnumValues = append(first.Fields, t.Fields...), append(first.EnumValues, t.EnumValues...)
			first.Interfaces, first.Types = append(first.Interfaces, t.Interfaces...), append(first.Types, t.Types...)
		}
	}
	for _, directive := range slices.Concat(builtIn.Directives, written.Directives) {
		s.Directives[directive.Name] = directive
	}
	for _, t := range types {
		if err := linkType(s, t); err != nil {
			return nil, err
		}
	}
	return s, linkRoots(s, written)
}

func linkType(s *ast.Schema, t *ast.Definition) error {
	used := slices.Concat(t.Interfaces, t.Types)
	for _, field := range t.Fields {
		used = append(used, field.Type.Name())
		for _, argument := range field.Arguments {
			used = append(used, argument.Type.Name())
		}
	}
	if at := slices.IndexFunc(used, func(name string) bool { return s.Types[name] == nil }); at >= 0 {
		return fmt.Errorf("%s refers to the type %s, which is not defined", t.Name, used[at])
	}
	if t.Kind == ast.Object {
		s.AddPossibleType(t.Name, t)
	}
	for _, name := range t.Interfaces {
		s.AddPossibleType(name, t)
		s.AddImplements(t.Name, s.Types[name])
	}
	for _, name := range t.Types {
		s.AddPossibleType(t.Name, s.Types[name])
		s.AddImplements(name, t)
	}
	return nil
}

func linkRoots(s *ast.Schema, written *ast.SchemaDocument) error {
	roots := map[ast.Operation]string{}
	if len(written.Schema) == 0 {
		roots = map[ast.Operation]string{ast.Query: "Query", ast.Mutation: "Mutation", ast.Subscription: "Subscription"}
	}
	for _, definition := range slices.Concat(written.Schema, written.SchemaExtension) {
		for _, root := range definition.OperationTypes {
			roots[root.Operation] = root.Type
		}
	}
	s.Query, s.Mutation, s.Subscription = s.Types[roots[ast.Query]], s.Types[roots[ast.Mutation]], s.Types[roots[ast.Subscription]]
	if cmp.Or(s.Query, s.Mutation) == nil {
		return errors.New("it has no Query type and no Mutation type")
	}
	if s.Query != nil {
		s.Query.Fields = append(s.Query.Fields, validator.QueryIntrospectionFields()...)
	}
	return nil
}

// typeOf returns the named type inside any lists.
func (s *Schema) typeOf(t *ast.Type) *ast.Definition { return s.types.Types[t.Name()] }

// root returns the type whose fields are the operations of a kind, or nil.
func (s *Schema) root(kind string) *ast.Definition {
	return map[string]*ast.Definition{Query: s.types.Query, Mutation: s.types.Mutation, Subscription: s.types.Subscription}[kind]
}

// items returns the fields that lead from a connection to what it lists: nodes, or
// edges and node. It returns none for any other type.
func (s *Schema) items(t *ast.Definition) ast.FieldList {
	if nodes := t.Fields.ForName("nodes"); nodes != nil && t != s.types.Query {
		return ast.FieldList{nodes}
	}
	if edges := t.Fields.ForName("edges"); edges != nil {
		if node := s.typeOf(edges.Type).Fields.ForName("node"); node != nil {
			return ast.FieldList{edges, node}
		}
	}
	return nil
}

// deprecation returns why a member should not be used, and whether it should not.
func deprecation(directives ast.DirectiveList) (reason string, isDeprecated bool) {
	directive := directives.ForName("deprecated")
	if directive == nil {
		return "", false
	}
	if argument := directive.Arguments.ForName("reason"); argument != nil {
		reason = argument.Value.Raw
	}
	return reason, true
}

func isRequired(t *ast.Type, defaultValue *ast.Value) bool { return t.NonNull && defaultValue == nil }

package graphql

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// IntrospectionQuery asks a server for its schema. A server that predates
// deprecated arguments refuses to be asked for them.
func IntrospectionQuery(withDeprecatedArguments bool) string {
	const query = `query IntrospectionQuery { __schema {
  queryType { name } mutationType { name } subscriptionType { name }
  directives { name locations args%[1]s { ...Input } }
  types {
    kind name description interfaces { name } possibleTypes { name }
    fields(includeDeprecated: true) { name description isDeprecated deprecationReason type { ...Type } args%[1]s { ...Input } }
    enumValues(includeDeprecated: true) { name description isDeprecated deprecationReason }
    inputFields%[1]s { ...Input }
  }
} }
fragment Input on __InputValue { name description defaultValue type { ...Type } %[2]s }
fragment Type on __Type { kind name ofType { kind name ofType { kind name ofType { kind name ofType {
  kind name ofType { kind name ofType { kind name ofType { kind name } } } } } } } }`
	if withDeprecatedArguments {
		return fmt.Sprintf(query, "(includeDeprecated: true)", "isDeprecated deprecationReason")
	}
	return fmt.Sprintf(query, "", "")
}

// RefusesDeprecatedArguments reports whether a server's errors blame that part of [IntrospectionQuery].
func RefusesDeprecatedArguments(messages string) bool {
	return strings.Contains(messages, "includeDeprecated") || strings.Contains(messages, "isDeprecated")
}

// An introspected is any part of an answer to introspection: a schema, a type, a field, a value or a directive.
type introspected struct {
	Kind, Name, Description string
	IsDeprecated            bool
	DeprecationReason       string
	DefaultValue            *string
	Locations               []ast.DirectiveLocation

	Type, OfType                              *introspected
	QueryType, MutationType, SubscriptionType *introspected

	Types, Directives, Args         []introspected
	Fields, InputFields, EnumValues []introspected
	Interfaces, PossibleTypes       []introspected
}

func readIntrospection(text string) (*ast.SchemaDocument, error) {
	if !jsonx.Valid(text) {
		return nil, errors.New("it starts as JSON, and is not valid")
	}
	raw := cmp.Or(gjson.Get(text, "data.__schema").Raw, gjson.Get(text, "__schema").Raw)
	if !jsonx.OpensContainer(raw) {
		return nil, errors.New("it is JSON with no __schema")
	}
	var schema introspected
	if err := json.Unmarshal([]byte(raw), &schema); err != nil {
		return nil, fmt.Errorf("its __schema is not as introspection gives it: %w", err)
	}
	roots := &ast.SchemaDefinition{}
	for operation, root := range map[ast.Operation]*introspected{
		ast.Query: schema.QueryType, ast.Mutation: schema.MutationType, ast.Subscription: schema.SubscriptionType,
	} {
		if root != nil {
			roots.OperationTypes = append(roots.OperationTypes, &ast.OperationTypeDefinition{Operation: operation, Type: root.Name})
		}
	}
	written := &ast.SchemaDocument{}
	if len(roots.OperationTypes) > 0 {
		written.Schema = ast.SchemaDefinitionList{roots}
	}
	for _, t := range schema.Types {
		written.Definitions = append(written.Definitions, t.definition())
	}
	for _, d := range schema.Directives {
		written.Directives = append(written.Directives, &ast.DirectiveDefinition{Name: d.Name, Locations: d.Locations, Arguments: d.arguments()})
	}
	return written, nil
}

func (part *introspected) definition() *ast.Definition {
	d := &ast.Definition{Kind: ast.DefinitionKind(part.Kind), Name: part.Name, Description: part.Description}
	for _, f := range append(part.Fields, part.InputFields...) {
		d.Fields = append(d.Fields, &ast.FieldDefinition{
			Name: f.Name, Description: f.Description, Type: f.Type.reference(),
			Arguments: f.arguments(), DefaultValue: f.defaultValue(), Directives: f.directives(),
		})
	}
	for _, v := range part.EnumValues {
		d.EnumValues = append(d.EnumValues, &ast.EnumValueDefinition{Name: v.Name, Description: v.Description, Directives: v.directives()})
	}
	for _, implemented := range part.Interfaces {
		d.Interfaces = append(d.Interfaces, implemented.Name)
	}
	if d.Kind == ast.Union {
		for _, member := range part.PossibleTypes {
			d.Types = append(d.Types, member.Name)
		}
	}
	return d
}

func (part *introspected) arguments() (arguments ast.ArgumentDefinitionList) {
	for _, a := range part.Args {
		arguments = append(arguments, &ast.ArgumentDefinition{
			Name: a.Name, Description: a.Description, Type: a.Type.reference(), DefaultValue: a.defaultValue(), Directives: a.directives(),
		})
	}
	return arguments
}

func (part *introspected) reference() *ast.Type {
	const unnamed = "(no name)"
	switch {
	case part == nil: // it is wrapped in more lists than the query asked about
		return ast.NamedType(unnamed, nil)
	case part.Kind == "LIST":
		return ast.ListType(part.OfType.reference(), nil)
	case part.Kind == "NON_NULL":
		inner := part.OfType.reference()
		inner.NonNull = true
		return inner
	}
	return ast.NamedType(cmp.Or(part.Name, unnamed), nil)
}

// defaultValue is only ever shown, so it stays text, in the kind of value that is written as it is.
func (part *introspected) defaultValue() *ast.Value {
	if part.DefaultValue == nil {
		return nil
	}
	return &ast.Value{Kind: ast.EnumValue, Raw: strings.TrimSpace(*part.DefaultValue)}
}

func (part *introspected) directives() ast.DirectiveList {
	if !part.IsDeprecated {
		return nil
	}
	reason := &ast.Argument{Name: "reason", Value: &ast.Value{Kind: ast.StringValue, Raw: part.DeprecationReason}}
	return ast.DirectiveList{{Name: "deprecated", Arguments: ast.ArgumentList{reason}}}
}

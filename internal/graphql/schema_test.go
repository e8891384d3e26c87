package graphql

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// guideTo serves every root field but the refused ones.
func guideTo(t testing.TB, text string, refused ...string) *Guide {
	t.Helper()
	schema, err := ReadSchema([]byte(text))
	testkit.Must(t, err)
	return NewGuide("shop", schema, func(_, field string) error {
		if slices.Contains(refused, field) {
			return errors.New("a rule refuses it")
		}
		return nil
	})
}

func fixture(t testing.TB, name string) string {
	data, err := os.ReadFile("../../testdata/openapi/" + name)
	testkit.Must(t, err)
	return string(data)
}

func shop(t testing.TB, refused ...string) *Guide {
	return guideTo(t, fixture(t, "shop.graphql"), refused...)
}

// The JSON is what graphql-js answers to IntrospectionQuery for the SDL.
func TestIntrospectionGivesWhatSDLGives(t *testing.T) {
	answer, written := fixture(t, "shop.introspection.json"), shop(t)
	for _, text := range []string{answer, "\ufeff" + gjson.Get(answer, "data").Raw} {
		introspected := guideTo(t, text)
		for _, f := range written.Fields() {
			testkit.Equal(t, describe(t, introspected, f.Name(), ""), describe(t, written, f.Name(), ""))
		}
	}
}

func TestIntrospectionQueriesAreValid(t *testing.T) {
	for _, withDeprecatedArguments := range []bool{true, false} {
		_, _, err := shop(t).Check(Request{Query: IntrospectionQuery(withDeprecatedArguments)})
		testkit.Must(t, err)
	}
}

func TestPublishedSchemasAreReadLeniently(t *testing.T) {
	g := guideTo(t, "\ufeffschema { query: Root }\r\nscalar String\r\ntype Root @key(fields: \"a\") { a: String }\r\nextend type Root { b: Int } type Mutation { c: Int }")
	testkit.Equal(t, g.Roots(Query), []string{"a", "b"})
	testkit.Equal(t, g.Roots(Mutation), nil)
}

func TestUnusableSchemas(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "no Query type",
		"<html>":                     "neither SDL nor introspection JSON",
		"type Query { a(b: C): ID }": "Query refers to the type C",
		`{"data":`:                   "not valid",
		`{"errors":[]}`:              "no __schema",
		`{"__schema":{"types":7}}`:   "not as introspection gives it",
		`{"__schema":{"types":[{"name":"Q","kind":"OBJECT","fields":[{"name":"a"}]}]}}`:           "not defined",
		`{"__schema":{"types":[{"name":"Q","kind":"OBJECT","fields":[{"name":"a","type":{}}]}]}}`: "not defined",
	} {
		_, err := ReadSchema([]byte(text))
		testkit.Fails(t, err, want)
	}
}

func TestCheck(t *testing.T) {
	const add = "mutation($t: NewTea!) { addTea(input: $t) { id } }"
	g := shop(t)
	for _, c := range []struct{ query, variables, want string }{
		{"{ teas { nodes { nam } } }", "", `Did you mean "name"? (line 1, column 18)`},
		{"{ teas(knid: BLACK) { nodes { id } } }", "", `Did you mean "kind"`},
		{"{ teas(kind: BLAK) { nodes { id } } }", "", `"BLACK"`},
		{`{ node(id: 1) { stock } }`, "", `inline fragment on "Tea"`},
		{"{ teas { stock } }", "", "describe_operation"},
		{"{ customer { name } }", "", `"email"`},
		{"{ a b c d e f g }", "", "There are more errors."},
		{"{ teaz" + strings.Repeat(" __typename", maxSuggesting) + "}", "", `type "Query". (line`},
		{"subscription { priceChanged { id } }", "", "connection that stays open"},
		{add, "", "variables.t is missing"},
		{add, `{"t":null}`, "variables.t is null"},
		{add, `{"t":"x"}`, "variables.t must be of the type NewTea!, and is a string"},
		{add, `{"t":{}}`, "variables.t.name is missing"},
		{add, `{"t":{"names":"x"}}`, "no field of NewTea; the nearest is name"},
		{add, `{"t":{"name":"x","kind":"black"}}`, "no value of Kind; the nearest is BLACK"},
		{add, `{"t":{"name":"x","tags":["a",7]}}`, "variables.t.tags[1] must be of the type String!"},
	} {
		_, _, err := g.Check(Request{Query: c.query, Variables: gjson.Parse(c.variables)})
		testkit.Fails(t, err, c.want)
	}
	kind, undeclared, err := g.Check(Request{Query: add, Variables: gjson.Parse(`{"t":{"name":"x","kind":null,"tags":"one"},"dryRun":true}`)})
	testkit.Must(t, err)
	testkit.Equal(t, kind, Mutation)
	testkit.Equal(t, undeclared, []string{"dryRun"})
}

func TestADocumentThatMultipliesItsFragmentsIsRefused(t *testing.T) {
	var document strings.Builder
	document.WriteString("{ ...F } fragment F on Query {" + strings.Repeat(" unknown", 1000) + "}")
	for i := range maxVisits / 1000 {
		fmt.Fprintf(&document, " fragment F%d on Query { ...F ...Undefined }", i)
	}
	_, _, err := shop(t).Check(Request{Query: document.String()})
	testkit.Fails(t, err, "more than the limit of 100000 fields")
}

func FuzzSchema(f *testing.F) {
	f.Add(fixture(f, "shop.graphql"))
	f.Add(`{"__schema":{"queryType":{"name":"Q"},"types":[{"name":"Q","kind":"OBJECT","fields":[{"name":"a","type":{"kind":"LIST","ofType":{"name":"Q"}}}]}]}}`)
	f.Fuzz(func(t *testing.T, text string) { useIfReadable(t, text) })
}

// A server's answer is not ours to trust, and a panic while it loads would end the program.
func TestADamagedSchemaIsRefusedOrUsable(t *testing.T) {
	answer := fixture(t, "shop.introspection.json")
	values := regexp.MustCompile(`:("\w+"|null|\[\])`).FindAllStringSubmatchIndex(answer, -1)
	others := strings.Fields(`null {} [] [null] [{}] "" "Query" "Tea" "Kind" "Found" "NewTea" "nodes" "OBJECT" "UNION" "SCALAR" "ENUM" "LIST" "NON_NULL"`)
	testkit.Property(t, func(t *rapid.T) {
		at := rapid.SampledFrom(values).Draw(t, "place")
		useIfReadable(t, answer[:at[2]]+rapid.SampledFrom(others).Draw(t, "value")+answer[at[3]:])
	})
}

// useIfReadable lists and describes each field of a schema, and checks its example.
func useIfReadable(t testkit.T, text string) {
	schema, err := ReadSchema([]byte(text))
	if err != nil {
		return
	}
	g := NewGuide("a", schema, func(_, _ string) error { return nil })
	for _, field := range g.Fields() {
		description, err := g.Describe(field.Member, "")
		testkit.Must(t, err)
		testkit.Has(t, description, field.Name())
		testkit.Has(t, g.Line(field.Member), field.Name())
		example, _ := g.example(g.wayTo(field.Member))
		_, _, _ = g.Check(example) // it may well be refused
	}
}

// ManyTypes returns a schema in which every type has a connection to the next, and one in ten a root field.
func ManyTypes(n int) string {
	var sdl strings.Builder
	sdl.WriteString("interface Node { id: ID! } type PageInfo { hasNextPage: Boolean! endCursor: String } type Query { node(id: ID!): Node }\n")
	for i := range n {
		fmt.Fprintf(&sdl, `type T%[1]d implements Node { id: ID! "What thing %[1]d is called." name%[1]d: String next(first: Int, after: String): C%[2]d }
			type C%[1]d { nodes: [T%[1]d] pageInfo: PageInfo! }`+"\n", i, (i+1)%n)
		if i%10 == 0 {
			fmt.Fprintf(&sdl, "extend type Query { thing%d(id: ID!): T%[1]d }\n", i)
		}
	}
	return sdl.String()
}

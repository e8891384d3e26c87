package graphql

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"
	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// doubling returns fragments that each spread the next twice, inside what wrap adds.
func doubling(n int, wrap string) string {
	var document strings.Builder
	document.WriteString("{ ...f0 }")
	for i := range n {
		fmt.Fprintf(&document, " fragment f%d on Query { "+wrap+" }", i, fmt.Sprintf("...f%d ...f%[1]d", i+1))
	}
	return document.String() + fmt.Sprintf(" fragment f%d on Query { last }", n)
}

func TestRootFields(t *testing.T) {
	for _, c := range []struct{ document, operationName, want string }{
		{"{ b a { c } b }", "", "query a b"},
		{"\ufeffmutation {\r\n setPrice: deleteTea(id: 1) }", "", "mutation deleteTea"},
		{"mutation { ... on Mutation { ... { a @skip(if: true) } } ...F } fragment F on Other { b ...G } fragment G on M { c }", "", "mutation a b c"},
		{"query A { a } mutation B { b }", "B", "mutation b"},
		{"query A { a } fragment Unused on Mutation { b }", "", "query a"},
		{"# mutation\r{ a(text: \"} mutation { b\") __typename }", "", "query __typename a"},
		{`{ a(text: """a "quoted" \""" word""") }`, "", "query a"},
		{"subscription { a }", "", "subscription a"},
		{doubling(200, "%s"), "", "query last"},
	} {
		kind, fields, err := RootFields(c.document, c.operationName)
		testkit.Must(t, err)
		testkit.Equal(t, kind+" "+strings.Join(fields, " "), c.want)
	}
}

func TestWhatCannotBeJudgedIsRefused(t *testing.T) {
	for _, c := range []struct{ document, operationName, want string }{
		{"", "", "no operation"},
		{"{ a", "", "does not parse"},
		{"type Query { a: Int }", "", "does not parse"},
		{"query A { a } mutation B { b }", "", "choose among A, B"},
		{"query A { a }", "B", "no operation of that name"},
		{"query A { a } mutation A { b }", "A", "two operations called A"},
		{"{ a } mutation B { b }", "", "each needs a name"},
		{"{ ...F } fragment F on Q { a } fragment F on Q { b }", "", "two fragments called F"},
		{"{ a { ...F } }", "", "does not define it"},
		{"{ ...F } fragment F on Q { a { ...G } } fragment G on Q { ...F }", "", "spreads itself"},
		{`mutation { a(x: """1"""" ) b(y: " ") }`, "", "block string"},
		{"mutation { a # \u2028 b\n }", "", "line break"},
		{strings.Repeat("{a", 100_000), "", "100 levels"},
		{"{ a(b: " + strings.Repeat("[", 100_000), "", "100 levels"},
		{doubling(200, "a { %s }"), "", "100 levels"},
		{"{" + strings.Repeat("a ", maxTokens) + "}", "", "more tokens"},
		{"{" + strings.Repeat("a", maxName+1) + "}", "", "256 characters"},
		{"{ a }" + strings.Repeat(" ", MaxDocument), "", "1 MiB"},
	} {
		_, _, err := RootFields(c.document, c.operationName)
		testkit.Fails(t, err, c.want)
	}
}

func TestSpell(t *testing.T) {
	for _, c := range []struct{ before, item, want string }{
		{`{ a(b: "x`, `"\") c(d: \""`, `\") c(d: \"`},
		{`{ a(b: "(\"", c: "`, `7`, `7`},
		{`{ a(b: `, `"x"`, `"x"`},
		{`{ a(b: """ " """, c: [`, `{"n":[9007199254740993],"a b":null}`, `{n: [9007199254740993], "a b": null}`},
		{`{ a(b: "(") `, `1`, "no value"},
		{"{ a( # \"", `1`, "no value"},
		{"{ a # (\n", `1`, "no value"},
	} {
		got, isValue, err := Spell(c.before, gjson.Parse(c.item))
		testkit.Must(t, err)
		if !isValue {
			got = "no value"
		}
		testkit.Equal(t, got, c.want)
	}
	for _, before := range []string{`{ a(b: """ `, `{ a(b: "\`} {
		_, _, err := Spell(before, gjson.Parse("1"))
		testkit.Fails(t, err, "as a variable")
	}
}

func TestASpelledItemStaysOneValue(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		item := rapid.StringOf(rapid.RuneFrom([]rune("a\"\\(){}#\n\u2028é"))).Draw(t, "item")
		quote := rapid.SampledFrom([]string{`"`, ""}).Draw(t, "quote")
		before := "{ a(b: " + quote
		text, _, err := Spell(before, gjson.Parse(jsonx.Quote(item)))
		testkit.Must(t, err)
		d, err := parseDocument(before+text+quote+") }", "")
		testkit.Must(t, err)
		testkit.Equal(t, len(d.operation.SelectionSet), 1)
		testkit.Equal(t, d.operation.SelectionSet[0].(*ast.Field).Arguments[0].Value.Raw, item)
	})
}

func FuzzDocument(f *testing.F) {
	f.Add(`query A($a: String, $k: [Kind!] = [BLACK]) { t: teas(after: $a) { ...F pageInfo { hasNextPage endCursor } } } fragment F on TeaConnection { nodes { id } }`,
		`{"a":"x","k":["GREEN"]}`, `{"data":{"t":{"nodes":[{"id":1}],"pageInfo":{"hasNextPage":true,"endCursor":"c"}}}}`)
	schema := shop(f).Schema
	f.Fuzz(func(t *testing.T, document, variables, page string) {
		r := Request{Query: document}
		if jsonx.Valid(variables) && gjson.Parse(variables).IsObject() {
			r.Variables = gjson.Parse(variables)
		}
		judged, fields, judgeErr := RootFields(document, "")
		if judgeErr == nil && len(fields) == 0 {
			t.Error("it has no root field")
		}
		if kind, _, err := schema.Check(r); err == nil && kind != judged {
			t.Errorf("it is checked as a %s, and judged as %q, %v", kind, judged, judgeErr)
		}
		if patch, _ := NextPage(r.Body(), page); jsonx.Valid(page) && patch != "" && !jsonx.Valid(patch) {
			t.Errorf("the patch is no JSON: %s", patch)
		}
	})
}

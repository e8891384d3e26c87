package graphql

import (
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const (
	info = " pageInfo { hasNextPage endCursor } "
	more = `{"nodes":[{"id":1}],"pageInfo":{"hasNextPage":true,"endCursor":"c2"}}`
	last = `{"nodes":[{"id":1}],"pageInfo":{"hasNextPage":false,"endCursor":"c9"}}`
)

func nextPage(query, data string) (string, error) {
	return NextPage(Request{Query: query}.Body(), `{"data":`+data+"}")
}

func TestNextPage(t *testing.T) {
	const patch = `{"variables":{"c":"c2"}}`
	for _, c := range []struct{ query, data, want string }{
		{"query($c: String) { a(after: $c) {" + info + "} }", `{"a":` + more + "}", patch},
		{"query($c: String) { a(after: $c) {" + info + "} }", `{"a":` + last + "}", ""},
		{"query($c: String) { a(after: $c) {" + info + "} }", "null", ""},
		{"query($c: String) { r { a(page: {after: $c}) { nodes { id } } ...F } } fragment F on R { a {" + info + "} }", `{"r":{"a":` + more + "}}", patch},
		{"query($c: String) { x: a(after: $c) { p: pageInfo { h: hasNextPage e: endCursor } } }", `{"x":{"p":{"h":true,"e":"c2"}}}`, patch},
		{"query($c: String) { a(after: $c) {" + info + "} b {" + info + "} }", `{"a":` + more + `,"b":` + last + "}", patch},
		{"query($c: String) { a(last: 5, before: $c) { pageInfo { hasPreviousPage startCursor } } }", `{"a":{"pageInfo":{"hasPreviousPage":true,"startCursor":"c2"}}}`, patch},
		{"{ viewer { name } }", `{"viewer":{"name":"x"}}`, ""},
	} {
		got, err := nextPage(c.query, c.data)
		testkit.Must(t, err)
		testkit.Equal(t, got, c.want)
	}
}

func TestWhyAConnectionCannotBeFollowed(t *testing.T) {
	both := `{"a":` + more + `,"b":` + more + "}"
	for _, c := range []struct{ query, data, want string }{
		{"{ a { nodes { id } } }", `{"a":{"nodes":[]}}`, "does not select pageInfo"},
		{"query($c: String) { a(after: $c) { pageInfo { endCursor } } }", `{"a":{"pageInfo":{"endCursor":"c"}}}`, "does not select pageInfo"},
		{"{ a { nodes { b {" + info + "} } } }", `{"a":{"nodes":[{"b":` + last + "}]}}", "does not select pageInfo"},
		{"{ a(first: 2) { id } }", `{"a":[{"id":1},{"id":2}]}`, "does not select pageInfo"},
		{`{ a(after: "c1") {` + info + "} }", both, "no variable for its after"},
		{"query($c: String) { a(after: $c) { pageInfo { hasNextPage } } }", both, "no endCursor"},
		{"query($c: String) { a(after: $c) {" + info + "} }", `{"a":{"pageInfo":{"hasNextPage":true,"endCursor":""}}}`, "no endCursor"},
		{"query($c: String, $d: String) { a(after: $c) {" + info + "} b(after: $d) {" + info + "} }", both, "several connections have more (a, b)"},
		{"query($c: String) { a(after: $c) {" + info + "} b(after: $c) {" + info + "} }", `{"a":` + more + `,"b":` + last + "}", "shares its $c"},
		{"query($c: String) { l { a(after: $c) {" + info + "} } }", `{"l":[` + both + "," + both + "]}", "l[].a has more, but it lies inside a list"},
		{"mutation($c: String) { a(after: $c) {" + info + "} }", both, "never repeated"},
	} {
		_, err := nextPage(c.query, c.data)
		testkit.Fails(t, err, c.want)
	}
}

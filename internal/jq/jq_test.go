package jq

import (
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/worker/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m, Job.Handler()) }

func TestRun(t *testing.T) {
	t.Setenv("PASSWORD", "hunter2")
	pool := workertest.Pool(t)
	for _, c := range []struct{ filter, input, want string }{
		{".id, .id + 1", `{"id": 123456789012345678901234567890}`, "123456789012345678901234567890\n123456789012345678901234567891\n"},
		{"{\n\t\"é\": .[0]} # a comment", `["<a>"]`, `{"é":"<a>"}` + "\n"},
		{".n", "{\"n\":1}\r\n{\"n\":2}\r\n", "1\n2\n"},
		{"[., inputs] | add", "1 2 3", "6\n"},
		{"[env, $ENV]", "null", "[{},{}]\n"},
		{"keys_unsorted, [leaf_paths], (.b | debug | debug(.))", `{"a":{"x":1},"b":2}`, `["a","b"]` + "\n" + `[["a","x"],["b"]]` + "\n2\n"},
		{"def debug: 7; debug", "1", "7\n"},
		{".d = 1", `{"a":1.10,"b":1E+2,"c":-0.0}`, `{"a":1.10,"b":1E+2,"c":-0.0,"d":1}` + "\n"},
		{".[] | fromyaml", `["a: [NO, 1.10, 9007199254740993]\n---\nb: x", ""]`, `{"a":["NO",1.10,9007199254740993]}` + "\n" + `{"b":"x"}` + "\nnull\n"},
		{"1, halt, 2", "null", "1\n"},
	} {
		got, err := Run(t.Context(), pool, Task{Filter: c.filter, Input: c.input})
		testkit.Must(t, err)
		testkit.Equal(t, got, c.want)
	}
}

func TestBareStrings(t *testing.T) {
	got, err := Run(t.Context(), workertest.Pool(t), Task{Filter: ".[]", Input: `["a\tb", 1, ["c"]]`, Bare: true})
	testkit.Must(t, err)
	testkit.Equal(t, got, "a\tb\n1\n[\"c\"]\n")
}

func TestCheck(t *testing.T) {
	testkit.Fails(t, Check(".["), "unexpected")
	testkit.Fails(t, Check("nosuch(1)"), "not defined")
	testkit.Fails(t, Check(`import "secrets" as $s; $s`), "cannot load module")
}

func TestFailures(t *testing.T) {
	for name, c := range map[string]struct{ filter, input, want string }{
		"wrong type": {".a.b", `{"a":[1]}`, "expected an object"},
		"not JSON":   {".", "1 nope", "not JSON after byte 1"},
		"not YAML":   {"fromyaml", `"a: [1"`, "fromyaml cannot read"},
		"time":       {"until(false; .)", "1", "time limit"},
		"memory":     {`"x" * 1000 * 20000 | [repeat(. + "y")]`, "1", "memory limit"},
		"output":     {`"x" * 1000000 | . as $s | range(100) | $s`, "1", "limit"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, err := Run(t.Context(), workertest.Pool(t), Task{Filter: c.filter, Input: c.input})
			testkit.Fails(t, err, c.want)
		})
	}
}

func TestVariables(t *testing.T) {
	pool := workertest.Pool(t)
	variables := Variables{Status: "200", Headers: `{"etag":"v1"}`, Item: `{"id":9007199254740993,"price":1.50}`}
	for _, c := range []struct{ filter, input, want string }{
		{"[$status, $item.id + 1, $item.price, $page, .]", "7", "[200,9007199254740994,1.50,null,7]"},
		{"$status == 200", "<html>", "true"},
		{"$status == 200 | not", "1 2 3", "false"},
		{`{$status, tag: "\($headers["etag"])"}`, "<html>", `{"status":200,"tag":"v1"}`},
		{`if $status > 299 then empty else [$headers.etag] end`, "<html>", `["v1"]`},
		{"$status == 404 or .done == true", "", "false"},
		{"$headers[.name]", `{"name":"etag"}`, `"v1"`},
		{"{$status, name}", `{"name":"a"}`, `{"name":"a","status":200}`},
		{"$status as $s | .n + $s", `{"n":1}`, "201"},
		{"$status | . + input", "1 2", "202"},
	} {
		testkit.Must(t, Check(c.filter))
		got, err := Run(t.Context(), pool, Task{Filter: c.filter, Input: c.input, Variables: variables})
		testkit.Must(t, err)
		testkit.Equal(t, got, c.want+"\n")
	}
}

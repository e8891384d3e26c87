package openapi

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

var testBase = &url.URL{Scheme: "https", Host: "api.test", Path: "/v1/"}

// served returns a source for the first of files, as a server at docs.test would give them.
func served(files ...string) Locator {
	return Locator{
		URL: &url.URL{Scheme: "https", Host: "docs.test", Path: "/specs/0"},
		Fetch: func(u *url.URL) ([]byte, error) {
			for i, text := range files {
				if u.String() == fmt.Sprint("https://docs.test/specs/", i) {
					return []byte(text), nil
				}
			}
			return nil, fmt.Errorf("fetched %s", u)
		},
	}
}

func operations(t testkit.T, source Locator) (loaded []*Operation, skipped []error) {
	t.Helper()
	d, err := Open(source)
	testkit.Must(t, err)
	loaded, skipped, err = d.Operations(Serving{BaseURL: testBase, Reserved: []string{"fetch"}})
	testkit.Must(t, err)
	return loaded, skipped
}

func names(ops []*Operation) string {
	var list []string
	for _, op := range ops {
		list = append(list, op.Name)
	}
	return strings.Join(list, " ")
}

func TestNames(t *testing.T) {
	loaded, _ := operations(t, served(`
openapi: 3.2.0
paths:
  /1: {post: {operationId: list__v1}, get: {operationId: list__v2}, put: {operationId: list_2}}
  /2: {get: {operationId: "repos/list-for. org!"}, query: {summary: " Find  pets? "}}
  /3/{id}: {get: {operationId: 列表}, additionalOperations: {COPY: {operationId: fetch}}}
  /4: {get: {operationId: `+strings.Repeat("x", 70)+`}}
  /5: {get: {summary: "<b>Bold</b>&nbsp;"}}
  x-note: {get: {}}`))
	testkit.Equal(t, names(loaded), "list list_2 list_3 reposlist_for_org Find_pets GET_3id fetch_2 "+strings.Repeat("x", 56)+" bBoldbnbsp")
	testkit.Equal(t, loaded[0].Method+" "+loaded[6].Method, "GET COPY")
}

func TestFilter(t *testing.T) {
	all, _ := operations(t, Locator{Path: "../../testdata/openapi/shop.yaml"})
	selected, unmatched := Filter{Names: []string{"teas/list", "addTea", "delete", "nope"}, Tags: []string{"tea", "none"}}.Apply(all)
	testkit.Equal(t, names(selected), "teaslist addTea")
	testkit.Equal(t, unmatched, Filter{[]string{"nope"}, []string{"none"}})
}

func TestBaseURL(t *testing.T) {
	for document, want := range map[string]string{
		`{openapi: 3.0.0, servers: [{url: "http://{h}/v", variables: {h: {default: a.test}}}, {url: b}]}`: "http://a.test/v",
		`{openapi: 3.0.0, servers: [{url: /api}]}`:                                                        "https://docs.test/api",
		`{swagger: 2.0, host: a.test, basePath: /v, schemes: [http]}`:                                     "http://a.test/v",
		`{swagger: 2.0, host: a.test, schemes: [http, https]}`:                                            "https://a.test/",
		`{openapi: 3.0.0, servers: [{url: ../v2}]}`:                                                       "https://docs.test/v2",
		`{swagger: 2.0, basePath: /v}`:                                                                    "https://docs.test/v",
		`{openapi: 3.0.0}`:                                                                                "https://docs.test/ ",
		`{openapi: 3.0.0, servers: [{url: "http://{h}"}]}`:                                                "a variable with no default",
	} {
		d, err := Open(served(document))
		testkit.Must(t, err)
		testkit.Has(t, fmt.Sprint(d.BaseURL()), want)
	}
}

func TestAnOperationMayHaveItsOwnServer(t *testing.T) {
	d, err := Open(served(`{openapi: 3.0.0, paths: {/a: {get: {servers: [{url: "https://up.test"}]}}}}`))
	testkit.Must(t, err)
	for pinned, want := range map[bool]string{false: "up.test", true: "api.test"} {
		loaded, _, err := d.Operations(Serving{BaseURL: testBase, PinBaseURL: pinned})
		testkit.Must(t, err)
		testkit.Equal(t, loaded[0].Server.Host, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const yaml = "openapi: 3.0.0\nx: &q {in: query, name: other}\npaths:\n  /é:\n    get:\n      parameters:\n        - <<: *q\n          name: n\n"
	const json = `{"openapi":"3.0.0","paths":{"/\u00e9":{"get":{"parameters":[{"in":"query","name":"n"}]}}}}`
	utf16 := "\xff\xfe" + strings.Join(strings.Split(json, ""), "\x00") + "\x00"
	for _, text := range []string{yaml, "\uFEFF" + strings.ReplaceAll(yaml, "\n", "\r\n"), "\uFEFF\n" + json, utf16} {
		loaded, _ := operations(t, served(text))
		req, err := loaded[0].Request(gjson.Parse(`{"n":1}`), &files.Source{})
		testkit.Must(t, err)
		testkit.Equal(t, req.URL.RequestURI(), "/v1/%C3%A9?n=1")
	}
}

func TestUnusableDocuments(t *testing.T) {
	laughs, merges := "openapi: 3.0.0\na0: &a0 [x]\n", "openapi: 3.0.0\na0: &a0 {k: v}\n"
	for i := range 40 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
		merges += fmt.Sprintf("a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}\n", i+1, i)
	}
	for _, c := range []struct{ document, want string }{
		{"", "it is empty"},
		{"<html>Sign in</html>", "not an OpenAPI document"},
		{"openapi: 4.0.0", "version 4.0.0 is not supported"},
		{"openapi: 3.0.0\npaths:\n\t- a", "line 3"},
		{"openapi: 3.0.0\ntitle: caf\xe9", "line 2 is not UTF-8"},
		{"{openapi: 3.0.0, paths: [a]}", "not an object"},
		{strings.Repeat("[", 300), "nested deeper"},
		{"a: &a [*a]", "nested deeper"},
		{laughs, "aliases expand"},
		{merges, "aliases expand"},
	} {
		_, err := Open(served(c.document))
		testkit.Fails(t, err, c.want)
	}
	huge := filepath.Join(t.TempDir(), "huge.json")
	testkit.Must(t, os.WriteFile(huge, nil, 0o600))
	testkit.Must(t, os.Truncate(huge, MaxSize+1))
	_, err := Open(Locator{Path: huge})
	testkit.Fails(t, err, "64 MiB")
}

func TestBrokenOperationsAreSkippedAndKeepTheirNames(t *testing.T) {
	loaded, skipped := operations(t, served(`
openapi: 3.0.0
loop: {$ref: "#/loop"}
shared: {properties: {deep: {items: {$ref: "#/gone"}}}}
paths:
  /1: {get: {operationId: op, parameters: [{$ref: "#/loop"}]}}
  /2: {put: {requestBody: {content: {application/json: {schema: {$ref: "#/shared"}}}}}}
  /3: {put: {requestBody: {content: {application/json: {schema: {items: {$ref: "#/shared"}}}}}}}
  /4: {get: {parameters: [{$ref: "file:///etc/hostname"}]}}
  /5: {get: {parameters: [{$ref: "https://other.test/specs/1"}]}}
  /6: {get: {operationId: op, parameters: [{$ref: "1#/a~1b%20c/0"}]}}`, `{"a/b c": [{"name": "n", "in": "query"}]}`))
	testkit.Equal(t, names(loaded), "op_2")
	testkit.Equal(t, len(skipped), 5)
	for i, want := range []string{"op (GET /1): $ref \"#/loop\" leads in a circle", "#/gone", "#/gone", "only to its own origin", "only to its own origin"} {
		testkit.Fails(t, skipped[i], want)
	}
}

func TestANamelessParameterCostsOnlyItself(t *testing.T) {
	loaded, skipped := operations(t, served(`{openapi: 3.0.0, paths: {/: {get: {parameters: [{name: "", in: header}, {name: q, in: query}]}}}}`))
	testkit.Equal(t, build(t, loaded[0], `{"q":1}`).URL.RawQuery, "q=1")
	testkit.Fails(t, errors.Join(skipped...), `a part of GET (GET /): a parameter lacks "name"`)
}

func TestADocumentPastTheFileLimitIsRefusedWhole(t *testing.T) {
	var paths strings.Builder
	for i := range maxFiles {
		fmt.Fprintf(&paths, `"/%d":{"$ref":"item-%[1]d"},`, i)
	}
	d, err := Open(Locator{URL: testBase, Fetch: func(u *url.URL) ([]byte, error) {
		if u.Path == testBase.Path {
			return []byte(`{"openapi":"3.0.0","paths":{` + paths.String() + `"/":{}}}`), nil
		}
		return []byte(`{"get":{}}`), nil
	}})
	testkit.Must(t, err)
	_, _, err = d.Operations(Serving{BaseURL: testBase})
	testkit.Fails(t, err, "more files than the limit of 5000")
}

// Whatever a document holds, it is refused, or it gives portable tools whose requests stay on their server.
func FuzzDocument(f *testing.F) {
	shop, err := os.ReadFile("../../testdata/openapi/shop.yaml")
	testkit.Must(f, err)
	f.Add(string(shop), `{"name":"a","id":1}`)
	f.Add(`{"swagger":"2.0","paths":{"/{a}":{"put":{"parameters":[{"name":"b","in":"formData","type":"file"}]}}}}`, `{"a":"x","b":"QQ=="}`)
	f.Add(`{"swagger":"2.0","paths":{"/{a}":{"put":{}}}}`, "{\"a\":\"\x92\"}")
	f.Add(`{"openapi":"3.1","s":{"oneOf":[{"$ref":"#/s"},{"allOf":[{"$ref":"#/s"}],"properties":{"$":{"items":{"$ref":"#/s"}}}}]},`+
		`"paths":{"/":{"put":{"requestBody":{"content":{"multipart/*":{"schema":{"$ref":"#/s"}}}}}}}}`, `{"body":{"field":[{}]}}`)
	f.Fuzz(func(t *testing.T, document, arguments string) {
		d, err := Open(served(document))
		if err != nil {
			return
		}
		loaded, _, _ := d.Operations(Serving{BaseURL: testBase, PinBaseURL: true})
		schemas, _ := InputSchemas(loaded)
		for i, schema := range schemas {
			testkit.Portable(t, schema)
			described(t, loaded[i], described(t, loaded[i], "").Folded)
			if !gjson.Valid(arguments) {
				continue
			}
			if req, err := loaded[i].Request(gjson.Parse(arguments), &files.Source{}); err == nil {
				testkit.Equal(t, weburl.OriginOf(req.URL), weburl.OriginOf(testBase))
				testkit.That(t, strings.HasPrefix(req.URL.Path, testBase.Path), req.URL.Path+" lies under the server's path")
			}
		}
	})
}

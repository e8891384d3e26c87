package apidoc

import (
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/yamlx"
)

const shop = `info: {title: Shop}
openapi: "3.0.3"
servers: [{url: ../v1}]
security: [{key: []}]
components:
  securitySchemes: {key: {type: http, scheme: bearer}}
paths:
  /teas:
    get:
      operationId: teas/list
      summary: List teas
      parameters: [{name: origin, in: query}]
      responses: {200: {content: {application/json: {schema: {items: {properties: {grade: {type: string}}}}}}}}
    post:
      operationId: addTea
      requestBody: {content: {application/json: {schema: {$ref: "tea.yaml"}}}}
`

func source(text string) format.Source {
	return format.Source{Data: []byte(text), URL: "https://shop.test/docs/api.yaml?key=1"}
}

func TestRecognition(t *testing.T) {
	for text, want := range map[string][2]bool{
		shop:                                    {false, true},
		strings.ReplaceAll(shop, "\n", "\r\n"):  {false, true},
		` {"paths":{},"swagger":"2.0"}`:         {true, false},
		`{"tool":{"openapi":"3.0.0"}}`:          {false, false},
		`{"swagger":"yes"}`:                     {false, false},
		"tool:\n  openapi: 3.0.0\nswagger: off": {false, false},
	} {
		testkit.Equal(t, [2]bool{JSON.Is(source(text)), YAML.Is(source(text))}, want)
	}
}

func TestSections(t *testing.T) {
	asJSON, err := yamlx.ToJSON(shop)
	testkit.Must(t, err)
	for name, want := range map[string][]string{
		"get /teas":                {"teaslist: GET /teas", "[{grade:string}]", "URL: https://shop.test/v1/teas\nIn the query: origin", "header Authorization after Bearer"},
		"teas/list":                {"teaslist: GET /teas", `"origin":`},
		"GET /teas response.grade": {"response.grade: string"},
		"addTea":                   {"Body, as application/json: the value of body", "such as tea.yaml, is not fetched"},
		"create a tea":             {"best 2 of 2 matches", "addTea: POST /teas\nteaslist:"},
		"coffee":                   {"None of the document's 2 operations", "Tags: teas (2)"},
	} {
		for _, text := range []string{shop, asJSON} {
			doc, err := section(source(text), format.Options{Section: name})
			testkit.Must(t, err)
			testkit.Has(t, doc.Text+strings.Join(doc.Notes, "\n"), want...)
		}
	}
	_, err = section(source(shop), format.Options{Section: "teaslist response.colour"})
	testkit.Fails(t, err, "its fields are grade")
}

func FuzzSection(f *testing.F) {
	f.Add(shop, "teaslist response.grade")
	f.Add(shop, "addTea arguments.0-")
	f.Add(shop, "who adds teas")
	f.Fuzz(func(t *testing.T, text, name string) {
		if doc, err := section(source(text), format.Options{Section: name}); err == nil && doc.Text == "" {
			t.Error("the section is empty")
		}
	})
}

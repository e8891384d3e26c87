package openapi

import (
	"fmt"
	"io"
	"mime"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// only returns the one operation of a document that has just this path item.
func only(t *testing.T, version, path, item string) *Operation {
	t.Helper()
	loaded, skipped := operations(t, served(fmt.Sprintf("{%s, paths: {%q: %s}}", version, path, item)))
	testkit.Equal(t, fmt.Sprint(skipped), "[]")
	return loaded[0]
}

const (
	v2 = "swagger: 2.0"
	v3 = "openapi: 3.2.0"
)

func withBody(t *testing.T, contentType, media string) *Operation {
	return only(t, v3, "/", fmt.Sprintf("{post: {requestBody: {required: true, content: {%q: %s}}}}", contentType, media))
}

func build(t *testing.T, op *Operation, arguments string) *Request {
	t.Helper()
	req, err := op.Request(gjson.Parse(arguments), &files.Source{})
	testkit.Must(t, err)
	return req
}

func bodyOf(t testkit.T, req *Request) string {
	t.Helper()
	data, err := io.ReadAll(req.Body.Open())
	testkit.Must(t, err)
	testkit.Equal(t, int64(len(data)), req.Body.Size)
	return string(data)
}

// sent returns what a parameter called c adds to a request.
func sent(t *testing.T, version, in, keywords, value string) string {
	path := "/"
	if in == inPath {
		path = "/{c}"
	}
	req := build(t, only(t, version, path, fmt.Sprintf("{get: {parameters: [{name: c, in: %s, %s}]}}", in, keywords)), `{"c":`+value+"}")
	return strings.TrimPrefix(req.URL.RequestURI(), "/v1/") + req.Header.Get("C") + req.Header.Get("Cookie")
}

func TestStyles(t *testing.T) {
	for _, c := range []struct{ in, style, scalar, array, object string }{
		{inPath, "style: simple", "a%20b", "x,y%2C", "R,1,G,2"},
		{inPath, "explode: true", "a%20b", "x,y%2C", "R=1,G=2"},
		{inPath, "style: label", ".a%20b", ".x,y%2C", ".R,1,G,2"},
		{inPath, "style: label, explode: true", ".a%20b", ".x.y%2C", ".R=1.G=2"},
		{inPath, "style: matrix", ";c=a%20b", ";c=x,y%2C", ";c=R,1,G,2"},
		{inPath, "style: matrix, explode: true", ";c=a%20b", ";c=x;c=y%2C", ";R=1;G=2"},
		{inQuery, "style: form", "?c=a%20b", "?c=x&c=y%2C", "?R=1&G=2"},
		{inQuery, "explode: false", "?c=a%20b", "?c=x,y%2C", "?c=R,1,G,2"},
		{inQuery, "allowReserved: true", "?c=a%20b", "?c=x&c=y,", "?R=1&G=2"},
		{inQuery, "style: spaceDelimited", "?c=a%20b", "?c=x%20y%2C", "?c=R%201%20G%202"},
		{inQuery, "style: pipeDelimited", "?c=a%20b", "?c=x%7Cy%2C", "?c=R%7C1%7CG%7C2"},
		{inQuery, "style: deepObject", "?c=a%20b", "?c%5B0%5D=x&c%5B1%5D=y%2C", "?c%5BR%5D=1&c%5BG%5D=2"},
		{inQuery, "content: {application/json: {}}", "?c=%22a%20b%22", "?c=%5B%22x%22%2C%22y%2C%22%5D", "?c=%7B%22R%22%3A1%2C%22G%22%3A2%7D"},
		{inHeader, "style: simple", "a b", "x,y,", "R,1,G,2"},
		{inHeader, "explode: true", "a b", "x,y,", "R=1,G=2"},
		{inCookie, "style: form", "c=a%20b", "c=x; c=y%2C", "R=1; G=2"},
		{inCookie, "explode: false", "c=a%20b", "c=x,y%2C", "c=R,1,G,2"},
	} {
		var got []string
		for _, value := range []string{`"a b"`, `["x","y,"]`, `{"R":1,"G":2}`} {
			got = append(got, sent(t, v3, c.in, c.style, value))
		}
		testkit.Equal(t, got, []string{c.scalar, c.array, c.object})
	}
	testkit.Equal(t, sent(t, v3, inQueryString, "content: {"+typeForm+": {}}", `{"a":[1,2]}`), "?a=1&a=2")
}

func TestCollectionFormats(t *testing.T) {
	for format, want := range map[string]string{"csv": "?c=1,2", "ssv": "?c=1%202", "tsv": "?c=1%092", "pipes": "?c=1%7C2", "multi": "?c=1&c=2"} {
		testkit.Equal(t, sent(t, v2, inQuery, "type: array, items: {type: integer}, collectionFormat: "+format, `"[1, \"2\"]"`), want)
	}
}

func TestAPathValueStaysInItsSegment(t *testing.T) {
	op := only(t, v3, "/a/{x}/z", "{get: {}}")
	testkit.Property(t, func(t *rapid.T) {
		value := rapid.StringOf(rapid.SampledFrom([]rune("./\\%2eE?#{}x é"))).Draw(t, "value")
		req, err := op.Request(gjson.Parse(fmt.Sprintf(`{"x":%q}`, value)), &files.Source{})
		if value == "" || value == "." || value == ".." {
			testkit.Fails(t, err, "x cannot be")
			return
		}
		testkit.Must(t, err)
		segments := strings.Split(req.URL.RequestURI(), "/")
		testkit.Equal(t, len(segments), 5)
		decoded, err := url.PathUnescape(segments[3])
		testkit.Must(t, err)
		testkit.Equal(t, decoded, value)
	})
}

func TestAPathValueMaySpanSegments(t *testing.T) {
	for _, op := range []*Operation{
		only(t, v3, "/a/{+x}", "{get: {}}"),
		only(t, v3, "/a/{x}", "{get: {parameters: [{name: x, in: path, x-multi-segment: true}]}}"),
	} {
		testkit.Equal(t, build(t, op, `{"x":"b c/%2e%2e/d?"}`).URL.RequestURI(), "/v1/a/b%20c/%252e%252e/d%3F")
		for _, climbing := range []string{"..", "b/../..", "/./", "/"} {
			_, err := op.Request(gjson.Parse(`{"x":"`+climbing+`"}`), &files.Source{})
			testkit.Fails(t, err, "would leave its path")
		}
	}
}

func TestAccept(t *testing.T) {
	for _, c := range []struct{ version, operation, want string }{
		{v3, "{}", typeJSON},
		{v3, "{responses: {200: {content: {text/csv: {}, application/vnd.a+json: {}}}, 404: {content: {text/html: {}}}}}", "application/vnd.a+json, text/csv;q=0.8"},
		{v3, `{responses: {default: {content: {"*/*": {}}}}}`, typeJSON + ", application/*;q=0.8, text/*;q=0.8, image/*;q=0.8, audio/*;q=0.8, video/*;q=0.8"},
		{v2, "{produces: [application/xml, application/json]}", typeJSON + ", application/xml;q=0.8"},
	} {
		testkit.Equal(t, build(t, only(t, c.version, "/", "{get: "+c.operation+"}"), "{}").Header.Get("Accept"), c.want)
	}
}

func TestAParentTakesTheFieldsOfItsHeirs(t *testing.T) {
	op := withSchemas(t, `
s0: {$ref: "#/definitions/Pet"}
definitions:
  Pet: {discriminator: {propertyName: kind}, properties: {kind: {type: string}}}
  Cat: {allOf: [{$ref: "#/definitions/Pet"}, {properties: {lives: {type: integer}}}]}
  Stray: {allOf: [{$ref: "#/definitions/Pet"}], description: It adds nothing.}`)
	testkit.Equal(t, bodyOf(t, build(t, op, `{"kind":"Cat","lives":"9"}`)), `{"kind":"Cat","lives":9}`)
	testkit.Equal(t, bodyOf(t, build(t, op, `{"kind":"Dog","tricks":2}`)), `{"tricks":2,"kind":"Dog"}`)
}

func TestValuesAreReadByTheirSchema(t *testing.T) {
	op := withBody(t, typeJSON, `{schema: {required: [n], properties: {
		n: {type: integer, maximum: 1}, text: {type: string, enum: [a]}, gone: {type: integer, nullable: true}, any: {},
		when: {anyOf: [{type: integer}, {type: string, enum: [now]}]},
		$in: {type: object, required: [x], properties: {"a[b]": {type: array, items: {type: boolean}}}},
		either: {oneOf: [{properties: {"@a": {type: string}}}, {properties: {"@b": {type: integer}}}]}}}}`)
	for arguments, want := range map[string]string{
		`{"n":"9007199254740993","text":7}`:       `{"n":9007199254740993,"text":"7"}`,
		`{"n":null,"gone":"null","text":""}`:      `{"n":null,"gone":null}`,
		`{"n":1,"when":"5","any":"{\"k\": 1}"}`:   `{"n":1,"any":"{\"k\": 1}","when":5}`,
		`{"n":1,"when":"now","any":"5"}`:          `{"n":1,"any":"5","when":"now"}`,
		`{"n":1,"in":"{\"a_b\":[\"true\"]}"}`:     `{"n":1,"$in":{"a[b]":[true]}}`,
		`{"n":1,"$in":{"a[b]":[],"more":{}}}`:     `{"n":1,"$in":{"a[b]":[],"more":{}}}`,
		`{"n":1,"either":{"b":"not an integer"}}`: `{"n":1,"either":{"@b":"not an integer"}}`,
	} {
		testkit.Equal(t, bodyOf(t, build(t, op, arguments)), want)
	}
	testkit.Equal(t, build(t, op, `{"n":1,"typo":2,"blank":null}`).Ignored, []string{"typo"})
	for arguments, want := range map[string]string{
		`{}`:                        "the required argument n is missing",
		`{"n":1.5}`:                 "n must be an integer, not 1.5",
		`{"n":1,"when":[]}`:         "when must be an integer or a string, not an array",
		`{"n":1,"in":{"a_b":[{}]}}`: "in.a_b[0] must be a boolean, not an object",
	} {
		_, err := op.Request(gjson.Parse(arguments), &files.Source{})
		testkit.Fails(t, err, want)
	}
}

func TestBodies(t *testing.T) {
	for _, c := range []struct{ contentType, media, arguments, want string }{
		{"application/vnd.a+json", "{schema: {title: Tag List, type: array}}", `{"tag_list":"[1]"}`, "application/vnd.a+json [1]"},
		{"*/*", "{schema: {properties: {a: {}}, additionalProperties: true}}", `{"b":null,"a":1}`, `application/json {"b":null,"a":1}`},
		{typeJSON, "{schema: {properties: {a: {}}}}", `{}`, "application/json {}"},
		{"application/xml", "{schema: {properties: {a: {}}}}", `{"body":"<a/>"}`, "application/xml <a/>"},
		{"image/*", "{}", `{"body":"AP8="}`, "application/octet-stream \x00\xff"},
		{
			typeForm, "{schema: {properties: {a: {}, m: {}, rows: {}, none: {}}}}",
			`{"a":["x y","&"],"m":{"k":{"z":1},"e":[]},"rows":[{"p":2}],"none":null}`,
			typeForm + " a=x%20y&a=%26&m%5Bk%5D%5Bz%5D=1&m%5Be%5D=&rows%5B0%5D%5Bp%5D=2&none=",
		},
		{
			typeForm, "{schema: {properties: {a: {}, j: {}}}, encoding: {a: {explode: false}, j: {contentType: application/json}}}",
			`{"a":[1,2],"j":{"k":1}}`, typeForm + " a=1,2&j=%7B%22k%22%3A1%7D",
		},
	} {
		req := build(t, withBody(t, c.contentType, c.media), c.arguments)
		testkit.Equal(t, req.Header.Get("Content-Type")+" "+bodyOf(t, req), c.want)
	}
	_, err := withBody(t, typeBinary, "{}").Request(gjson.Parse(`{"body":"not base64!"}`), &files.Source{})
	testkit.Fails(t, err, "body: base64 is not valid")
}

func TestMultipart(t *testing.T) {
	const file = "Content-Disposition: form-data; name=\"f\"; filename=\"f\"\r\nContent-Type: "
	for _, c := range []struct {
		op        *Operation
		arguments string
		parts     []string
	}{
		{
			withBody(t, typeMultipart, `{schema: {properties: {f: {type: array, items: {format: binary}}, meta: {type: object}}},
				encoding: {f: {contentType: "image/png, image/gif"}}}`),
			`{"f":["AP8=","QQ"],"meta":{"a":1}}`,
			[]string{file + "image/png\r\n\r\n\x00\xff", file + "image/png\r\n\r\nA", "Content-Disposition: form-data; name=\"meta\"\r\nContent-Type: application/json\r\n\r\n{\"a\":1}"},
		},
		{
			withBody(t, typeMultipart, "{schema: {properties: {o: {type: object}}}, encoding: {o: {style: deepObject}}}"),
			`{"o":{"a=b":"c %20"}}`,
			[]string{"Content-Disposition: form-data; name=\"o[a=b]\"\r\n\r\nc %20"},
		},
		{
			only(t, v2, "/", "{put: {parameters: [{name: f, in: formData, type: file}, {name: l, in: formData, type: array}]}}"),
			`{"f":"QQ==","l":[1,2]}`,
			[]string{file + "application/octet-stream\r\n\r\nA", "Content-Disposition: form-data; name=\"l\"\r\n\r\n1,2"},
		},
	} {
		req := build(t, c.op, c.arguments)
		_, parameters, err := mime.ParseMediaType(req.Header.Get("Content-Type"))
		testkit.Must(t, err)
		boundary := "--" + parameters["boundary"]
		testkit.Equal(t, bodyOf(t, req), boundary+"\r\n"+strings.Join(c.parts, "\r\n"+boundary+"\r\n")+"\r\n"+boundary+"--\r\n")
	}
}

func TestARequiredParameterWithADefaultMayBeLeftOut(t *testing.T) {
	op := only(t, v3, "/{user}", `{get: {parameters: [{name: user, in: path, schema: {type: string, default: me}},
		{name: api-version, in: query, required: true, schema: {type: string, default: 2024-01-01}},
		{name: tag, in: query, required: true, schema: {type: array, default: a}},
		{name: C, in: header, required: true, schema: {type: integer, default: "2"}},
		{name: optional, in: query, schema: {default: 1}}]}}`)
	for _, arguments := range []string{"{}", `{"user":null,"api-version":null,"C":"null"}`} {
		req := build(t, op, arguments)
		testkit.Equal(t, req.URL.RequestURI()+" "+req.Header.Get("C"), "/v1/me?api-version=2024-01-01&tag=a 2")
	}
	testkit.Has(t, build(t, op, `{"api-version":"7"}`).URL.RawQuery, "api-version=7&")
	emptied := build(t, op, `{"user":"u","api-version":"","tag":"t","C":1}`)
	testkit.Equal(t, emptied.URL.RawQuery, "api-version=&tag=t")
	testkit.Equal(t, emptied.Defaulted, nil)
	schemas, err := InputSchemas([]*Operation{op})
	testkit.Must(t, err)
	testkit.Lacks(t, schemas[0], "required")

	form := only(t, v2, "/", `{post: {parameters: [{name: grant, in: formData, required: true, type: string, default: password}]}}`)
	testkit.Equal(t, bodyOf(t, build(t, form, "{}")), "grant=password")

	for _, filler := range []string{`{default: ""}`, "{default: null}", "{type: integer, default: none}", "{type: array, default: []}"} {
		_, err := only(t, v3, "/", "{delete: {parameters: [{name: c, in: query, required: true, schema: "+filler+"}]}}").Request(gjson.Parse("{}"), nil)
		testkit.Fails(t, err, "c is missing")
	}
}

func TestABodyFromElsewhere(t *testing.T) {
	op := only(t, v3, "/{id}", `{put: {requestBody: {required: true, content: {application/merge-patch+json: {schema: {required: [a], properties: {a: {}}}}}}}}`)
	req, err := op.RequestWithoutBody(gjson.Parse(`{"id":7}`))
	testkit.Must(t, err)
	testkit.Equal(t, fmt.Sprint(req.URL.Path, " ", req.Header.Get("Content-Type"), " ", req.Body.Size), "/v1/7 application/merge-patch+json 0")
	_, err = op.RequestWithoutBody(gjson.Parse(`{"id":7,"a":1}`))
	testkit.Fails(t, err, "no part of the body")

	req, err = withBody(t, "*/*", "{}").RequestWithoutBody(gjson.Parse("{}"))
	testkit.Must(t, err)
	testkit.Equal(t, req.Header.Get("Content-Type"), "")
}

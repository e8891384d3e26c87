// Package apidoc reads a fetched OpenAPI document by operation: a section is
// the operation that it names, or else the best matches for its words.
package apidoc

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/plain"
	"github.com/fetchmcp/fetchmcp/internal/format/yaml"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
	"github.com/fetchmcp/fetchmcp/internal/openapi"
	"github.com/fetchmcp/fetchmcp/internal/search"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// The two ways to write a document. Apart from sections, each reads as any JSON or YAML does.
var (
	JSON = &format.Format{Name: "OpenAPI JSON", Textual: true, Is: isJSON, Section: section, Compact: plain.JSON.Compact, Values: plain.JSON.Values}
	YAML = &format.Format{Name: "OpenAPI YAML", Textual: true, Is: isYAML, Section: section, JSON: yaml.Format.JSON}
)

const maxMatches = 10

var (
	versionKeys = []string{"openapi", "swagger"}
	version     = lazy.Regexp(`^["']?[23](\.|["']?\s*$)`)
)

func isJSON(src format.Source) bool {
	hasVersion := func(key string) bool {
		// All JSON comes this way, and a search is much quicker than a parse.
		return bytes.Contains(src.Data, []byte(key+`"`)) && version.MatchString(gjson.GetBytes(src.Data, key).Raw)
	}
	return bytes.HasPrefix(bytes.TrimSpace(src.Data), []byte("{")) && slices.ContainsFunc(versionKeys, hasVersion) && plain.JSON.Is(src)
}

func isYAML(src format.Source) bool {
	if !yaml.Format.Is(src) {
		return false
	}
	for line := range bytes.Lines(src.Data) {
		key, value, _ := bytes.Cut(line, []byte(":"))
		if slices.Contains(versionKeys, string(bytes.Trim(key, `"'`))) {
			return version.Get().Match(bytes.TrimSpace(value))
		}
	}
	return false
}

func section(src format.Source, options format.Options) (*document.Document, error) {
	location, err := weburl.Parse(src.URL)
	if err != nil {
		return nil, err
	}
	api, err := openapi.Open(openapi.Locator{URL: location, Data: src.Data})
	if err != nil {
		return nil, fmt.Errorf("the OpenAPI document cannot be read: %w", err)
	}
	doc := &document.Document{}
	base, err := api.BaseURL()
	if err != nil {
		base = location.ResolveReference(&url.URL{Path: "/"})
		doc.Notes = append(doc.Notes, fmt.Sprintf("The server shown is only the document's own, because %v.", err))
	}
	operations, skipped, err := api.Operations(openapi.Serving{BaseURL: base})
	if err != nil {
		return nil, fmt.Errorf("the OpenAPI document cannot be read: %w", err)
	}
	name := strings.TrimSpace(options.Section)
	if op, part := named(operations, name); op != nil {
		err = describe(doc, op, part)
	} else {
		list(doc, operations, name)
		if len(skipped) > 0 {
			doc.Notes = append(doc.Notes, fmt.Sprintf("Skipped %d broken part(s), the first being %v.", len(skipped), skipped[0]))
		}
	}
	if missed := api.Unfetched(); missed != "" {
		doc.Notes = append(doc.Notes, fmt.Sprintf("What the document keeps in other files, such as %s, is not fetched and so is missing here.", missed))
	}
	return doc, err
}

// named returns the operation that name is, and the part of it that may follow after a space.
func named(operations []*openapi.Operation, name string) (_ *openapi.Operation, part string) {
	find := func(name string) int {
		return slices.IndexFunc(operations, func(op *openapi.Operation) bool { return op.IsCalled(name) })
	}
	at := find(name)
	if space := strings.LastIndex(name, " "); at < 0 && space > 0 && openapi.IsPart(name[space+1:]) {
		at, part = find(name[:space]), name[space+1:]
	}
	if at < 0 {
		return nil, ""
	}
	return operations[at], part
}

func describe(doc *document.Document, op *openapi.Operation, part string) error {
	d, err := op.Describe(part)
	doc.Text = fmt.Sprintf("%s: %s %s\n\n%s", op.Name, op.Method, op.Path, d.Text)
	if part == "" {
		doc.Text += "\n\n" + op.Usage()
	}
	if d.Folded != "" {
		doc.Notes = append(doc.Notes, fmt.Sprintf("What is folded or cut short is a section too, such as %q.", op.Name+" "+d.Folded))
	}
	return fault.Argument.Assume(err)
}

func list(doc *document.Document, operations []*openapi.Operation, words string) {
	hits := search.Search(words, search.NewIndex("", operations))
	if len(hits) == 0 {
		doc.Text = "Tags: " + search.Tags(operations, 2000)
		doc.Notes = append(doc.Notes, fmt.Sprintf("None of the document's %d operations matches %q. Try other words.", len(operations), words))
		return
	}
	var lines []string
	for _, hit := range hits[:min(len(hits), maxMatches)] {
		lines = append(lines, search.Line(hit.Operation.Name, hit.Operation))
	}
	doc.Text = strings.Join(lines, "\n")
	doc.Notes = append(doc.Notes, fmt.Sprintf("No operation is called %q. These are the best %d of %d matches: give one's name as section.", words, len(lines), len(hits)))
}

package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/graphql"
)

// These bound the work of judging one request.
const (
	maxBatch      = 500
	maxRootFields = 1000
)

// A rootField is one field that a GraphQL request would run.
type rootField struct{ kind, name string }

func (f rootField) String() string { return f.kind + " " + f.name }

// isMeta reports whether f tells of the schema, and not of the data.
func (f rootField) isMeta() bool { return strings.HasPrefix(f.name, "__") }

// The parameters of a GraphQL request. In a multipart upload, operationsKey holds the others as JSON.
const (
	documentKey   = "query"
	operationKey  = "operationName"
	variablesKey  = "variables"
	extensionsKey = "extensions"
	operationsKey = "operations"
)

var (
	graphQLKeys = []string{documentKey, operationKey, variablesKey, extensionsKey, operationsKey}
	// otherSources are the plain names under which some servers take a stored
	// query, or another document or operation than the usual keys give.
	otherSources = strings.Fields("id docid documentid queryid operationid hash queryhash sha256hash persistedquery " +
		"document mutation operation json")
)

// An envelope holds the GraphQL parameters of one operation, by their keys.
type envelope map[string]string

// envelopes gather the parameters of a URL or a body. The first fault stays.
type envelopes struct {
	// byItem is keyed as [parameter.item] counts.
	byItem map[int]envelope
	fault  error
}

func (e *envelopes) add(p parameter) {
	if p.item > maxBatch && e.fault == nil {
		e.fault = fmt.Errorf("it is a batch of more than %d operations", maxBatch)
	}
	if e.fault != nil {
		return
	}
	if e.byItem == nil {
		e.byItem = map[int]envelope{}
	}
	if e.byItem[p.item] == nil {
		e.byItem[p.item] = envelope{}
	}
	add := func(member parameter) { e.fault = cmp.Or(e.fault, e.byItem[p.item].add(member)) }
	if p.item == 0 {
		add(p)
	} else {
		_ = readJSON(strings.NewReader(p.value), add) // it has been decoded once
	}
}

func (e envelope) add(p parameter) error {
	parts := nameParts(p.name)
	if len(parts) == 0 {
		return nil
	}
	known := slices.IndexFunc(graphQLKeys, func(key string) bool { return plainName(key) == parts[0] })
	_, isRepeated := e[p.name]
	switch {
	case slices.Contains(otherSources, parts[0]) && p.value != "", p.name == extensionsKey && namesOtherSource(p.value):
		return fmt.Errorf("its parameter %s may name a stored query; send the document itself, as %s", parts[0], documentKey)
	case known < 0:
		return nil
	case p.name != graphQLKeys[known]:
		return fmt.Errorf("servers differ on what its key %s means; write %s", p.name, graphQLKeys[known])
	case isRepeated:
		return fmt.Errorf("its key %s is given twice", p.name)
	}
	e[p.name] = p.value
	return nil
}

func namesOtherSource(extensions string) (names bool) {
	err := readJSON(strings.NewReader(extensions), func(p parameter) {
		names = names || slices.Contains(otherSources, plainName(p.name))
	})
	return names || err != nil
}

// isEmpty reports whether nothing that e has seen speaks of GraphQL.
func (e *envelopes) isEmpty() bool {
	for _, found := range e.byItem {
		if len(found) > 0 {
			return false
		}
	}
	return e.fault == nil
}

// errNoDocument is a fault only at the endpoint itself: below it, a server may have other things.
var errNoDocument = errors.New("it has no document; send one as " + documentKey)

// rootFields returns what r would run if a GraphQL server got it, in order. A bare
// read runs nothing. An error is a clause that says why r cannot be judged.
func (r Request) rootFields() ([]rootField, error) {
	if r.IsOutline {
		return []rootField{{graphql.Query, "__typename"}}, nil
	}
	var inURL envelopes
	r.queryParameters(inURL.add)
	inBody := r.graphQLBody()
	if err := cmp.Or(inURL.fault, inBody.fault); err != nil {
		return nil, err
	}
	if inURL.isEmpty() && inBody.isEmpty() {
		if r.Body == nil && r.URL.RawQuery == "" && r.Method != http.MethodPost {
			return nil, nil
		}
		return nil, errNoDocument
	}
	if len(inBody.byItem) == 0 {
		inBody.byItem = map[int]envelope{0: nil}
	}
	var fields []rootField
	for _, item := range slices.Sorted(maps.Keys(inBody.byItem)) {
		run, err := fieldsOf(inBody.byItem[item], inURL.byItem[0])
		if err != nil {
			return nil, err
		}
		fields = append(fields, run...)
	}
	slices.SortFunc(fields, func(a, b rootField) int { return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name)) })
	if fields = slices.Compact(fields); len(fields) > maxRootFields {
		return nil, fmt.Errorf("it has more than %d different root fields", maxRootFields)
	}
	return fields, nil
}

// graphQLBody reads r's body in every form that GraphQL servers take.
func (r Request) graphQLBody() *envelopes {
	found := &envelopes{}
	if r.Body == nil {
		return found
	}
	err := r.bodyParameters(found.add)
	contentType := r.contentType()
	switch {
	case strings.Contains(contentType, "json"), strings.Contains(contentType, "multipart/"):
	case strings.Contains(contentType, "graphql"):
		document, readErr := io.ReadAll(io.LimitReader(r.Body(), graphql.MaxDocument+1))
		found.add(parameter{name: documentKey, value: string(document)})
		err = cmp.Or(err, readErr)
	case readJSON(r.Body(), func(parameter) {}) == nil:
	case !strings.Contains(contentType, "urlencoded") || r.mayBeJSON():
		// Whatever else the request holds, a lenient server may find a document here.
		if !found.isEmpty() || r.URL.RawQuery != "" {
			err = cmp.Or(err, errors.New("its body is not JSON, and its Content-Type does not say what it is"))
		}
	}
	if operations, ok := found.byItem[0][operationsKey]; ok && found.fault == nil {
		if len(found.byItem[0]) > 1 || len(found.byItem) > 1 {
			return &envelopes{fault: fmt.Errorf("it has other GraphQL keys beside %s", operationsKey)}
		}
		found = &envelopes{}
		err = cmp.Or(err, readJSON(strings.NewReader(operations), found.add))
	}
	found.fault = cmp.Or(found.fault, err)
	return found
}

// mayBeJSON reports whether r's body begins as an object or an array does.
func (r Request) mayBeJSON() bool {
	start, _ := io.ReadAll(io.LimitReader(r.Body(), graphql.MaxDocument)) // reading the fields has met any error
	return strings.IndexAny(strings.TrimLeft(string(start), " \t\r\n\ufeff"), "{[") == 0
}

// fieldsOf returns what one operation runs. Servers differ on whether the URL's
// parameters count beside the body's, so the fields of both readings are returned.
func fieldsOf(inBody, inURL envelope) ([]rootField, error) {
	own, other := inBody, inURL
	if _, ok := own[documentKey]; !ok {
		own, other = inURL, inBody
	}
	document, hasDocument := own[documentKey]
	_, hasSecond := other[documentKey]
	switch {
	case !hasDocument:
		return nil, errors.New("an operation has no document; send one as " + documentKey)
	case hasSecond, inURL[operationsKey] != "", inBody[operationsKey] != "":
		return nil, fmt.Errorf("its key %s is given twice", documentKey)
	}
	var fields []rootField
	for _, operation := range slices.Compact([]string{own[operationKey], cmp.Or(other[operationKey], own[operationKey])}) {
		kind, names, err := graphql.RootFields(document, operation)
		if err != nil {
			return nil, err
		}
		if kind == graphql.Subscription {
			return nil, errors.New("it is a subscription, which needs a connection that stays open")
		}
		for _, name := range names {
			fields = append(fields, rootField{kind, name})
		}
	}
	return fields, nil
}

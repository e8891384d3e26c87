package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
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
func (f rootField) isMeta() bool {
	return f.name == "__schema" || f.name == "__type" || f.name == "__typename"
}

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
	// single has those that stand in no batch.
	single envelope
	batch  []envelope
	fault  error
}

func newEnvelopes() *envelopes { return &envelopes{single: envelope{}} }

func (e *envelopes) add(p parameter) {
	switch {
	case e.fault != nil:
	case !p.isItem:
		e.fault = e.single.add(p)
	case len(e.batch) == maxBatch:
		e.fault = fmt.Errorf("it is a batch of more than %d operations", maxBatch)
	default:
		item := envelope{}
		e.batch = append(e.batch, item)
		add := func(member parameter) { e.fault = cmp.Or(e.fault, item.add(member)) }
		_ = readJSON(strings.NewReader(p.value), add) // it has been decoded once
	}
}

// isEmpty reports whether nothing that e has seen speaks of GraphQL.
func (e *envelopes) isEmpty() bool {
	return len(e.single) == 0 && !slices.ContainsFunc(e.batch, func(item envelope) bool { return len(item) > 0 })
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

// errNoDocument is a fault only at the endpoint itself: below it, a server may have other things.
var errNoDocument = errors.New("it has no document; send one as " + documentKey)

// rootFields returns what r would run if a GraphQL server got it, in order. A bare
// read runs nothing. An error is a clause that says why r cannot be judged.
func (r Request) rootFields() ([]rootField, error) {
	if r.IsOutline {
		return []rootField{{graphql.Query, "__typename"}}, nil
	}
	inURL, inBody := newEnvelopes(), r.graphQLBody()
	r.queryParameters(inURL.add)
	if err := cmp.Or(inURL.fault, inBody.fault); err != nil {
		return nil, err
	}
	if inURL.isEmpty() && inBody.isEmpty() {
		if r.Body == nil && r.URL.RawQuery == "" && r.Method != http.MethodPost {
			return nil, nil
		}
		return nil, errNoDocument
	}
	operations := inBody.batch
	if len(inBody.single) > 0 || len(operations) == 0 {
		operations = append(operations, inBody.single)
	}
	var fields []rootField
	for _, operation := range operations {
		run, err := fieldsOf(operation, inURL.single)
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
	found := newEnvelopes()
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
	if operations, ok := found.single[operationsKey]; ok && found.fault == nil {
		if len(found.single) > 1 || len(found.batch) > 0 {
			return &envelopes{fault: fmt.Errorf("it has other GraphQL keys beside %s", operationsKey)}
		}
		found = newEnvelopes()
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

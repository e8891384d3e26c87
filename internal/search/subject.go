package search

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/graphql"
	"github.com/fetchmcp/fetchmcp/internal/openapi"
)

// A Target is what a query can find: an operation, or else a field of a GraphQL schema.
type Target struct {
	Operation *openapi.Operation
	Field     *graphql.Field
}

// isCalled reports whether text is just t's name.
func (t Target) isCalled(text string) bool {
	if t.Operation != nil {
		return t.Operation.IsCalled(text)
	}
	if text == t.Field.Own {
		return t.Field.Kind != "" // many types have a field of one name
	}
	return strings.HasSuffix("."+text, "."+t.Field.Name())
}

// A subject is a target in the terms of HTTP, in which the rules of ranking are written.
type subject struct {
	Target
	id, method, path string
	// summary is its summary or its name, and title the sentence that stands for it.
	summary, title string
	description    string
	tags           []string
	isDeprecated   bool
	// steps counts the fields that must be selected before it.
	steps int
	// vocabulary is asked for once, and not kept.
	vocabulary func() openapi.Vocabulary
}

// NewIndex indexes the operations of an API. A query that has a word of the API's name prefers them.
func NewIndex(name string, operations []*openapi.Operation) *Index {
	subjects := make([]subject, len(operations))
	for i, op := range operations {
		title := firstSentence(op.Headline())
		if op.Summary == "" && op.Description == "" {
			title = op.ID + " " + routeOf(op.Path).resource()
		}
		subjects[i] = subject{
			Target: Target{Operation: op}, id: op.ID, method: op.Method, path: op.Path,
			summary: cmp.Or(op.Summary, op.ID), title: title, description: op.Description,
			tags: op.Tags, isDeprecated: op.Deprecated, vocabulary: op.Vocabulary,
		}
	}
	return newIndex(name, subjects)
}

// NewFieldIndex is [NewIndex] for the fields of a GraphQL API. A query is taken
// as a GET, a mutation as a POST, and a deeper field as a GET below its type.
func NewFieldIndex(name string, fields []graphql.Field) *Index {
	const maxTitle = 120
	subjects := make([]subject, len(fields))
	for i := range fields {
		f := &fields[i]
		s := subject{
			Target: Target{Field: f}, id: f.Own, method: http.MethodGet, path: "/" + f.Own, summary: f.Own,
			title: cmp.Or(firstSentence(content.Cut(f.Description, maxTitle)), f.Own), description: f.Description,
			isDeprecated: f.IsDeprecated, steps: f.Steps,
			vocabulary: func() openapi.Vocabulary {
				return openapi.Vocabulary{Arguments: f.Arguments, Result: []string{f.Result}, Background: f.Parts}
			},
		}
		switch f.Kind {
		case graphql.Mutation:
			s.method = http.MethodPost
		case "":
			s.path = "/" + f.Owner + s.path
		}
		subjects[i] = s
	}
	return newIndex(name, subjects)
}

func firstSentence(text string) string {
	sentence, _, _ := strings.Cut(text, ". ")
	return sentence
}

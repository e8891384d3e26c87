package search

import (
	"net/url"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/graphql"
	"github.com/fetchmcp/fetchmcp/internal/openapi"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func indexOf(t testing.TB, name string, source openapi.Locator) *Index {
	t.Helper()
	document, err := openapi.Open(source)
	testkit.Must(t, err)
	operations, _, err := document.Operations(openapi.Serving{BaseURL: &url.URL{Scheme: "https", Host: "api.test"}, PinBaseURL: true})
	testkit.Must(t, err)
	return NewIndex(name, operations)
}

func withPaths(t testing.TB, name, paths string) *Index {
	return indexOf(t, name, openapi.Locator{Path: name, Data: []byte("openapi: 3.0.0\npaths:" + paths)})
}

func withSchema(t testing.TB, sdl string) *Index {
	t.Helper()
	schema, err := graphql.ReadSchema([]byte(sdl))
	testkit.Must(t, err)
	return NewFieldIndex("", graphql.NewGuide("api", schema, func(_, _ string) error { return nil }).Fields())
}

func first(hits []Hit) string {
	if len(hits) == 0 {
		return "nothing"
	}
	if hits[0].Field != nil {
		return hits[0].Field.Name()
	}
	return hits[0].Operation.Method + " " + hits[0].Operation.Path
}

const library = `
  /v1/shelves/{s}/books/{b}/notes/{n}: {patch: {summary: Update a book note}}
  /v1/shelves/{s}/books/{b}/lend: {post: {}}
  /v1/shelves/{s}/books/{b}:
    get: {}
    delete: {}
    patch: {summary: Update a book, parameters: [{name: state, in: query, schema: {enum: [archived]}}]}
  /v1/shelves/{s}/books: {get: {}, post: {operationId: shelve}}
  /v1/readingrooms: {get: {}}
  /v1/fines.list: {post: {operationId: listFines}}
  /v1/fines.delete: {post: {operationId: deleteFine}}
  /v1/people: {get: {responses: {200: {content: {application/json: {schema: {items: {$ref: "#/Borrower"}}}}}}}}
Borrower: {}`

func TestRanking(t *testing.T) {
	index := withPaths(t, "", library)
	for query, want := range map[string]string{
		"show books":              "GET /v1/shelves/{s}/books",
		"show a book":             "GET /v1/shelves/{s}/books/{b}",
		"make a new book":         "POST /v1/shelves/{s}/books",
		"remove a book":           "DELETE /v1/shelves/{s}/books/{b}",
		"edit a book":             "PATCH /v1/shelves/{s}/books/{b}",
		"archive a book":          "PATCH /v1/shelves/{s}/books/{b}",
		"editing notes":           "PATCH /v1/shelves/{s}/books/{b}/notes/{n}",
		"lend a book to someone":  "POST /v1/shelves/{s}/books/{b}/lend",
		"which reading rooms?":    "GET /v1/readingrooms",
		"show the fines":          "POST /v1/fines.list",
		"list borrowers":          "GET /v1/people",
		"shelve":                  "POST /v1/shelves/{s}/books",
		"post /v1/fines.delete":   "POST /v1/fines.delete",
		"list the weather":        "nothing",
		"":                        "nothing",
		strings.Repeat("é ", 1e5): "nothing",
	} {
		if got := first(Search(query, index)); got != want {
			t.Errorf("%.40q finds %s, want %s", query, got, want)
		}
	}
}

func TestRankingOfFields(t *testing.T) {
	index := withSchema(t, `
		type Query { books(after: String): BookConnection  book(id: ID!): Book  borrower(card: ID!): Borrower }
		type Mutation { addBook(title: String!): Book  removeBook(id: ID!): Boolean  "Hands a book out." lend(id: ID!): Loan }
		type BookConnection { nodes: [Book] }
		type Book { title: String }
		type Borrower { books: [Book]  loans: [Loan] }
		type Loan { "When it must be back." dueDate: String }`)
	for query, want := range map[string]string{
		"list books":         "query.books",
		"show a book":        "query.book",
		"delete a book":      "mutation.removeBook",
		"create a book":      "mutation.addBook",
		"hand out a book":    "mutation.lend",
		"due date of a loan": "Loan.dueDate",
		"books":              "query.books",
		"api.Borrower.books": "Borrower.books",
		"nodes":              "nothing",
	} {
		if got := first(Search(query, index)); got != want {
			t.Errorf("%q finds %s, want %s", query, got, want)
		}
	}
}

func TestAQueryMayNameItsAPI(t *testing.T) {
	north, south := withPaths(t, "north", library), withPaths(t, "south", library)
	testkit.Equal(t, Search("list books", north, south)[0].Index, 0)
	testkit.Equal(t, Search("list books in south", north, south)[0].Index, 1)
}

func TestWords(t *testing.T) {
	testkit.Equal(t, split("listDNSRecords of VLANs, v1Repos"), strings.Fields("list dns records of vlans v1 repositorys"))
	testkit.Equal(t, stems("closes closing the starred repos, a repository"), strings.Fields("clos star repository"))
}

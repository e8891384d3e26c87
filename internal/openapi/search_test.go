package openapi

import (
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestSearch(t *testing.T) {
	loaded, _ := operations(t, served(`
openapi: 3.0.0
paths:
  /repos/{repo}/issues/comments/{id}: {patch: {operationId: updateComment, summary: Update an issue comment}}
  /repos/{repo}/issues: {get: {operationId: listIssues, summary: List repository issues}, post: {operationId: createIssue}}
  /repos/{repo}/issues/{n}:
    patch: {operationId: updateIssue, summary: Update an issue, parameters: [{name: state, in: query, schema: {enum: [closed]}}]}
  /repos/{repo}/tags: {get: {operationId: repos/tags, summary: List repository tags}}
  /user/starred: {get: {operationId: stars, summary: List starred repositories}}`))
	index := NewIndex(loaded)
	for query, want := range map[string]string{
		"close an issue":          "updateIssue",
		"editing comments":        "updateComment",
		"file a new issue":        "createIssue",
		"show the tags of a repo": "repostags",
		"which repos did I star?": "stars",
		"repos/tags":              "repostags",
	} {
		testkit.Equal(t, names(index.Search(query)[:1]), want)
	}
	testkit.Equal(t, len(index.Search("the weather")), 0)
}

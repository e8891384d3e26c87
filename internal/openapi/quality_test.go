//go:build corpus

package openapi

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

var document = flag.String("document", "", "the path of GitHub's OpenAPI document")

func TestSearchQuality(t *testing.T) {
	const shown, wantedShare = 5, 0.85
	loaded, _ := operations(t, Source{Path: *document})
	index := NewIndex(loaded)
	labelled, err := os.ReadFile("../../testdata/openapi/github-queries.tsv")
	testkit.Must(t, err)
	for _, set := range strings.Split(string(labelled), "# ")[1:] { // each comment opens a set
		title, lines, _ := strings.Cut(set, "\n")
		queries, found := 0, 0
		for line := range strings.Lines(lines) {
			query, answers, _ := strings.Cut(line, "\t")
			isAnswer := func(op *Operation) bool { return slices.Contains(strings.Fields(answers), op.ID) }
			if !slices.ContainsFunc(loaded, isAnswer) {
				t.Errorf("the document has no operation %s", answers)
			}
			ranked := index.Search(query)
			queries++
			if ranked = ranked[:min(shown, len(ranked))]; slices.ContainsFunc(ranked, isAnswer) {
				found++
			} else {
				t.Logf("missed %q: %s", query, names(ranked))
			}
		}
		t.Logf("%d of %d have their operation in the first %d. %s", found, queries, shown, title)
		if float64(found) < wantedShare*float64(queries) {
			t.Fail()
		}
	}
}

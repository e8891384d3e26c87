//go:build corpus

package search

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/openapi"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

var documents = flag.String("documents", "", "the folder of the documents that the queries name")

// A labelled is a query with the operations that answer it.
type labelled struct {
	set, document, query string
	answers              []string
}

func (l labelled) isAnswer(t Target) bool { return slices.ContainsFunc(l.answers, t.isCalled) }

func readQueries(t testing.TB, name string) (queries []labelled, indexes map[string]*Index) {
	table, err := os.ReadFile("../../testdata/openapi/" + name)
	testkit.Must(t, err)
	indexes = map[string]*Index{}
	for line := range strings.Lines(string(table)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells := strings.Split(strings.TrimSpace(line), "\t")
		l := labelled{cells[0], cells[1], cells[2], strings.Split(cells[3], "|")}
		if indexes[l.document] == nil {
			indexes[l.document] = indexFile(t, filepath.Join(*documents, l.document))
		}
		if !slices.ContainsFunc(indexes[l.document].entries, func(e entry) bool { return l.isAnswer(e.Target) }) {
			t.Errorf("%s has none of %q", l.document, l.answers)
		}
		queries = append(queries, l)
	}
	return queries, indexes
}

func indexFile(t testing.TB, path string) *Index {
	if filepath.Ext(path) != ".graphql" {
		return indexOf(t, "", openapi.Locator{Path: path})
	}
	sdl, err := os.ReadFile(path)
	testkit.Must(t, err)
	return withSchema(t, string(sdl))
}

// A floor is the least share of a set's queries whose answer must come first, and among the first five.
type floor struct{ first, shown float64 }

func measure(t *testing.T, name string, floors map[string]floor) {
	const shown = 5
	type tally struct{ all, first, shown float64 }
	queries, indexes := readQueries(t, name)
	tallies := map[string]tally{}
	for _, l := range queries {
		hits := Search(l.query, indexes[l.document])
		at := slices.IndexFunc(hits, func(h Hit) bool { return l.isAnswer(h.Target) })
		sum := tallies[l.set]
		sum.all++
		if at == 0 {
			sum.first++
		}
		if at >= 0 && at < shown {
			sum.shown++
		}
		if mayTune := l.set == "tuning" || l.set == "github"; mayTune && at != 0 {
			t.Logf("%s: %q finds %s, and its answer at %d", l.document, l.query, first(hits), at+1)
		}
		tallies[l.set] = sum
	}
	for set, sum := range tallies {
		t.Logf("%s: of %.0f queries, %.3f first and %.3f in the first %d", set, sum.all, sum.first/sum.all, sum.shown/sum.all, shown)
		if sum.first/sum.all < floors[set].first || sum.shown/sum.all < floors[set].shown {
			t.Errorf("%s is below %v", set, floors[set])
		}
	}
}

func TestSearchQuality(t *testing.T) {
	measure(t, "queries.tsv", map[string]floor{"tuning": {0.75, 0.95}, "github": {0.75, 0.95}, "held-out": {0.75, 0.95}, "blind": {0.6, 0.8}})
}

func TestSearchQualityOfGraphQL(t *testing.T) {
	measure(t, "github-graphql.tsv", map[string]floor{"tuning": {0.5, 0.75}, "held-out": {0.4, 0.7}})
}

func BenchmarkSearchOfTenLargeAPIs(b *testing.B) {
	queries, indexes := readQueries(b, "queries.tsv")
	largest := slices.SortedFunc(maps.Values(indexes), func(a, b *Index) int { return len(b.entries) - len(a.entries) })[:10]
	for i := 0; b.Loop(); i++ {
		Search(queries[i%len(queries)].query, largest...)
	}
}

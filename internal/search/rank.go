package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// What each sign of the right operation is worth, where having all the query's words is worth 1.
const (
	forAction = 0.55 // the method fits the verb
	forTitle  = 0.15 // the query accounts for the title: "Update an issue" before "Update an issue comment"
	forPath   = 0.08 // and for the path
	forVerb   = 0.08 // the path ends in the verb, as in /stop
	forObject = 0.05 // the title or the path ends in what the query acts on
	forNumber = 0.03 // a plural meets a collection, or a singular one thing

	forProminence = 0.01
	// Each of these counts against an operation.
	forStrayWord   = 0.03 // by its rarity, a word of the path that was not asked for
	forValue       = 0.03 // a value that the path needs
	forDeprecated  = 0.04
	forStep        = 0.1 // a GraphQL field that must be selected before it
	forBetterField = 0.1 // each deep field that ranks above a deep field
)

// A Hit is an operation that a query found.
type Hit struct {
	// Index is the position of its index among those that were searched.
	Index int
	Target
	score float64
}

// Search returns the operations that share a word with text, best first.
func Search(text string, indexes ...*Index) []Hit {
	q, text := parse(text), strings.TrimSpace(text)
	weights := q.weigh(indexes)
	var hits []Hit
	for at, index := range indexes {
		m := index.match(q, weights)
		for i := range index.entries {
			switch e := &index.entries[i]; {
			case e.isCalled(text):
				hits = append(hits, Hit{at, e.Target, math.Inf(1)})
			case m.isFound[i]:
				// Signs count for more where more of the words are there.
				score := m.coverage[i] + m.signs(q, e)*(0.2+1.4*m.coverage[i])
				hits = append(hits, Hit{at, e.Target, score - forStep*float64(e.steps)})
			}
		}
	}
	sortHits(hits)
	if thinDeepFields(hits) {
		sortHits(hits)
	}
	return hits
}

func sortHits(hits []Hit) {
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.score, a.score) })
}

// thinDeepFields lowers each deep field by the number of better ones, and reports whether there are any.
// A schema has twenty of them for each root field, and they would crowd those out.
func thinDeepFields(sorted []Hit) bool {
	better := 0
	for i, hit := range sorted {
		if hit.Field != nil && hit.Field.Kind == "" {
			sorted[i].score -= forBetterField * float64(better)
			better++
		}
	}
	return better > 0
}

// signs says how well an operation suits the query, apart from having its words.
func (m match) signs(q query, e *entry) float64 {
	sum := forAction*max(q.action.fit(e.action), q.action.fit(e.methodAction)) +
		forTitle*max(e.title.share(m.asked), e.name.share(m.asked)) +
		forPath*e.path.share(m.asked) +
		forVerb*e.resource.share(m.verb) +
		forObject*max(m.object[e.object], e.resource.share(m.object)) +
		forNumber*q.number*e.number +
		forProminence*e.prominence -
		forStrayWord*e.path.rest(m.asked) -
		forValue*float64(e.values)
	if e.isDeprecated {
		sum -= forDeprecated
	}
	return sum
}

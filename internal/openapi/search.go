package openapi

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

// How much a word counts in each part of an operation.
const (
	weightSummary     = 3.0
	weightName        = 2.0
	weightPath        = 1.0
	weightTag         = 1.0
	weightMethod      = 1.0
	weightDescription = 0.5
	weightArgument    = 0.4

	// relatedWord is what a synonym or a longer form is worth beside the word that was typed.
	relatedWord = 0.7
	// verbRarity replaces the rarity of verbs such as "set" and "add". Which of
	// them a document uses is chance, and says little.
	verbRarity = 1.8
	// minPrefix is the length from which a word also finds longer ones: "react" finds "reaction".
	minPrefix = 5
	// saturation is BM25's k1: how soon more of the same word stops counting.
	saturation = 1.5
	// maxIndexedDescription leaves out the boilerplate that ends long descriptions.
	maxIndexedDescription = 400
)

// An Index ranks operations for a query in plain words. It is safe for concurrent use.
type Index struct {
	entries []entry
	rarity  map[string]float64
}

type entry struct {
	op      *Operation
	weights map[string]float64
	// title holds the words that say what the operation is.
	title []string
}

// NewIndex indexes operations.
func NewIndex(operations []*Operation) *Index {
	index := &Index{rarity: map[string]float64{}}
	for _, op := range operations {
		e := newEntry(op)
		index.entries = append(index.entries, e)
		for word := range e.weights {
			index.rarity[word]++
		}
	}
	for word, count := range index.rarity {
		index.rarity[word] = math.Log(1 + float64(len(operations))/count)
	}
	for _, verb := range words(plainVerbs) {
		index.rarity[verb] = min(index.rarity[verb], verbRarity)
	}
	return index
}

var methodVerbs = map[string]string{"GET": "get list", "POST": "create", "PUT": "update set", "PATCH": "update", "DELETE": "delete"}

func newEntry(op *Operation) entry {
	name := cmp.Or(op.ID, op.Name)
	e := entry{op: op, weights: map[string]float64{}, title: words(cmp.Or(op.Summary, name))}
	var arguments strings.Builder
	for _, a := range op.arguments {
		arguments.WriteString(a.name + " " + strings.Join(a.schema.enum, " ") + " ")
	}
	for _, part := range []struct {
		text   string
		weight float64
	}{
		{op.Summary, weightSummary},
		{name, weightName},
		{op.Path, weightPath},
		{strings.Join(op.Tags, " "), weightTag},
		{methodVerbs[op.Method], weightMethod},
		{content.Cut(op.Description, maxIndexedDescription), weightDescription},
		{arguments.String(), weightArgument},
	} {
		for _, word := range words(part.text) {
			e.weights[word] += part.weight
		}
	}
	return e
}

// Search returns the operations that share a word with query, best first.
func (index *Index) Search(query string) []*Operation {
	type hit struct {
		op    *Operation
		score float64
	}
	var hits []hit
	terms := index.terms(query)
	for _, e := range index.entries {
		score := index.score(e, terms)
		if exact := strings.TrimSpace(query); exact == e.op.Name || exact == e.op.ID {
			score = math.Inf(1)
		}
		if score > 0 {
			hits = append(hits, hit{e.op, score})
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	ranked := make([]*Operation, len(hits))
	for i, h := range hits {
		ranked[i] = h.op
	}
	return ranked
}

// A term is one word of a query, with the words that a document might use for it.
type term struct {
	word    string
	related []string
}

func (index *Index) terms(query string) []term {
	var terms []term
	for _, word := range words(query) {
		t := term{word: word, related: synonymsOf(word)}
		if len(word) >= minPrefix {
			for known := range index.rarity {
				if known != word && strings.HasPrefix(known, word) {
					t.related = append(t.related, known)
				}
			}
			slices.Sort(t.related)
		}
		terms = append(terms, t)
	}
	return terms
}

// score adds up how well each term is found, and then favours an operation
// whose title the query accounts for: "Update an issue" over "Update an issue comment".
func (index *Index) score(e entry, terms []term) float64 {
	found := map[string]float64{} // by the operation's word, which counts once
	for _, t := range terms {
		word, best := t.word, index.rarity[t.word]*saturate(e.weights[t.word])
		for _, related := range t.related {
			rarity := min(index.rarity[related], cmp.Or(index.rarity[t.word], math.Inf(1)))
			if worth := relatedWord * rarity * saturate(e.weights[related]); worth > best {
				word, best = related, worth
			}
		}
		found[word] = max(found[word], best)
	}
	var score, explained, total float64
	for _, word := range slices.Sorted(maps.Keys(found)) { // in one order, so that equal operations tie
		score += found[word]
	}
	for _, word := range e.title {
		if total += index.rarity[word]; found[word] > 0 {
			explained += index.rarity[word]
		}
	}
	if total > 0 {
		score *= 1 + explained/total
	}
	if e.op.Deprecated {
		score *= 0.9
	}
	return score
}

func saturate(weight float64) float64 { return weight / (weight + saturation) }

package search

import "math"

// fieldWeights say how much a word counts in each part of an operation, in the order of a [fieldSet]'s bits.
var fieldWeights = [...]float64{8, 4, 2, 1, 1.5, 1.5, 0.3, 0.3}

const (
	// saturation is BM25's k1: how soon more of the same word stops counting.
	saturation = 1.5
	// relatedWord is what a synonym or a longer form is worth beside the word that was typed.
	relatedWord = 0.6
	// minPrefix is the length from which a word also finds longer ones: "react" finds "reaction".
	minPrefix = 4
	// The commonest word still has the weight of baseWeight, and a plain verb has less.
	baseWeight, plainWeight = 2.2, 0.7
)

// strengths has what a word is worth in each set of fields. A part of it is for being there at all.
var strengths = func() (table [fieldSets]float64) {
	for set := range table {
		var sum float64
		for bit, weight := range fieldWeights {
			sum += weight * float64(set>>bit&1)
		}
		saturated := sum / (sum + saturation)
		table[set] = 0.85*saturated + 0.15*min(1, 3*saturated)
	}
	return table
}()

// weigh returns each term's share of the query. A word that few operations use says more.
func (q query) weigh(indexes []*Index) []float64 {
	weights, total := make([]float64, len(q.terms)), 0.0
	for i, t := range q.terms {
		var uses, operations float64
		for _, index := range indexes {
			uses, operations = uses+float64(index.uses(t.stem)), operations+float64(len(index.entries))
		}
		// Below one use in a hundred, a word is more likely the asker's own than a telling one.
		weights[i] = baseWeight + math.Log((operations+1)/(uses+1+operations/100))
		if t.isPlain {
			weights[i] = plainWeight
		}
		total += weights[i]
	}
	for i := range weights {
		weights[i] /= total
	}
	return weights
}

// A wordSet says from 0 to 1 how nearly it has each stem.
type wordSet map[string]float64

// A match is a query as one index understands it.
type match struct {
	// coverage says for each entry, from 0 to 1, how much of the query it has.
	coverage []float64
	// isFound says for each entry that it has more of the query than a plain verb.
	isFound []bool
	// asked has all the query's words, and verb and object just those.
	asked, verb, object wordSet
}

func (index *Index) match(q query, weights []float64) match {
	n := len(index.entries)
	m := match{coverage: make([]float64, n), isFound: make([]bool, n), asked: wordSet{}}
	best := make([]float64, n)
	for i, t := range q.terms {
		readings := index.readings(t)
		switch {
		case t.isObject:
			m.object = readings
		case t.isVerb && !t.isPlain:
			m.verb = readings
		}
		clear(best)
		for word, nearness := range readings {
			m.asked[word] = max(m.asked[word], nearness)
			for _, p := range index.postings[word] {
				best[p.entry] = max(best[p.entry], nearness*strengths[p.fields])
			}
		}
		isTelling := !t.isPlain || len(q.terms) == 1
		for e, strength := range best {
			m.coverage[e] += weights[i] * strength
			m.isFound[e] = m.isFound[e] || strength > 0 && isTelling
		}
	}
	return m
}

// readings returns the words that t may stand for in the index.
func (index *Index) readings(t term) wordSet {
	readings := wordSet{}
	for _, word := range synonyms[t.stem] {
		readings[word] = relatedWord
	}
	if len(t.stem) >= minPrefix {
		for _, word := range index.startingWith(t.stem) {
			readings[word] = relatedWord
		}
	}
	for i, word := range t.around[1:] {
		readings[stem(t.around[i]+word)] = 1
	}
	readings[t.stem] = 1
	return readings
}

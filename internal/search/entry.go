package search

import (
	"math"
	"slices"
	"strings"
)

// An entry is what ranking needs to know of an operation.
type entry struct {
	Target
	isDeprecated bool
	// steps counts the fields that must be selected before it.
	steps int
	// action is what its words say that it does, and methodAction what else its method allows.
	action, methodAction action
	// number is 1 if it is about a collection, and -1 if about one thing.
	number float64
	// path has the words of the fixed segments, and resource those of the last.
	title, name, path, resource phrase
	// object is the word of its title that names what it acts on.
	object string
	// values is the number of placeholders in its path.
	values int
	// prominence grows with the number of operations on its resource and below it.
	prominence float64
}

// A phrase is some words, each with how rare it is in its API.
type phrase []weighted

type weighted struct {
	stem   string
	rarity float64
}

// rest returns the rarity of the words of p that words lacks.
func (p phrase) rest(words wordSet) (rest float64) {
	for _, w := range p {
		rest += w.rarity * (1 - words[w.stem])
	}
	return rest
}

// share returns the part of p that words accounts for.
func (p phrase) share(words wordSet) float64 {
	if total := p.rest(nil); total > 0 {
		return 1 - p.rest(words)/total
	}
	return 0
}

// entriesOf needs the index's postings.
func (index *Index) entriesOf(subjects []subject, known stemCache) []entry {
	rarities := map[string]float64{}
	rarityOf := func(word string) float64 {
		rarity, ok := rarities[word]
		if !ok {
			rarity = math.Log(float64(len(subjects)+1) / float64(max(index.uses(word), 1)))
			rarities[word] = rarity
		}
		return rarity
	}
	phraseOf := func(stems []string) phrase {
		p := make(phrase, 0, len(stems))
		for _, word := range stems {
			if plainVerbs[word] == unstated {
				p = append(p, weighted{word, rarityOf(word)})
			}
		}
		return p
	}
	routes, under := make([]route, len(subjects)), map[string]int{}
	for i, s := range subjects {
		routes[i] = routeOf(s.path)
		for n := range routes[i].fixed {
			under[strings.Join(routes[i].fixed[:n+1], "/")]++
		}
	}
	entries := make([]entry, len(subjects))
	for i, s := range subjects {
		r := routes[i]
		titled, named, resource := known.of(s.title), known.of(s.id), known.of(r.resource())
		e := entry{
			Target: s.Target, isDeprecated: s.isDeprecated, steps: s.steps,
			title: phraseOf(titled), name: phraseOf(named), object: parse(s.title).object(),
			path: phraseOf(stems(strings.Join(r.fixed, " "))), resource: phraseOf(resource), values: r.values,
			prominence: math.Log(float64(max(under[strings.Join(r.fixed, "/")], 1))),
		}
		e.action, e.methodAction = actionsOf(s.method, r.endsInValue, titled, named, resource)
		e.number = e.numberAt(r, s.summary)
		entries[i] = e
	}
	return entries
}

func (e *entry) numberAt(r route, summary string) float64 {
	switch {
	case e.action == reading && slices.Contains(split(summary), "list"):
		return 1
	case r.endsInValue:
		return -1
	case isPlural(r.resource()) && e.action != creating && e.action != acting:
		return 1
	}
	return 0
}

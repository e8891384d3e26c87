package search

import (
	"cmp"
	"slices"
	"strings"
)

// synonyms are words that people and documents use for one another, in any field.
var synonyms = stemGroups(
	"find search lookup query",
	"stop cancel abort",
	"start run trigger execute invoke launch",
	"restart reboot",
	"copy duplicate clone",
	"send post",
	"user person people member who",
	"me my self current user",
	"message email mail",
	"folder directory",
	"image picture photo",
	"server instance machine host",
	"version revision",
)

func stemGroups(groups ...string) map[string][]string {
	related := map[string][]string{}
	for _, group := range groups {
		words := strings.Fields(group)
		for _, word := range words {
			for _, other := range words {
				if other != word {
					related[stem(word)] = append(related[stem(word)], stem(other))
				}
			}
		}
	}
	return related
}

// A query is what someone asked for, taken apart.
type query struct {
	action action
	terms  []term
	// number is positive if it asks for many things, and negative if for one.
	number float64
}

// A term is one word of a query.
type term struct {
	stem string
	// around is the word itself and its neighbours, with which it may make a compound: "pull request" may be "pullrequests".
	around []string
	// isVerb marks the word that gave the action, and isObject the one that names what is acted on.
	isVerb, isObject bool
	// isPlain marks a word that the right operation is as likely to lack.
	isPlain bool
}

// maxWords bounds the work of one query.
const maxWords = 32

// parse reads a query as a verb, a phrase that ends in its object, and more after a preposition.
func parse(text string) query {
	words := split(text)
	words = words[:min(len(words), maxWords)]
	q := query{action: actionAsked(words)}
	object, inPhrase := -1, true
	for i, word := range words {
		inPhrase = inPhrase && (object < 0 || !slices.Contains(prepositions, word))
		repeatsVerb := word == "new" && q.action == creating
		if repeatsVerb || stopWords[word] && word != "my" {
			continue
		}
		t := term{stem: stem(word), around: words[max(i-1, 0):min(i+2, len(words))], isVerb: i == 0 && q.action != unstated && word != "who"}
		t.isPlain = word == "my" || t.isVerb && plainVerbs[t.stem] != unstated
		if inPhrase && !t.isVerb && !t.isPlain {
			object, q.number, inPhrase = len(q.terms), -1, word != "who"
			if isPlural(word) || words[0] == "list" {
				q.number = 1
			}
		}
		q.terms = append(q.terms, t)
	}
	if object >= 0 {
		q.terms[object].isObject = true
	}
	return q
}

// actionAsked reads the first word. One that is not known is still a verb if "a" or the like follows.
func actionAsked(words []string) action {
	if len(words) == 0 {
		return unstated
	}
	known := cmp.Or(plainVerbs[stem(words[0])], tellingVerbs[stem(words[0])])
	if known != unstated || len(words) == 1 || isPlural(words[0]) {
		return known
	}
	if slices.Contains(determiners, words[1]) || words[1] == "on" || words[1] == "to" {
		return acting
	}
	return unstated
}

func (q query) object() string {
	if at := slices.IndexFunc(q.terms, func(t term) bool { return t.isObject }); at >= 0 {
		return q.terms[at].stem
	}
	return ""
}

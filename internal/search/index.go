// Package search ranks the operations of any number of APIs for a query in
// plain words. Its rules are those of English and of HTTP, and none is about one API.
package search

import (
	"maps"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// A fieldSet says in which parts of an operation a word stands.
type fieldSet uint16

const (
	inTitle fieldSet = 1 << iota
	inName
	inPath
	inTag
	inResult
	inDescription
	inArgument
	inBackground
	fieldSets = 1 << iota
)

// An Index holds the words of one API. It is safe for concurrent use.
type Index struct {
	entries  []entry
	postings map[string][]posting
	// words are the keys of postings, sorted.
	words []string
}

// A posting is one entry's use of a word.
type posting struct {
	entry  int32
	fields fieldSet
}

var (
	placeholder = lazy.Regexp(`\{[^}]*\}`)
	link        = lazy.Regexp(`https?://[^\s)]*`)
)

func newIndex(name string, subjects []subject) *Index {
	index := &Index{postings: map[string][]posting{}}
	known, fields := stemCache{}, map[string]fieldSet{}
	add := func(field fieldSet, texts ...string) {
		for _, text := range texts {
			if strings.Contains(text, "://") {
				text = link.Get().ReplaceAllString(text, "")
			}
			for _, word := range known.of(text) {
				fields[word] |= field
			}
		}
	}
	for i, s := range subjects {
		clear(fields)
		const maxDescription = 400 // boilerplate ends long ones
		vocabulary := s.vocabulary()
		add(inTitle, s.title)
		add(inName, s.id, name)
		add(inPath, placeholder.Get().ReplaceAllString(s.path, " "))
		add(inTag, s.tags...)
		add(inResult, vocabulary.Result...)
		add(inDescription, content.Cut(s.description, maxDescription))
		add(inArgument, vocabulary.Arguments...)
		add(inBackground, vocabulary.Background...)
		for word, set := range fields {
			index.postings[word] = append(index.postings[word], posting{int32(i), set})
		}
	}
	index.words = slices.Sorted(maps.Keys(index.postings))
	index.entries = index.entriesOf(subjects, known)
	return index
}

// uses counts the operations that have a word anywhere but in their background.
func (index *Index) uses(word string) (n int) {
	for _, p := range index.postings[word] {
		if p.fields != inBackground {
			n++
		}
	}
	return n
}

func (index *Index) startingWith(word string) []string {
	from, _ := slices.BinarySearch(index.words, word)
	to := from
	for to < len(index.words) && strings.HasPrefix(index.words[to], word) {
		to++
	}
	return index.words[from:to]
}

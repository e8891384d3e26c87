package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// abbreviations are spelled out in documents and queries alike.
var abbreviations = map[string]string{
	"repo": "repository", "org": "organization", "organisation": "organization", "pr": "pull request",
	"config": "configuration", "env": "environment", "var": "variable", "info": "information", "hook": "webhook",
	"msg": "message", "ref": "reference", "db": "database", "app": "application", "doc": "document",
}

var (
	// prepositions end the phrase that names what a query is after.
	prepositions = strings.Fields("about as at by for from in into of on to with within")
	// determiners follow a verb.
	determiners = strings.Fields("a an the my this that some someone all two")
	fillers     = strings.Fields("am and are be can details do does has have i information is it its many much or please s there up want")
)

var stopWords = func() map[string]bool {
	set := map[string]bool{}
	for _, word := range slices.Concat(prepositions, determiners, fillers) {
		set[word] = true
	}
	return set
}()

// split returns the words of prose, camelCase or a path, in lower case.
func split(text string) []string {
	const usualWord = 5
	text = strings.ToValidUTF8(text, " ")
	words := make([]string, 0, len(text)/usualWord+1)
	start, last := 0, ' '
	for at, r := range text {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			words, start = appendWord(words, text[start:at]), at+utf8.RuneLen(r)
		case unicode.IsUpper(r) && endsWord(last, text[at+1:]):
			words, start = appendWord(words, text[start:at]), at
		}
		last = r
	}
	return appendWord(words, text[start:])
}

// appendWord spells out an abbreviation, and leaves out an empty word.
func appendWord(words []string, word string) []string {
	if word == "" {
		return words
	}
	word = strings.ToLower(word)
	singular := strings.TrimSuffix(word, "s")
	if long, ok := abbreviations[singular]; ok {
		return append(words, strings.Fields(long+word[len(singular):])...)
	}
	return append(words, word)
}

// endsWord reports whether last ends a word, when a capital and then rest follow it.
// "DNSRecord" has two words, and "VLANs" one.
func endsWord(last rune, rest string) bool {
	if unicode.IsUpper(last) {
		return len(rest) > 1 && isLower(rest[0]) && isLower(rest[1])
	}
	return unicode.IsLower(last) || unicode.IsDigit(last)
}

func isLower(b byte) bool { return 'a' <= b && b <= 'z' }

// stems returns the distinct stems of the words in text that mean something.
func stems(text string) []string {
	words := split(text)
	stems := words[:0]
	for _, word := range words {
		if s := stem(word); !stopWords[word] && !slices.Contains(stems, s) {
			stems = append(stems, s)
		}
	}
	return stems
}

// A stemCache has the stems of each text so far, since documents repeat their prose.
type stemCache map[string][]string

func (c stemCache) of(text string) []string {
	known, ok := c[text]
	if !ok {
		known = stems(text)
		c[text] = known
	}
	return known
}

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us")
}

// stem strips English inflections, so that close, closes, closed and closing agree.
func stem(word string) string {
	const minStem = 3
	strip := func(suffix string) bool {
		rest, ok := strings.CutSuffix(word, suffix)
		if !ok || len(rest) < minStem {
			return false
		}
		word = rest
		return true
	}
	if strip("ies") || strip("ied") {
		return word + "y"
	}
	if isPlural(word) {
		strip("s")
	}
	if strip("ing") || strip("ed") {
		// "starred" and "running" double a consonant; "installed" and "added" do not.
		if n := len(word); n > minStem && word[n-1] == word[n-2] && !strings.ContainsRune("ls", rune(word[n-1])) {
			word = word[:n-1]
		}
	}
	strip("e")
	return word
}

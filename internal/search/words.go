package search

import (
	"slices"
	"strings"
	"unicode"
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

func isStopWord(word string) bool {
	return slices.Contains(prepositions, word) || slices.Contains(determiners, word) || slices.Contains(fillers, word)
}

// split returns the words of prose, camelCase or a path, in lower case.
func split(text string) []string {
	var spaced strings.Builder
	var last rune
	for at, r := range text {
		if unicode.IsUpper(r) && endsWord(last, text[at+1:]) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	var words []string
	for word := range strings.FieldsFuncSeq(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		singular := strings.TrimSuffix(word, "s")
		if long, ok := abbreviations[singular]; ok {
			words = append(words, strings.Fields(long+word[len(singular):])...)
		} else {
			words = append(words, word)
		}
	}
	return words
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
	var stems []string
	for _, word := range split(text) {
		if s := stem(word); !isStopWord(word) && !slices.Contains(stems, s) {
			stems = append(stems, s)
		}
	}
	return stems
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

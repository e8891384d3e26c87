package openapi

import (
	"slices"
	"strings"
	"unicode"
)

// plainVerbs say what is done, whatever it is done to.
const plainVerbs = "get list retrieve read show view see find create add new make open update set edit change delete remove"

func synonymsOf(word string) []string {
	var related []string
	for _, group := range synonyms {
		if slices.Contains(words(group.typed), word) {
			related = append(related, words(group.documented)...)
		}
	}
	return related
}

// synonyms map how people ask to how API documents put it.
var synonyms = []struct{ typed, documented string }{
	{"get list show fetch read view see find look retrieve display all history what which who", "get list retrieve read"},
	{"create add new make open post start file submit write register publish", "create add"},
	{"update edit change modify set rename close reopen patch replace", "update set"},
	{"delete remove destroy drop erase revoke clear", "delete remove"},
	{"find look", "search"},
	{"stop abort", "cancel"},
	{"run trigger start", "dispatch"},
	{"my me mine current am", "authenticated"},
	{"people person account who am", "user"},
	{"ask", "request"},
	{"file folder directory", "content"},
}

// abbreviations are spelled out in documents and queries alike.
var abbreviations = map[string]string{
	"repo": "repository", "org": "organization", "organisation": "organization", "pr": "pull request",
	"config": "configuration", "env": "environment", "info": "information", "hook": "webhook",
	"msg": "message", "ref": "reference", "db": "database",
}

var stopWords = strings.Fields("a an and are as at be by can do does for from how i in into is it its of on or please someone that the this to want with")

// words returns the distinct stems in text, whether it is prose, camelCase or a path.
func words(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	var stems []string
	for word := range strings.FieldsFuncSeq(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if long, ok := abbreviations[strings.TrimSuffix(word, "s")]; ok {
			word = long
		}
		for part := range strings.FieldsSeq(word) {
			if s := stem(part); !slices.Contains(stopWords, part) && !slices.Contains(stems, s) {
				stems = append(stems, s)
			}
		}
	}
	return stems
}

// stem strips English inflections, so that close, closes, closed and closing agree.
func stem(word string) string {
	const minStem = 3
	strip := func(suffix string) bool {
		rest, ok := strings.CutSuffix(word, suffix)
		if ok = ok && len(rest) >= minStem; ok {
			word = rest
		}
		return ok
	}
	if strip("ies") || strip("ied") {
		return word + "y"
	}
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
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

package rewrite

import (
	"iter"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

var tightCombinators = strings.NewReplacer(" > ", ">", " >", ">", "> ", ">", " + ", "+", " +", "+", "+ ", "+", " ~ ", "~", " ~", "~", "~ ", "~")

// isCostly picks the selectors whose matching could take long, or that match no element.
func isCostly(selector string) bool {
	const maxSelector = 500
	return containsAny(selector, ":has", ":contains", "::") || strings.Count(selector, "~") > 1 || len(selector) > maxSelector
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// topLevel yields the bytes of a selector that are not escaped, and lie in no brackets.
func topLevel(selector string) iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		for i, depth := 0, 0; i < len(selector); i++ {
			switch c := selector[i]; c {
			case '\\':
				i++
			case '(', '[':
				depth++
			case ')', ']':
				depth--
			default:
				if depth == 0 && !yield(i, c) {
					return
				}
			}
		}
	}
}

// split yields the parts of a selector between any of the separators.
func split(selector, separators string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i, c := range topLevel(selector) {
			if strings.IndexByte(separators, c) < 0 {
				continue
			}
			if !yield(selector[start:i]) {
				return
			}
			start = i + 1
		}
		yield(selector[start:])
	}
}

// namesIn yields the classes and the ids that a selector asks for.
func namesIn(selector string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i, c := range topLevel(selector) {
			if (c == '.' || c == '#') && !yield(strings.ReplaceAll(nameAt(selector, i)[1:], `\`, "")) {
				return
			}
		}
	}
}

// subjectOf returns a class or an id that every match of a selector has, or else its tag, or "".
func subjectOf(selector string) string {
	var subject string
	for compound := range split(strings.TrimSpace(selector), " \t\n>+~") {
		subject = compound
	}
	for name := range namesIn(subject) {
		return name
	}
	return strings.ToLower(subject[:strings.IndexAny(subject+":", ":[*")])
}

// nameAt returns the class, id or pseudo-class that starts at i, with its sign.
func nameAt(selector string, i int) string {
	end := i + 1
	for ; end < len(selector) && !endsName[selector[end]]; end++ {
		if selector[end] == '\\' {
			end++
		}
	}
	return selector[i:min(end, len(selector))]
}

var endsName = [256]bool{' ': true, '\t': true, '\n': true, '.': true, '#': true, ':': true, '[': true, '(': true, '>': true, '+': true, '~': true}

// stateWords are what selectors call the states that a reader can bring about.
var stateWords = []string{
	"hover", "focus", "checked", "target", "active", "open", "opened", "expanded", "selected", "current",
	"show", "shown", "visible", "view", "loaded",
}

// state matches a class, a pseudo-class or an attribute that qualifies an element. Alone, it would match everything.
var state = lazy.Regexp(`\b(?:[.:][\w-]+|\[[^\]]*\])`)

// withoutStates returns a selector that matches, in any state, what selector matches in one.
func withoutStates(selector string) string {
	if !dom.HasWord(selector, stateWords...) {
		return selector
	}
	return state.Get().ReplaceAllStringFunc(selector, func(part string) string {
		if dom.HasWord(part, stateWords...) && !strings.Contains(part, "false") {
			return ":not(_)" // about as specific as the state, and true of every element
		}
		return part
	})
}

// isPassing reports whether a selector holds only until a reader opens its element, or a script has run.
func isPassing(selector string) bool {
	_, negated, _ := strings.Cut(selector, ":not(")
	isForKeyboards := strings.Contains(negated, "focus") // as text for screen readers is
	return dom.HasWord(negated, stateWords...) && !isForKeyboards || strings.Contains(selector, "cloak")
}

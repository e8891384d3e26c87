package rewrite

import (
	"iter"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

var tightCombinators = &lazy.Replacer{Pairs: []string{" > ", ">", " >", ">", "> ", ">", " + ", "+", " +", "+", "+ ", "+", " ~ ", "~", " ~", "~", "~ ", "~"}}

// maxSelector is the length of the longest selector that is read.
const maxSelector = 500

// isCostly picks the selectors whose matching could take long, or that match no element.
func isCostly(selector string) bool {
	return containsAny(selector, ":has", ":contains", "::") || strings.Count(selector, "~") > 1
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

// replaceCalls respells each outermost pseudo-class that has an argument. before is the text that leads up to it.
func replaceCalls(selector string, respell func(before, name, argument string) string) string {
	var out strings.Builder
	copied := 0
	for i, c := range topLevel(selector) {
		if c != ':' {
			continue
		}
		name := nameAt(selector, i)
		if argument, found := inParentheses(selector[i+len(name):]); found && i >= copied {
			out.WriteString(selector[copied:i] + respell(selector[:i], name, argument))
			copied = i + len(name+"("+argument+")")
		}
	}
	return out.String() + selector[copied:]
}

// inParentheses returns what lies in the parentheses with which text starts.
func inParentheses(text string) (inside string, found bool) {
	if !strings.HasPrefix(text, "(") {
		return "", false
	}
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return text[1:i], true
			}
		}
	}
	return "", false
}

// withoutAlternatives spells :is and :where as a double negative, which cascadia reads.
func withoutAlternatives(selector string) string {
	return replaceCalls(selector, func(_, name, argument string) string {
		if name == ":is" || name == ":where" {
			return ":not(:not(" + withoutAlternatives(argument) + "))"
		}
		return name + "(" + withoutAlternatives(argument) + ")"
	})
}

func withoutWhere(selector string) string {
	return replaceCalls(selector, func(_, name, argument string) string {
		if name == ":where" {
			return ":is(*)"
		}
		return name + "(" + withoutWhere(argument) + ")"
	})
}

// stateWords are what selectors call the states that a reader can bring about.
var stateWords = []string{
	"hover", "focus", "checked", "target", "active", "open", "opened", "expanded", "selected", "current",
	"show", "shown", "visible", "view", "loaded",
}

// state matches a class, a pseudo-class or an attribute that qualifies an element. Alone, it would match everything.
var state = lazy.Regexp(`\b(?:[.:][\w-]+|\[[^\]]*\])`)

// anyState is about as specific as a state, and true of every element.
const anyState = ":not(_)"

// withoutStates returns a selector that matches, in any state, what selector matches in one.
func withoutStates(selector string) string {
	if !dom.HasWord(selector, stateWords...) {
		return selector
	}
	selector = replaceCalls(selector, func(before, name, argument string) string {
		qualifies := before != "" && !strings.ContainsAny(before[len(before)-1:], " \t\n>+~")
		if qualifies && name != ":not" && dom.HasWord(argument, stateWords...) {
			return anyState
		}
		return name + "(" + argument + ")"
	})
	return state.Get().ReplaceAllStringFunc(selector, func(part string) string {
		if dom.HasWord(part, stateWords...) && !strings.Contains(part, "false") {
			return anyState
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

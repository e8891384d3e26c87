package policy

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

const (
	anyOne   = "*"
	anyDepth = "**"
	// In place of a method, these stand for the requests that only read, and for all others.
	anyRead  = "READ"
	anyWrite = "WRITE"
)

// A Route is a rule that matches requests by method and by path below a base
// URL, or else by a GraphQL root field.
type Route struct {
	text, method string
	patterns     []path
	// field has a pattern for its name. It is zero in a rule on paths.
	field rootField
}

var (
	pathRule  = lazy.Regexp(`^(\*|[A-Za-z][A-Za-z-]*)\s+(/\S*)$`)
	fieldRule = lazy.Regexp(`^((?i)query|mutation)\s+([\w*]+)$`)
)

// ParseRoute reads METHOD /path, query NAME or mutation NAME. METHOD may be read,
// write, or * for any. In a name or a segment * stands for any text, and ** stands
// for any number of segments.
func ParseRoute(text string) (Route, error) {
	if parts := fieldRule.Get().FindStringSubmatch(strings.TrimSpace(text)); parts != nil {
		field := rootField{strings.ToLower(parts[1]), parts[2]}
		return Route{text: field.String(), field: field}, nil
	}
	parts := pathRule.Get().FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return Route{}, fmt.Errorf("%q is not a rule; write one method or *, and a path, as in \"GET /repos/*/issues/**\", "+
			"or query or mutation, and one root field", text)
	}
	route := Route{text: parts[1] + " " + parts[2], method: strings.ToUpper(parts[1])}
	var isTangled bool
	route.patterns, isTangled = readingsOf(parts[2])
	if err := route.check(parts[2], isTangled); err != nil {
		return Route{}, fmt.Errorf("the rule %q would not match what it seems to: %w", text, err)
	}
	return route, nil
}

// check refuses what its author cannot have meant, since a deny rule that never matches is silent.
func (r Route) check(pattern string, isTangled bool) error {
	switch {
	case !slices.Contains(knownMethods, r.method) && r.method != anyOne && !r.isForKind():
		return fmt.Errorf("%s is not an HTTP method; * stands for any, and read and write for each of that kind", r.method)
	case strings.ContainsAny(pattern, "?#"):
		return errors.New("a rule sees the path, and no query")
	case strings.ContainsAny(pattern, "{}") || strings.Contains(pattern, "/:"):
		return errors.New("write * for a segment that varies")
	case isTangled || strings.Contains(pattern, "//"):
		return errors.New("write its path plainly, below the base URL")
	case slices.ContainsFunc(r.patterns[0], func(s string) bool { return s != anyDepth && strings.Contains(s, anyDepth) }):
		return errors.New("** must be a whole segment")
	}
	return nil
}

func (r Route) String() string { return r.text }

func (r Route) isForField() bool { return r.field != rootField{} }

// isForKind reports whether r has read or write in place of a method.
func (r Route) isForKind() bool { return r.method == anyRead || r.method == anyWrite }

func (r Route) isForMethod(a action) bool {
	if r.isForKind() {
		return a.reads == (r.method == anyRead)
	}
	return r.method == anyOne || r.method == a.method
}

// allows matches to the letter. In an outline, an unknown segment may be the one that r wants.
func (r Route) allows(a action) bool {
	if r.isForField() {
		return r.field.kind == a.field.kind && matchSegment(r.field.name, a.field.name)
	}
	return r.isForMethod(a) && r.covers(a.path, func(pattern, segment string) bool {
		return a.isOutline && strings.Contains(segment, anyOne) || matchSegment(pattern, segment)
	})
}

// catches matches in any letter case, for the rules that hold a request back.
// A wildcard alone does not catch a field that only tells of the schema.
func (r Route) catches(a action) bool {
	if r.isForField() {
		isMeant := r.field.kind == a.field.kind && r.field.isMeta() == a.field.isMeta()
		return isMeant && matchSegment(fold(r.field.name), fold(a.field.name))
	}
	runsGET := r.method == http.MethodGet && a.method == http.MethodHead
	return (r.isForMethod(a) || runsGET) && r.covers(a.path, func(pattern, segment string) bool {
		return matchSegment(fold(pattern), fold(segment))
	})
}

// fold goes through upper case, in which ſ is S and ı is I.
func fold(text string) string { return strings.ToLower(strings.ToUpper(text)) }

func (r Route) covers(p path, matches func(pattern, segment string) bool) bool {
	return slices.ContainsFunc(r.patterns, func(pattern path) bool { return matchWild(pattern, p, anyDepth, matches) })
}

func matchSegment(pattern, segment string) bool {
	return matchWild([]byte(pattern), []byte(segment), '*', func(a, b byte) bool { return a == b })
}

// matchWild matches items against a pattern in which wild stands for any run of them.
func matchWild[T comparable](pattern, items []T, wild T, matches func(want, item T) bool) bool {
	at, afterWild, runEnd := 0, -1, 0
	for i := 0; i < len(items); {
		switch {
		case at < len(pattern) && pattern[at] == wild:
			at++
			afterWild, runEnd = at, i
		case at < len(pattern) && matches(pattern[at], items[i]):
			at, i = at+1, i+1
		case afterWild >= 0: // the last wildcard takes one more
			runEnd++
			at, i = afterWild, runEnd
		default:
			return false
		}
	}
	return !slices.ContainsFunc(pattern[at:], func(want T) bool { return want != wild })
}

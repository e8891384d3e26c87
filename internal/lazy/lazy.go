// Package lazy puts off work that would otherwise be done at every start, of the server and of each worker.
package lazy

import (
	"regexp"
	"strings"
	"sync"
)

// A Pattern is a regular expression that is compiled on first use. It is safe for concurrent use.
type Pattern struct {
	source   string
	once     sync.Once
	compiled *regexp.Regexp
}

// Regexp returns the pattern for source. Unlike [sync.OnceValue], it lets the
// compiler set a package's variable, so that no code runs for it at start-up.
func Regexp(source string) *Pattern { return &Pattern{source: source} }

// Get returns the compiled pattern. Like [regexp.MustCompile], it panics if there can be none.
func (p *Pattern) Get() *regexp.Regexp {
	p.once.Do(func() { p.compiled = regexp.MustCompile(p.source) })
	return p.compiled
}

// MatchString reports whether text has a match.
func (p *Pattern) MatchString(text string) bool { return p.Get().MatchString(text) }

// A Replacer is a [strings.Replacer] that is made on first use, so that no code runs for its
// variable at start-up. It is safe for concurrent use.
type Replacer struct {
	// Pairs are each an old text and its replacement.
	Pairs []string

	once sync.Once
	made *strings.Replacer
}

// Replace returns text with all replacements made.
func (r *Replacer) Replace(text string) string {
	r.once.Do(func() { r.made = strings.NewReplacer(r.Pairs...) })
	return r.made.Replace(text)
}

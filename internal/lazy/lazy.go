// Package lazy puts off work that would otherwise be done at every start, of the server and of each worker.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles pattern on its first call. Like [regexp.MustCompile], it panics if it cannot.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

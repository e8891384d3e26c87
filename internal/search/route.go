package search

import (
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// A route is a path taken apart.
type route struct {
	// fixed are its segments that are no placeholder.
	fixed []string
	// values is the number of those that are.
	values      int
	endsInValue bool
}

// formality matches a segment that says nothing of the resource: a version, or a file's type.
var formality = lazy.Regexp(`^(v?\d[\w-]*|json|xml)?$`)

func routeOf(path string) route {
	var r route
	// Remote calls are written as chat.postMessage, jobs/{id}:cancel or #Action=RunInstances.
	for _, segment := range strings.FieldsFunc(placeholder.Get().ReplaceAllString(path, "/{/"), func(r rune) bool { return strings.ContainsRune("/.:#=", r) }) {
		switch {
		case segment == "{":
			r.values, r.endsInValue = r.values+1, true
		case !formality.MatchString(segment):
			r.fixed, r.endsInValue = append(r.fixed, segment), false
		}
	}
	return r
}

// resource returns the last segment that names something: in /users/list, that is users.
func (r route) resource() string {
	for i, segment := range slices.Backward(r.fixed) {
		if i == 0 || isPlural(segment) || plainVerbs[stem(strings.ToLower(segment))] == unstated {
			return segment
		}
	}
	return ""
}

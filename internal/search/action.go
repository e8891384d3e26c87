package search

import (
	"net/http"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/policy"
)

// An action is what a query wants done, or what an operation does, whatever it is done to.
type action int

const (
	unstated action = iota
	reading
	creating
	updating
	deleting
	// acting is any other write, such as merging or sending.
	acting
)

// plainVerbs say no more than their action does, so documents use them at random.
var plainVerbs = verbTable(map[action]string{
	reading:  "get list show fetch read view see retrieve display describe return what which when where how",
	creating: "create add new make insert post",
	updating: "update edit change modify set patch put replace",
	deleting: "delete remove destroy erase",
})

// tellingVerbs have an action, and may also be an operation's own word.
var tellingVerbs = verbTable(map[action]string{
	reading:  "find search look query check download export count compare preview who",
	creating: "open start submit write register publish upload save generate schedule",
	updating: "rename mark move close reopen enable disable",
	deleting: "cancel revoke clear drop",
})

func verbTable(verbs map[action]string) map[string]action {
	table := map[string]action{}
	for does, list := range verbs {
		for verb := range strings.FieldsSeq(list) {
			table[stem(verb)] = does
		}
	}
	return table
}

// actionsOf tells what an operation does. Some APIs use POST for everything, so the
// verb that one of its names starts with comes first. A PUT that creates also updates.
func actionsOf(method string, endsInValue bool, names ...[]string) (said, implied action) {
	switch {
	case policy.Reads(method):
		return reading, reading
	case method == http.MethodDelete:
		return deleting, deleting
	case method != http.MethodPost || endsInValue:
		implied = updating
	default:
		implied = acting
	}
	for _, name := range names {
		if len(name) == 0 || plainVerbs[name[0]] == unstated || strings.EqualFold(name[0], method) {
			continue
		}
		said = plainVerbs[name[0]]
		if method == http.MethodPost {
			implied = said
		}
		return said, implied
	}
	return implied, implied
}

// fit says from 0 to 1 how well an operation's action serves the one that is wanted.
func (wanted action) fit(done action) float64 {
	switch {
	case wanted == done, wanted == unstated && done == reading:
		return 1
	case wanted == unstated:
		return 0.7
	case wanted == reading || done == reading:
		return 0
	case wanted == deleting || done == deleting:
		return 0.1
	case wanted == acting, wanted == creating && done == acting:
		return 0.9
	}
	return 0.5
}

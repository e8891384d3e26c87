package edit

import (
	"fmt"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

const (
	maxShownPaths = 40
	maxShownValue = 200
)

// A difference is one place at which two documents differ. A value that is absent is empty.
type difference struct {
	// path is in jq's syntax.
	path          string
	before, after string
}

// paths names what changed, for the result.
func (c *Change) paths() string {
	return list(c.differences, ", ", func(d difference) string {
		switch {
		case d.before == "":
			return d.path + " (added)"
		case d.after == "":
			return d.path + " (removed)"
		}
		return d.path
	})
}

// Effect shows the old and new values, for the person who is asked. Mask is applied before any is cut.
func (c *Change) Effect(mask func(string) string) string {
	show := func(value string) string {
		if value == "" {
			return "nothing"
		}
		return content.Abridge(mask(jsonx.Compact(value)), maxShownValue)
	}
	return list(c.differences, "\n", func(d difference) string {
		return fmt.Sprintf("%s: %s → %s", mask(d.path), show(d.before), show(d.after))
	})
}

func list(differences []difference, separator string, spell func(difference) string) string {
	var parts []string
	for _, d := range differences[:min(len(differences), maxShownPaths)] {
		parts = append(parts, spell(d))
	}
	if more := len(differences) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, separator)
}

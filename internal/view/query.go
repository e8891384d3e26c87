// Package view shows the part of a body that a reader asked for: Markdown, an
// outline, a section, matches or a jq result, through a window.
package view

import (
	"errors"
	"fmt"

	"github.com/fetchmcp/fetchmcp/internal/jq"
)

// The views.
const (
	Auto    = "auto"
	Page    = "page"
	Outline = "outline"
	Raw     = "raw"
)

// A Selection says what to show of a body. The zero value is not valid: it needs a View.
type Selection struct {
	View, Section, Find, JQ string
}

// Filters reports whether s picks out a part of the body.
func (s Selection) Filters() bool { return s.Section != "" || s.Find != "" || s.JQ != "" }

// A Query is a selection, and a window on its result.
type Query struct {
	Selection
	MaxBytes, Offset int
}

// Check reports a selection that no body could satisfy.
func (s Selection) Check() error {
	if s.JQ != "" && s.Section != "" {
		return errors.New("jq is for JSON and section is for HTML or Markdown: give only one")
	}
	if s.JQ != "" {
		if err := jq.Check(s.JQ); err != nil {
			return fmt.Errorf("jq: the filter does not compile: %w", err)
		}
	}
	if s.Find != "" {
		if _, err := compilePattern(s.Find); err != nil {
			return err
		}
	}
	return nil
}

// Package view picks the part of a text that a reader asked for: an outline, a
// shape or matches, through a window. It does no I/O.
package view

// The views.
const (
	Auto    = "auto"
	Page    = "page"
	Outline = "outline"
	Raw     = "raw"
	Text    = "text"
	Image   = "image"
)

// A Selection says what to show of a body. The zero value is not valid: it needs a View.
type Selection struct {
	View, Section, Selector, Find, JQ string
}

// Filters reports whether s picks out a part of the body.
func (s Selection) Filters() bool { return s != Selection{View: s.View} }

// A Query is a selection, and a window on its result.
type Query struct {
	Selection
	MaxBytes, Offset int
}

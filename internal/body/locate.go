package body

import (
	"context"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// Locate returns the section that a URL's fragment stands for in s, or "" if it
// is only a place that the body does not have, or a script's business.
func (b *Body) Locate(ctx context.Context, fragment string, s view.Selection) string {
	isPlaced := s.Section != "" || s.Selector != ""
	isProse := s.View != view.Raw && s.View != view.Outline
	mayApply := fragment != "" && !isPlaced && isProse
	if mayApply && b.has(ctx, fragment, s) {
		return fragment
	}
	return ""
}

func (b *Body) has(ctx context.Context, fragment string, s view.Selection) bool {
	b, f, err := b.unwrapped(ctx)
	switch {
	case err != nil || b.textFile != nil:
		return false
	case !f.HasProse(), s.JQ != "" && !seesTables(f, s):
		return false
	case f.Section != nil: // these name pages, and one that is missing must be reported
		return true
	}
	for _, whole := range []bool{s.View == view.Page, true} {
		doc, err := b.document(ctx, f, format.Options{Whole: whole, Plain: s.View == view.Text})
		if err != nil {
			return false
		}
		if _, ok := doc.Anchor(fragment); ok {
			return true
		}
	}
	return false
}

package view

import (
	"fmt"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
)

const (
	// OutlineBytes is the size that an outline aims for. Headings are never left out for it.
	OutlineBytes = 5000
	maxTitle     = 120
	noHeadings   = "There are no headings."
)

// Headings lists the headings in a section of doc, and its terms too while they fit.
func Headings(doc *document.Document, within document.Section) string {
	var headings, terms strings.Builder
	count := 0
	isInside := func(s document.Section) bool { return s.Start >= within.Start && s.Start < within.End }
	for _, s := range doc.Headings {
		if isInside(s) {
			fmt.Fprintf(&headings, "%s %s\n", strings.Repeat("#", s.Level), describeSection(s))
		}
	}
	for _, s := range doc.Terms {
		if isInside(s) && s.Anchor != "" {
			fmt.Fprintf(&terms, "%s\n", describeSection(s))
			count++
		}
	}
	switch {
	case count == 0 && headings.Len() == 0:
		return noHeadings
	case count == 0:
		return strings.TrimSuffix(headings.String(), "\n")
	case headings.Len()+terms.Len() > OutlineBytes && strings.Count(headings.String(), "\n") > 1:
		return fmt.Sprintf("%s%d definitions have anchors too; the outline of a section lists them.", headings.String(), count)
	}
	return headings.String() + "Definitions:\n" + strings.TrimSuffix(terms.String(), "\n")
}

func describeSection(s document.Section) string {
	return fmt.Sprintf("%s (%d bytes)", sectionName(s), s.End-s.Start)
}

func sectionName(s document.Section) string {
	title := content.Abridge(s.Title, maxTitle)
	if s.Anchor == "" {
		return title
	}
	return title + " {#" + s.Anchor + "}"
}

// KnownSections helps a reader who asked for a section that is not there.
func KnownSections(doc *document.Document) string {
	all := Headings(doc, document.Section{End: len(doc.Text)})
	if all == noHeadings {
		return all
	}
	if _, end := (Query{MaxBytes: OutlineBytes}).Window(all); end < len(all) {
		all = all[:end] + `… view "outline" lists the rest.`
	}
	return "The sections are:\n" + all
}

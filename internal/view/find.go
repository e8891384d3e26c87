package view

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

const (
	maxPattern = 1000
	maxMatches = 2000
	// maxSteps bounds a search's worst case: the pattern's size times the text's.
	maxSteps = 2 << 30

	contextBytes = 100
	maxExcerpt   = 1000
)

type pattern struct {
	*regexp.Regexp
	size int64
}

func compilePattern(text string) (pattern, error) {
	if len(text) > maxPattern {
		return pattern{}, fmt.Errorf("find: the pattern is longer than %d bytes", maxPattern)
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return pattern{}, fmt.Errorf("find: %w (the syntax is RE2; escape a literal character with a backslash)", err)
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return pattern{}, fmt.Errorf("find: %w", err)
	}
	compiled, err := regexp.Compile("(?im)" + text)
	return pattern{compiled, int64(len(program.Inst))}, err
}

// find lists the matches in r, with offsets at which a reader can go on.
func find(text string, r *rendering) (string, error) {
	p, err := compilePattern(text)
	if err != nil {
		return "", err
	}
	if p.size*int64(len(r.text)) > maxSteps {
		return "", fmt.Errorf("find: the pattern is too large for %d bytes of text; shorten it, or its counted repeats", len(r.text))
	}
	matches := p.FindAllStringIndex(r.text, maxMatches+1)
	var out strings.Builder
	switch len(matches) {
	case 0:
		fmt.Fprintf(&out, "No matches in %d bytes.", len(r.text))
	case 1:
		out.WriteString("1 match:")
	case maxMatches + 1:
		matches = matches[:maxMatches]
		fmt.Fprintf(&out, "More than %d matches; these are the first. Narrow the pattern for the rest:", maxMatches)
	default:
		fmt.Fprintf(&out, "%d matches:", len(matches))
	}
	shown, lastHeading := 0, -1
	for i, match := range matches {
		if i > 0 && match[1] <= shown {
			continue // the last excerpt has it
		}
		if r.doc != nil {
			if heading, ok := r.doc.HeadingAt(r.section.End - len(r.text) + match[0]); ok && heading.Start != lastHeading {
				lastHeading = heading.Start
				fmt.Fprintf(&out, "\n\n## %s", sectionName(heading))
			}
		}
		var context string
		context, shown = excerpt(r.text, match[0], match[1])
		fmt.Fprintf(&out, "\noffset %d: %s", match[0], context)
	}
	return out.String(), nil
}

// excerpt returns a match with its context on one line, and where in text that ends.
// The context is whole lines where they are short.
func excerpt(text string, start, end int) (_ string, shown int) {
	from := len(content.Cut(text, max(start-contextBytes, 0)))
	to := len(content.Cut(text, min(end+contextBytes, start+maxExcerpt)))
	var before, after string
	if lineEnd := strings.IndexByte(text[from:start], '\n'); from > 0 && lineEnd >= 0 {
		from += lineEnd + 1
	} else if from > 0 {
		before = "…"
	}
	if lineEnd := strings.LastIndexByte(text[min(end, to):to], '\n'); to < len(text) && lineEnd >= 0 {
		to = end + lineEnd
	} else if to < len(text) {
		after = "…"
	}
	return before + strings.Join(strings.Fields(text[from:to]), " ") + after, to
}

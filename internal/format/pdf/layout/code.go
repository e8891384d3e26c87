package layout

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// isCode reports whether the phrases of a line are typewritten, up to any comment.
func isCode(phrases []phrase) bool {
	inComment := false
	for _, p := range phrases {
		for i := range p.words {
			w := &p.words[i]
			if w.fixed || w != phrases[0].first() {
				inComment = inComment || slices.Contains(commentSigns, w.Text)
			}
			if w.isMarked() || !w.fixed && !inComment {
				return false
			}
		}
	}
	return true
}

// isMarked reports whether w has what a fence could not show.
func (w word) isMarked() bool { return w.Style != 0 || w.Link != "" }

var commentSigns = []string{"#", "##", "//", "/*"}

// markCode finds the lines of code. A name that happens to fill a line of a paragraph is none.
func markCode(lines []line, pitch float32) {
	for i := range lines {
		lines[i].isCode = isCode(lines[i].phrases)
	}
	for i := 1; i < len(lines); i++ {
		l, above := &lines[i], &lines[i-1]
		isAlone := !above.isCode && (i+1 == len(lines) || !lines[i+1].isCode)
		isInParagraph := !l.isSetOffFrom(above, pitch) && l.Left < above.Left+l.size/2 && !above.last().isLabel()
		if isAlone && isInParagraph {
			l.isCode = false
		}
	}
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		for end < len(lines) && !lines[end].isSetOffFrom(&lines[end-1], pitch) {
			end++
		}
		if !lines[start].isCode && isListing(lines[start:end]) {
			for i := start; i < end; i++ {
				lines[i].isCode = true
			}
		}
	}
}

var syntax = lazy.Regexp(`^[a-z_].*(\w\(.*\)[:;]?|[{:;]| = .*)$|^[{}]`)

// isListing reports whether a paragraph is code in a font for prose: it has indented lines, and most have a program's syntax.
func isListing(lines []line) bool {
	const maxWords = 8
	statements, calls, isIndented := 0, 0, false
	for _, l := range lines {
		if p := l.phrases[0]; len(l.phrases) > 1 || len(p.words) > maxWords || slices.ContainsFunc(p.words, word.isMarked) {
			return false
		}
		isIndented = isIndented || l.Left > lines[0].Left+l.size/2
		if text := l.phrases[0].text(); syntax.MatchString(text) {
			statements++
			calls += strings.Count(text, "(") + strings.Count(text, "=") + strings.Count(text, "{")
		}
	}
	return isIndented && calls > 0 && 2*statements > len(lines)
}

// codeMargin returns the left edge of the code that lines start with, as far as it goes down the page.
func codeMargin(lines []line) float32 {
	margin := lines[0].Left
	for i := 1; i < len(lines) && lines[i].isCode && lines[i].base >= lines[i-1].base; i++ {
		margin = min(margin, lines[i].Left)
	}
	return margin
}

// code returns the line with as many spaces as its gaps have room for.
func (l *line) code(margin float32) []markdown.Span {
	width := l.size / 3 // about that of a space
	if first := l.phrases[0].first(); first.fixed {
		width = first.Width() / float32(utf8.RuneCountInString(first.Text))
	}
	var text strings.Builder
	var before *word
	for _, p := range l.phrases {
		for i := range p.words {
			w := &p.words[i]
			text.WriteString(strings.Repeat(" ", max(columns(w.Left-margin, width), spacesBetween(before, w))))
			text.WriteString(w.Text)
			before, margin = w, w.Right
		}
	}
	return []markdown.Span{{Text: text.String()}}
}

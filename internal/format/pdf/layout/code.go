package layout

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// isCode reports whether the phrases of a line are typewritten, up to any comment. A fence could not show a link or a style.
func isCode(phrases []phrase) bool {
	inComment := false
	for _, p := range phrases {
		for i := range p.words {
			w := &p.words[i]
			inComment = inComment || slices.Contains(commentSigns, w.Text) && (w.fixed || w != phrases[0].first())
			isMarked := w.Style != 0 || w.Link != ""
			if isMarked || !w.fixed && !inComment {
				return false
			}
		}
	}
	return true
}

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
	first := l.phrases[0].first()
	width := first.Width() / float32(utf8.RuneCountInString(first.Text))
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

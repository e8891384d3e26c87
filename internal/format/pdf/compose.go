package pdf

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// compose writes pages, each under a heading whose anchor is page=N. So that a match
// is listed with both its page and its section, the page's other headings have that anchor too.
func (f *file) compose(pages []page, options format.Options, extent string) (*document.Document, error) {
	doc := &document.Document{Wrapped: true, Notes: slices.Concat([]string{extent}, f.notes, describeFlaws(pages))}
	var text strings.Builder
	under := "" // the last heading so far
	for i, p := range pages {
		if i > 0 {
			text.WriteString("\n")
		}
		written, err := p.write(options.Plain)
		if err != nil || text.Len() > markdown.MaxOutput {
			return nil, tooMuchText(pages[0].number)
		}
		title, anchor := fmt.Sprint("Page ", p.number), fmt.Sprint("page=", p.number)
		doc.Headings = append(doc.Headings, document.Section{Level: 1, Title: title + under, Anchor: anchor, Start: text.Len()})
		text.WriteString("# " + title + "\n")
		for _, h := range written.Headings {
			under = ", in " + h.Title
			doc.Headings = append(doc.Headings, document.Section{Level: h.Level, Title: h.Title, Anchor: anchor, Start: text.Len() + h.Start})
		}
		if written.Text != "" {
			text.WriteString(written.Text + "\n")
		}
	}
	doc.Text = text.String()
	doc.CloseHeadings()
	return doc, nil
}

// write gives a page's blocks, with its headings a level below its own.
func (p page) write(plain bool) (_ *document.Document, err error) {
	w := markdown.NewWriter(plain, func(failure error) { err = failure })
	for i, b := range p.blocks {
		switch b.Kind {
		case layout.Heading:
			w.Heading(b.Level+1, w.Inline(b.Spans), "")
		case layout.Table:
			w.Rows(len(b.Rows[0]), slices.Values(cellTexts(w, b.Rows)))
		case layout.Code:
			if b.Opens {
				w.Code("")
			}
			w.Code(b.Text())
		case layout.Prose:
			if line := proseOf(w, b); i == 0 || b.Opens || p.blocks[i-1].Kind != layout.Prose {
				w.Paragraph(line)
			} else {
				w.EndLine()
				w.Verbatim(line)
			}
		}
	}
	w.Paragraph(strings.Join(p.remarks, "\n"))
	return w.Document(), err
}

// markup is how a printed line starts that would read as a heading, a row or a fence.
var markup = lazy.Regexp("^(#+ |\\||```)")

func proseOf(w *markdown.Writer, b layout.Block) string {
	if b.Spans[0].Text == "" {
		return w.Target(b.Spans[0].Link)
	}
	line := w.Inline(b.Spans)
	if markup.MatchString(line) {
		return `\` + line
	}
	text := b.Spans[0].Text
	indent := text[:len(text)-len(strings.TrimLeft(text, " "))]
	return indent + line
}

func cellTexts(w *markdown.Writer, rows [][]layout.Cell) [][]string {
	texts := make([][]string, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			texts[i] = append(texts[i], w.Inline(cell))
		}
	}
	return texts
}

func pageRange(first, last int) string {
	if first == last {
		return fmt.Sprintf("page %d", first)
	}
	return fmt.Sprintf("pages %d-%d", first, last)
}

// pageList spells rising numbers, as in "pages 2, 5-9".
func pageList(numbers []int) string {
	const maxRuns = 12
	if len(numbers) == 1 {
		return pageRange(numbers[0], numbers[0])
	}
	var runs []string
	for len(numbers) > 0 && len(runs) < maxRuns {
		length := 1
		for length < len(numbers) && numbers[length] == numbers[0]+length {
			length++
		}
		run := strconv.Itoa(numbers[0])
		if length > 1 {
			run += "-" + strconv.Itoa(numbers[length-1])
		}
		runs, numbers = append(runs, run), numbers[length:]
	}
	list := "pages " + strings.Join(runs, ", ")
	if len(numbers) > 0 {
		list += fmt.Sprintf(" and %d more", len(numbers))
	}
	return list
}

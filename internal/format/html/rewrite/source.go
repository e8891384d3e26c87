package rewrite

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

var gutterName = lazy.Regexp(`(?i)lines?[-_]?n(o|um|r)|gutter|blob-num|\b(ln[tr]?|lnum|gl)\b`)

// isGutter reports whether n is marked as holding line numbers.
func isGutter(n *html.Node) bool {
	return dom.Has(n, "data-line-number") || dom.Has(n, "data-linenumber") || gutterName.MatchString(dom.Attr(n, "class"))
}

// isNumbers reports whether text has nothing but line numbers, if it has anything.
func isNumbers(text string) bool {
	return strings.Trim(text, "0123456789.:| \t\r\n\u00a0") == ""
}

// joinSourceTable turns a table that sets line numbers beside code into just the code.
func joinSourceTable(table *html.Node) {
	lines := sourceCells(table)
	if len(lines) == 0 {
		return
	}
	dom.Empty(table)
	dom.Rename(table, atom.Pre)
	if len(lines) == 1 && dom.First(lines[0], dom.Is(atom.Pre)) != nil || dom.Closest(table, dom.Is(atom.Pre)) != nil {
		dom.Rename(table, atom.Div)
	}
	for _, line := range lines {
		dom.Rename(line, atom.Div)
		trimLayout(line)
		table.AppendChild(dom.Detach(line))
	}
}

// sourceCells returns the last cell of each row, if the others are marked as a
// gutter, or hold just numbers beside code that is indented.
func sourceCells(table *html.Node) (lines []*html.Node) {
	const maxNumber = 20
	isMarked, isIndented := true, false
	for _, tr := range dom.Outermost(table, dom.Is(atom.Tr)) {
		cells := dom.Elements(tr)
		if len(cells) < 2 {
			return nil
		}
		line := cells[len(cells)-1]
		code := dom.First(line, dom.IsElement)
		isCode := code != nil && dom.Is(atom.Code, atom.Pre)(code) && dom.Next(code) == nil
		for _, cell := range cells[:len(cells)-1] {
			isMarked = isMarked && isGutterCell(cell)
			isNumber := len(cells) == 2 && !dom.HasText(cell, maxNumber) && isNumbers(dom.Text(cell))
			if !isMarked && !isNumber {
				return nil
			}
		}
		isIndented = isIndented || isCode && indentation.MatchString(dom.RawText(code))
		lines = append(lines, line)
	}
	if !isMarked && !isIndented {
		return nil
	}
	return lines
}

var indentation = lazy.Regexp(`^(\t|[ \x{a0}]{2})`)

func isGutterCell(cell *html.Node) bool {
	isMarked := func(n *html.Node) bool { return len(n.Attr) > 0 && isGutter(n) }
	if isMarked(cell) || dom.First(cell, isMarked) != nil {
		return isNumbers(dom.Text(cell))
	}
	pre := dom.First(cell, dom.Is(atom.Pre))
	return pre != nil && strings.HasPrefix(dom.Text(cell)+" ", "1 2 ") && isNumbers(dom.Text(cell))
}

// trimLayout removes the white space that lays out the source around a cell's one element.
func trimLayout(cell *html.Node) {
	for _, n := range []*html.Node{cell.FirstChild, cell.LastChild} {
		if n != nil && strings.HasPrefix(n.Data, "\n") && !dom.HasWords(n) {
			dom.Detach(n)
		}
	}
}

// isCodeBlock picks what shows lines of code, and is not a pre.
func isCodeBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Xmp, atom.Listing, atom.Plaintext:
		return true
	case atom.Code:
		hasLines := dom.KeepsLines(n) && strings.Contains(strings.TrimSpace(dom.RawText(n)), "\n") || dom.First(n, dom.Is(atom.Br, atom.Div)) != nil
		return hasLines && dom.First(n, dom.Is(atom.Pre, atom.Table)) == nil
	case atom.Div:
		isMonospaced := dom.HasClass(n, "font-mono") || strings.Contains(dom.Style(n, "font-family"), "monospace")
		return isMonospaced && dom.KeepsLines(n) && dom.First(n, dom.Is(atom.Pre, atom.Table, atom.P)) == nil
	}
	return false
}

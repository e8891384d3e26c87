package html

import (
	"slices"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// maxColumns bounds the padding that spanning cells can ask for.
const maxColumns = 64

type row struct {
	node *html.Node
	// cells has nil where a cell on the left spans the column, and a cell of an earlier row where that does.
	cells []*html.Node
}

func (c *converter) table(table *html.Node) {
	rows, width := grid(table)
	isColumn := width == 1 && len(rows) > 1 && rows[0].hasHeader()
	if width < 2 && !isColumn || isLayout(table, rows) {
		c.children(table)
		return
	}
	for _, n := range dom.Outermost(table, dom.Is(atom.Caption, atom.Form, atom.Input, atom.Td, atom.Th)) {
		if n.DataAtom != atom.Td && n.DataAtom != atom.Th {
			c.Block(func() { c.node(n) })
		}
	}
	// Markdown needs a header row, as wide as the widest.
	header := row{node: &html.Node{}}
	if top := rows[0]; top.node.Parent.DataAtom == atom.Thead || !slices.ContainsFunc(top.cells, isDataCell) {
		header, rows = top, rows[1:]
	}
	header.cells = append(header.cells, make([]*html.Node, width-len(header.cells))...)
	c.row(header, map[*html.Node]string{})
	c.HeaderRule(width)
	merged := map[*html.Node]string{}
	for _, cell := range header.cells {
		merged[cell] = "" // a header is no value of the rows below it
	}
	for _, r := range rows {
		c.row(r, merged)
	}
}

func isDataCell(cell *html.Node) bool {
	return cell != nil && cell.DataAtom == atom.Td && cell.FirstChild != nil
}

// isLayout reports whether a table arranges blocks, which would be lost in one line each.
func isLayout(table *html.Node, rows []row) bool {
	if dom.HasToken(table, "role", "presentation", "none") || dom.First(table, dom.Is(atom.H1)) != nil {
		return true
	}
	// A cell of data is shorter than these, with column headers and without.
	const longWithHeaders, long = 5000, 300
	limit := long
	if slices.ContainsFunc(rows, row.hasHeader) {
		limit = longWithHeaders
	} else if dom.First(table, isProse) != nil {
		return true
	}
	holdsBlocks := func(n *html.Node) bool { return n.DataAtom == atom.Table || dom.IsHeading(n) }
	for _, r := range rows {
		for _, cell := range r.cells {
			hasBlocks := cell != nil && dom.First(cell, holdsBlocks) != nil
			if hasBlocks && (len(rows) == 1 || dom.HasText(cell, limit)) {
				return true
			}
		}
	}
	return false
}

func isProse(n *html.Node) bool {
	if n.DataAtom != atom.Td {
		return n.DataAtom == atom.Pre
	}
	paragraphs := slices.DeleteFunc(dom.Outermost(n, dom.Is(atom.P, atom.Table)), dom.Is(atom.Table))
	return len(paragraphs) > 2
}

func (r row) hasHeader() bool {
	return slices.ContainsFunc(r.cells, func(cell *html.Node) bool { return cell != nil && cell.DataAtom == atom.Th })
}

// innerTable writes a table inside a line, with semicolons between its cells.
func (c *converter) innerTable(table *html.Node) {
	for _, n := range dom.Outermost(table, dom.Is(atom.Caption, atom.Tr)) {
		c.EndLine()
		if n.DataAtom == atom.Caption {
			c.children(n)
			continue
		}
		start := c.Len()
		for _, cell := range dom.Outermost(n, dom.Is(atom.Td, atom.Th)) {
			if c.Len() > start {
				c.Join()
				c.Text("; ")
			}
			c.hiddenIf(liesHidden(cell), func() { c.styled(cell, func() { c.children(cell) }) })
		}
	}
}

// row writes a row. A cell that spans several is said in each, so that every row can be read alone.
func (c *converter) row(r row, merged map[*html.Node]string) {
	c.anchored(r.node, func() {
		c.Row(len(r.cells), func(column int) {
			cell := r.cells[column]
			if text, isWritten := merged[cell]; isWritten || cell == nil {
				c.Markup(text)
				return
			}
			start := c.Len()
			c.hiddenIf(liesHidden(cell), func() { c.node(cell) })
			if span(cell, "rowspan") > 1 {
				merged[cell] = repeated(c.Since(start))
			}
		})
	})
}

func repeated(text string) string {
	const maxRepeated = 300
	if len(text) > maxRepeated {
		return "(as above)"
	}
	return text
}

// grid places a table's cells in their columns.
func grid(table *html.Node) (rows []row, width int) {
	// By column, the cell that starts there, and the first row that is free again.
	var above [maxColumns]struct {
		cell  *html.Node
		until int
	}
	for number, tr := range dom.Outermost(table, dom.Is(atom.Tr)) {
		own := dom.Outermost(tr, dom.Is(atom.Td, atom.Th))
		if len(own) == 0 {
			continue
		}
		if len(rows) > 0 && rows[len(rows)-1].node.Parent != tr.Parent {
			clear(above[:]) // no cell reaches out of its group of rows
		}
		r := row{node: tr}
		carryDown := func() {
			for len(r.cells) < maxColumns && above[len(r.cells)].until > number {
				r.cells = append(r.cells, above[len(r.cells)].cell)
			}
		}
		carryDown()
		for _, cell := range own {
			start := len(r.cells)
			r.cells = append(r.cells, cell)
			for column := start; column < min(maxColumns, start+span(cell, "colspan")); column++ {
				if column > start {
					r.cells = append(r.cells, nil)
				}
				above[column].cell, above[column].until = r.cells[column], number+span(cell, "rowspan")
			}
			carryDown()
		}
		rows, width = append(rows, r), max(width, len(r.cells))
	}
	return rows, width
}

func span(cell *html.Node, name string) int {
	if len(cell.Attr) == 0 {
		return 1
	}
	n, _ := strconv.ParseUint(dom.Attr(cell, name), 10, 16)
	return max(int(n), 1)
}

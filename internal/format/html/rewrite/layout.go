package rewrite

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// layOut keeps apart the texts that style s sets apart, and strikes out what it strikes out.
func layOut(n *html.Node, s *style) {
	if s.hasItems() && dom.Closest(n, dom.Is(atom.Pre)) == nil {
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			separate(child)
		}
	}
	if s.is(display, "table-cell") {
		separate(n)
	}
	if dom.IsBlockDisplay(s.values[display]) && !dom.IsBlock(n) && !dom.IsStyledBlock(n) {
		dom.SetAttr(n, "style", dom.Attr(n, "style")+";display:block")
	}
	if s.isStruck() {
		strike(n)
	}
}

// separate puts a space before n, unless it comes first or is a block.
func separate(n *html.Node) {
	if n.PrevSibling == nil || dom.IsBlock(n) {
		return
	}
	if dom.IsElement(n) || dom.IsElement(n.PrevSibling) { // two texts are one item
		n.Parent.InsertBefore(dom.NewText(" "), n)
	}
}

var cellTags = map[string]atom.Atom{"cell": atom.Td, "gridcell": atom.Td, "columnheader": atom.Th, "rowheader": atom.Th}

func isAriaCell(n *html.Node) bool { return cellTags[dom.Attr(n, "role")] != 0 }
func isAriaRow(n *html.Node) bool  { return dom.Attr(n, "role") == "row" }

// retagTable gives the tags of a table to one that is made of roles, unless text outside its cells would be lost.
func retagTable(table *html.Node) {
	rows := dom.Outermost(table, isAriaRow)
	if table.DataAtom == atom.Table || len(rows) == 0 || hasTextOutside(table, isAriaRow) {
		return
	}
	for _, row := range rows {
		if hasTextOutside(row, isAriaCell) {
			return
		}
	}
	dom.Rename(table, atom.Table)
	for _, row := range rows {
		dom.Rename(row, atom.Tr)
		for _, cell := range dom.Outermost(row, isAriaCell) {
			dom.Rename(cell, cellTags[dom.Attr(cell, "role")])
		}
	}
}

func hasTextOutside(parent *html.Node, isPart dom.Test) bool {
	for n := range parent.ChildNodes() {
		isOutside := !isPart(n) && !dom.IsUnreadable(n)
		if isOutside && (dom.HasWords(n) || hasTextOutside(n, isPart)) {
			return true
		}
	}
	return false
}

// spellRole respells the parts of a table that is made of roles.
func spellRole(n *html.Node) {
	switch role := dom.Attr(n, "role"); {
	case role == "":
	case role == "table" || role == "grid" || role == "treegrid":
		retagTable(n)
	case role == "row" && !dom.IsBlock(n):
		dom.Rename(n, atom.Div)
	case isAriaCell(n):
		separate(n)
	}
}

// moveFooterLast puts a table's tfoot where a browser shows it.
func moveFooterLast(table *html.Node) {
	for _, part := range dom.Elements(table) {
		if part.DataAtom == atom.Tfoot {
			table.AppendChild(dom.Detach(part))
		}
	}
}

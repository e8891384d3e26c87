package drawing

import (
	"cmp"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// Graphic writes the table, chart, diagram or embedded file in a graphicData element of part.
func Graphic(w *markdown.Writer, part *parts.Part, data *parts.Node) {
	for _, n := range data.Children() {
		switch n.Name {
		case "tbl":
			table(w, part, n)
		case "chart":
			chart(w, part.Tree(part.Target(n.Ref("id"))))
		case "relIds":
			diagram(w, part.Tree(part.Target(n.Ref("dm"))))
		case "oleObj":
			w.Paragraph(Object(w, n.Attr("progId")))
		}
	}
}

// Object returns what stands for an embedded file of a program.
func Object(w *markdown.Writer, program string) string {
	w.Note("Embedded files, such as the equations of old editors, are marked [Object] and are not read.")
	return markdown.Label("Object", program)
}

// Description returns what an author wrote about a picture, given its non-visual properties.
func Description(properties *parts.Node) string {
	return cmp.Or(properties.Attr("descr"), properties.Attr("title"))
}

// table leaves empty the cells that another one spans, which may still hold their old text.
func table(w *markdown.Writer, part *parts.Part, n *parts.Node) {
	var rows [][]string
	for row := range n.All("tr") {
		var cells []string
		for cell := range row.All("tc") {
			cells = append(cells, w.Nested(func(w *markdown.Writer) {
				if !cell.Flag("hMerge") && !cell.Flag("vMerge") {
					Text(w, part, cell.Child("txBody"))
				}
			}))
		}
		rows = append(rows, cells)
	}
	w.Table(rows)
}

// diagram writes SmartArt as the nested list that it was typed as.
func diagram(w *markdown.Writer, model *parts.Node) {
	w.Paragraph(markdown.Label("Diagram", ""))
	connections := slices.Collect(model.All("cxn"))
	slices.SortStableFunc(connections, func(a, b *parts.Node) int { return cmp.Compare(a.Int("srcOrd", 0), b.Int("srcOrd", 0)) })
	children := map[string][]string{}
	for _, c := range connections {
		if cmp.Or(c.Attr("type"), "parOf") == "parOf" {
			children[c.Attr("srcId")] = append(children[c.Attr("srcId")], c.Attr("destId"))
		}
	}
	unwritten := map[string]*parts.Node{}
	for point := range model.All("pt") {
		unwritten[point.Attr("modelId")] = point
	}
	var write func(id string, level int)
	write = func(id string, level int) {
		point := unwritten[id]
		if point == nil {
			return
		}
		delete(unwritten, id)
		w.Item(level, "-", Words(point))
		for _, child := range children[id] {
			write(child, min(level+1, maxLevel))
		}
	}
	for point := range model.All("pt") { // the root comes first, and the labels of arrows are left over
		write(point.Attr("modelId"), 0)
	}
}

// Package drawing writes the charts, diagrams, tables and text of DrawingML,
// which slides, documents and sheets share.
package drawing

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/numfmt"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// A series is one line or set of bars. Its points are by index, and may have gaps.
type series struct {
	name               string
	categories, values map[int]string
}

// chart writes the data that a chart has saved. Series with the same categories share a table.
func chart(w *markdown.Writer, space *parts.Node) {
	w.Paragraph(ChartLabel(space))
	var axes []string
	for axis := range space.Child("chart", "plotArea").All("title") {
		if name := title(axis); name != "" {
			axes = append(axes, name)
		}
	}
	if len(axes) > 0 {
		w.Paragraph("Axes: " + strings.Join(axes, "; "))
	}
	all := allSeries(space)
	if len(all) == 0 {
		w.Note("The data of some charts is not read.")
	}
	for len(all) > 0 {
		n := 1
		for n < len(all) && maps.Equal(all[n].categories, all[0].categories) {
			n++
		}
		seriesTable(w, all[:n])
		all = all[n:]
	}
}

// ChartLabel returns what stands for a chart, given the root of its part.
func ChartLabel(space *parts.Node) string {
	return markdown.Label("Chart", title(space.Child("chart", "title")))
}

func title(n *parts.Node) string { return cmp.Or(Words(n), n.Find("v").Text()) }

func allSeries(space *parts.Node) (all []series) {
	epoch := numfmt.Epoch1900
	if space.Child("date1904").On() {
		epoch = numfmt.Epoch1904
	}
	for n := range space.All("ser") {
		s := series{
			name:       cmp.Or(title(n.Child("tx")), "Series "+strconv.Itoa(len(all)+1)),
			categories: points(cmp.Or(n.Child("cat"), n.Child("xVal")), epoch),
			values:     points(cmp.Or(n.Child("val"), n.Child("yVal")), epoch),
		}
		if len(s.values) > 0 {
			all = append(all, s)
		}
		if sizes := points(n.Child("bubbleSize"), epoch); len(sizes) > 0 {
			all = append(all, series{s.name + " (size)", s.categories, sizes})
		}
	}
	return all
}

// points reads a list of values. Categories in groups have a list for each
// level, from the innermost, and a group is named at its first point.
func points(list *parts.Node, epoch numfmt.Epoch) map[int]string {
	numeric := cmp.Or(list.Find("numCache"), list.Find("numLit")) != nil
	format := numfmt.Parse(list.Find("formatCode").Text())
	levels := map[int][]string{}
	for point := range list.All("pt") {
		at, text := point.Int("idx", 0), markdown.Clean(point.Child("v").Text())
		if numeric {
			text = format.Apply(text, epoch).Text
		}
		levels[at] = append(levels[at], text)
	}
	values := make(map[int]string, len(levels))
	for at, texts := range levels {
		slices.Reverse(texts)
		values[at] = strings.Join(texts, " / ")
	}
	return values
}

func seriesTable(w *markdown.Writer, group []series) {
	header, used := []string{""}, maps.Clone(group[0].categories)
	for _, s := range group {
		header = append(header, s.name)
		maps.Copy(used, s.values)
	}
	w.Rows(len(header), func(yield func([]string) bool) {
		more := yield(header)
		for _, at := range slices.Sorted(maps.Keys(used)) {
			if !more {
				return
			}
			row := []string{group[0].categories[at]}
			if len(group[0].categories) == 0 {
				row[0] = strconv.Itoa(at + 1)
			}
			for _, s := range group {
				row = append(row, s.values[at])
			}
			more = yield(row)
		}
	})
}

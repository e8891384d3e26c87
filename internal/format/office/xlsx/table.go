package xlsx

import (
	"cmp"
	"slices"
)

// A declaredTable is a range that the sheet itself calls a table.
type declaredTable struct {
	from, to address
	// names are those of its columns, if it shows no header.
	names []string
}

// readTables keeps the tables that stand one below the other. One beside another shares its rows.
func (s *sheet) readTables() {
	var all []declaredTable
	for n := range s.root.Child("tableParts").All("tablePart") {
		root := s.part.Tree(s.part.Target(n.Ref("id")))
		var t declaredTable
		t.from, t.to = parseRange(root.Attr("ref"))
		if root.Int("headerRowCount", 1) == 0 {
			for column := range root.All("tableColumn") {
				t.names = append(t.names, unescaped(column.Attr("name")))
			}
		}
		all = append(all, t)
	}
	slices.SortStableFunc(all, func(a, b declaredTable) int { return cmp.Compare(a.from.row, b.from.row) })
	for _, t := range all {
		if len(s.tables) == 0 || t.from.row > s.tables[len(s.tables)-1].to.row {
			s.tables = append(s.tables, t)
		}
	}
}

// mainTable returns the table that gives jq its keys, or nil if there is none or
// too much stands above it to be passed over as a title.
func (s *sheet) mainTable() *declaredTable {
	const fewRows, manyRows = 30, 150
	if len(s.tables) == 0 {
		return nil
	}
	t := &s.tables[0]
	if above, _ := s.index(t.from.row); above > min(max(t.to.row-t.from.row, fewRows), manyRows) {
		return nil
	}
	return t
}

// header returns the table's first row, or a row of its names if it shows no header.
func (t *declaredTable) header(s *sheet, first row) row {
	if t.names == nil {
		return first
	}
	r := row{number: t.from.row}
	for i, name := range t.names {
		if _, used := slices.BinarySearch(s.columns, t.from.column+i); used {
			r.cells = append(r.cells, cell{column: t.from.column + i, text: name})
		}
	}
	return r
}

package layout

import (
	"slices"
	"strings"
)

// takeOpenTables takes the tables that show only by how their text is aligned.
func (s *sheet) takeOpenTables() {
	if s.angle%90 != 0 {
		return
	}
	var tables []*table
	for _, frame := range framesOf(s.phrases) {
		rows := rowsOf(frame)
		for start := 0; start < len(rows); {
			end := start + runOfRows(rows[start:])
			if t, taken := s.tableAmong(rows, start, end); t != nil {
				tables, rows, start = append(tables, t), rows[taken:], 0
			} else {
				start = max(end, start+1)
			}
		}
	}
	for _, t := range tables {
		s.take(t)
	}
}

// framesOf cuts a page's phrases where its text goes up to the top of another
// column. It also does that in a table that is drawn by columns, so one side must
// be running text.
func framesOf(phrases []phrase) (frames [][]phrase) {
	const minRise = 4.5
	start := 0
	for i := 1; i < len(phrases); i++ {
		top, bottom := phrases[i].base, phrases[i-1].base
		if bottom-top < minRise*phrases[i].size {
			continue
		}
		first, last := i-1, i
		for first > start && between(phrases[first-1].base, top-1, phrases[first].base+phrases[first].size) {
			first--
		}
		for last+1 < len(phrases) && between(phrases[last+1].base, phrases[last].base-phrases[last].size, bottom+1) {
			last++
		}
		left, right := phrases[first:i], phrases[i:last+1]
		areTall := min(bottom-left[0].base, right[len(right)-1].base-top) > 1.5*right[0].size
		if areTall && (isRunningText(left) || isRunningText(right)) {
			frames, start = append(frames, phrases[start:i]), i
		}
	}
	return append(frames, phrases[start:])
}

// isRunningText reports whether phrases have several long lines, one under another.
func isRunningText(phrases []phrase) bool {
	const minLines, maxPitch = 5, 2.2
	lines := 0
	for i := 1; i < len(phrases); i++ {
		above, p := phrases[i-1], phrases[i]
		if above.isLong() && p.isLong() && between(p.base-above.base, p.size/2, maxPitch*p.size) {
			lines++
		}
	}
	return lines >= minLines
}

// hasColumns reports whether r is more than a line of text or an item of a list.
func (r row) hasColumns() bool {
	isItem := len(r.phrases) == 2 && r.phrases[0].isMarker() && !r.phrases[1].isFigure()
	return len(r.phrases) > 1 && !isItem
}

// runOfRows counts the rows at the start that could be one table. The first and the last have columns.
func runOfRows(rows []row) (count int) {
	const maxNames = 5 // in a row, with nothing beside them
	if !rows[0].hasColumns() {
		return 0
	}
	bounds, last, names := rows[0].Box, rows[0], 0
	for i, r := range rows {
		if i > 0 && (isFarBelow(rows, i) || startsAnother(rows, i)) {
			break
		}
		if r.hasColumns() {
			bounds, last, names, count = bounds.Union(r.Box), r, 0, i+1
			continue
		}
		isAtLeft := r.Left < bounds.Left+2*r.size
		if isAtLeft {
			names++
		}
		isProse := isAtLeft && r.Right > last.phrases[1].Left+r.size && r.Width() > 0.6*bounds.Width()
		isTitle := r.size > larger*last.size || caption.MatchString(r.phrases[0].text())
		if isProse || isTitle || names == maxNames {
			break
		}
	}
	return count
}

// tableAmong is [sheet.openTable] for all of rows[start:end], or else for those before the first
// that may be a heading. That is tried second, since the same line may name a group of rows.
func (s *sheet) tableAmong(rows []row, start, end int) (_ *table, taken int) {
	if t, taken := s.openTable(rows, start, end); t != nil {
		return t, taken
	}
	for i := start + 2; i < end; i++ {
		isBoldLine := len(rows[i].phrases) == 1 && rows[i].phrases[0].first().Bold
		if isBoldLine && pitchAt(rows, i) > pitchAt(rows, i-1) {
			return s.openTable(rows, start, i)
		}
	}
	return nil, 0
}

// pitchAt returns the distance to a row from the one above it, in ems, or zero if either is missing.
func pitchAt(rows []row, i int) float32 {
	if i < 1 || i >= len(rows) {
		return 0
	}
	return (rows[i].base - rows[i-1].base) / max(rows[i].size, rows[i-1].size)
}

// isFarBelow allows a wide gap between rows only if it is their usual one.
func isFarBelow(rows []row, i int) bool {
	const maxPitch, maxEvenPitch = 3.6, 6
	pitch := pitchAt(rows, i)
	isUsual := isEven(rows, i, i-1) || isEven(rows, i, i+1)
	return pitch > maxEvenPitch || pitch > maxPitch && !isUsual
}

// isEven reports whether two rows are equally far below those above them.
func isEven(rows []row, i, j int) bool { return abs(pitchAt(rows, i)-pitchAt(rows, j)) < 0.2 }

// startsAnother reports whether a row has the titles of a new table: it is the first
// to be set off, has only words, and follows figures or fewer columns.
func startsAnother(rows []row, i int) bool {
	isSetOff := func(i int) bool { return pitchAt(rows, i) > 1.3*max(pitchAt(rows, i-1), pitchAt(rows, i+1)) }
	r := rows[i]
	hasTitles := r.hasColumns() && !slices.ContainsFunc(r.phrases, phrase.isFigure)
	if i < 2 || !hasTitles || !isSetOff(i) {
		return false
	}
	most, figures := 0, 0
	for j, above := range rows[:i] {
		if j > 1 && isSetOff(j) && !r.phrases[1].first().Bold {
			return false
		}
		most = max(most, len(above.phrases))
		if slices.ContainsFunc(above.phrases[1:], phrase.isFigure) {
			figures++
		}
	}
	return figures > 1 || len(r.phrases) > most && rows[0].Left < r.phrases[0].Right
}

// openTable returns the table that rows[start:end] are the most of, if they are one, and where it ends.
func (s *sheet) openTable(rows []row, start, end int) (_ *table, taken int) {
	if end-start > 2 && isPreamble(rows, start) {
		start++
	}
	gutters := guttersOf(rows[start:end])
	if end-start < 2 || len(gutters) == 0 {
		return nil, 0
	}
	body := boundsOf(rows[start:end])
	level := s.rulesAcross(body)
	for start > 0 && isTitleOver(rows[start-1], rows[start], gutters[0], body) {
		start--
	}
	for end < len(rows) && isTail(rows, end, gutters, level) {
		end++
	}
	own := rows[start:end]
	t := newTable(own, withoutTitleGutters(guttersOf(own), own), ruling{level: level})
	if len(t.gutters) == 0 || !s.isTable(t) {
		return nil, 0
	}
	t.gather()
	if t.fullRecords() < 2 {
		return nil, 0
	}
	return t, end
}

// isPreamble reports whether a row, such as a page's header, is set off above one that has all of a table's titles.
func isPreamble(rows []row, i int) bool {
	r, next := rows[i], rows[i+1]
	isSetOff := pitchAt(rows, i+1) > pitchAt(rows, i+2) && !isEven(rows, i+1, i+2)
	hasTitles := len(next.phrases) > len(r.phrases) && !slices.ContainsFunc(next.phrases, phrase.isFigure)
	return isSetOff && hasTitles && r.phrases[0].gapTo(next.phrases[0].Box) < 0
}

// rulesAcross returns the level rules in and just around an area that are more than a word's underline.
func (s *sheet) rulesAcross(area Box) []rule {
	const margin = 30 // points
	return slices.DeleteFunc(slices.Clone(within(s.rules.level, area.Top-margin, area.Bottom+margin)), func(r rule) bool {
		return min(r.to, area.Right)-max(r.from, area.Left) < area.Width()/4
	})
}

// isTitleOver reports whether r is part of the titles of the columns that follow the first.
func isTitleOver(r, top row, first gutter, body Box) bool {
	isCaption := abs(r.midX()-body.midX()) < r.size || r.size > top.size+0.5
	isOverThem := r.Left > first.left && r.Right < body.Right+r.size
	return isOverThem && !isCaption && top.Top-r.Bottom < r.size
}

// isTail reports whether a row of one cell belongs to the table above it: it has
// the last line of that cell, or is a row whose other cells are empty.
func isTail(rows []row, i int, gutters []gutter, level []rule) bool {
	const maxPitch = 1.4
	first, last := reach(gutters, rows[i].phrases[0])
	isRuledOff := len(within(level, rows[i-1].midY(), rows[i].midY())) > 0
	isClose := rows[i].base-rows[i-1].base < maxPitch*rows[i].size && !isRuledOff
	isNextRow := isEven(rows, i, i-1) && !rows[i].phrases[0].isLong()
	if first > 0 {
		return first == last && (isClose || isNextRow)
	}
	endsName := isClose && startsLow(rows[i].phrases[0])
	isNextName := isNextRow && rows[i-1].hasColumns() && isNamedLike(rows[i].phrases[0], rows[i-1].phrases[0])
	return last == 0 && (endsName || isNextName)
}

// isNamedLike tells a row's name from a heading or a note under the table, by the name above it.
func isNamedLike(p, above phrase) bool {
	isInLine := abs(p.Left-above.Left) < p.size/4
	isSetAlike := p.first().Type == above.first().Type
	isName := len(p.words) <= len(above.words)+1 && !strings.ContainsAny(p.text(), ":.")
	return isInLine && isSetAlike && isName
}

package pdf

// maxBookmarks also ends the walk of bookmarks that form a loop.
const maxBookmarks = 20_000

// A bookmarkWalk finds the bookmarks that lead to a page of their file.
type bookmarkWalk struct {
	*file
	found *contents
	// visited counts those that lead nowhere too.
	visited int
}

// readChildren reports false if there are too many. A bookmark that only groups others starts with the first of them.
func (w *bookmarkWalk) readChildren(parent, level int) bool {
	c := w.found
	for mark := w.Call("FPDFBookmark_GetFirstChild", w.Document, parent); mark != 0; mark = w.Call("FPDFBookmark_GetNextSibling", w.Document, mark) {
		at, target := len(c.places), w.targetOf(mark)
		target.title = oneLine(w.Text("FPDFBookmark_GetTitle", mark))
		c.add(level, target)
		w.visited++
		switch {
		case w.visited > maxBookmarks || !w.readChildren(mark, level+1):
			return false
		case target.page > 0:
		case len(c.places) > at+1:
			c.places[at] = c.places[at+1]
		default:
			c.places, c.names.Headings = c.places[:at], c.names.Headings[:at]
		}
	}
	return true
}

func (f *file) targetOf(bookmark int) place {
	const otherFile, embeddedFile = 2, 5
	switch f.Call("FPDFAction_GetType", f.Call("FPDFBookmark_GetAction", bookmark)) {
	case otherFile, embeddedFile:
		return place{}
	}
	return f.placeOf(f.Call("FPDFBookmark_GetDest", f.Document, bookmark))
}

// placeOf returns the zero place for a destination that is on no page of the file.
func (f *file) placeOf(destination int) place {
	const corner, fitWidth, fitRectangle, fitContentWidth = 1, 3, 5, 7
	index := f.Call("FPDFDest_GetDestPageIndex", f.Document, destination)
	if index < 0 || index >= f.pageCount {
		return place{}
	}
	view := f.Call("FPDFDest_GetView", destination, f.Scratch(), f.Scratch()+4)
	p, results := place{page: index + 1}, f.Results()
	switch count := results.Int(0); { // the view's numbers follow
	case view == corner && count > 1:
		p.left, p.top = results.Float(1), -results.Float(2)
	case (view == fitWidth || view == fitContentWidth) && count > 0:
		p.top = -results.Float(1)
	case view == fitRectangle && count > 3:
		p.top = -results.Float(4)
	}
	return p
}

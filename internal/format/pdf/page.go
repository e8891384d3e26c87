package pdf

import "github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"

// A page is what one page says, in reading order.
type page struct {
	// number counts from 1.
	number int
	blocks []layout.Block
	// remarks are its comments.
	remarks    []string
	flaws      flaws
	glyphCount int
}

// A scene is a page that PDFium has loaded, with what has been found on it so far.
type scene struct {
	*reader
	handle int
	// paper is the crop box.
	paper layout.Box
	drawn layout.Page
	// texts and paths are its objects of those kinds, and leaves the handles of all but its forms.
	texts  []textObject
	paths  []pathObject
	leaves []int
	// images are where its images lie, and backdrops all on which white text would show.
	images, backdrops []layout.Box
	fonts             map[int]*font
	clips             map[int]layout.Box
	probes            int
	hidesText         bool
	remarks           []string
}

func (r *reader) readPage(number int) (page, error) {
	handle, err := r.loadPage(number, false)
	if handle == 0 {
		return page{number: number, flaws: damaged}, err
	}
	defer r.Call("FPDF_ClosePage", handle)
	s := &scene{reader: r, handle: handle, fonts: map[int]*font{}, clips: map[int]layout.Box{}}
	s.paper = rectOf(r.Struct("FPDF_GetPageBoundingBox", handle))
	s.readObjects()
	s.hideUnseen()
	s.readGlyphs()
	s.readPaths()
	s.readAnnotations()
	p := page{number: number, remarks: s.remarks, flaws: s.flaws(), glyphCount: len(s.drawn.Glyphs)}
	p.blocks = layout.Blocks(s.drawn)
	return p, r.Err()
}

package pdf

import (
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"
)

const (
	// maxProbes bounds how often parts of a page are rendered. Past it, a layer in doubt counts as seen.
	maxProbes = 200
	// maxProbeSide is in points.
	maxProbeSide = 200
)

// hideUnseen takes out of the page the text that a reader would not see. It
// comes before PDFium reads the text, which drops the second of two like runs.
func (s *scene) hideUnseen() {
	s.hideInkless()
	s.hideWhite()
	probedLayers := s.hideLayers()
	for _, t := range s.texts {
		if t.hidden || probedLayers {
			s.setActive(t.handle, !t.hidden)
		}
		// A lone space has no height, and is no loss.
		s.hidesText = s.hidesText || t.hidden && t.box.Height() > 0
	}
}

func (s *scene) setActive(handle int, active bool) {
	flag := 0
	if active {
		flag = 1
	}
	s.Call("FPDFPageObj_SetIsActive", handle, flag)
}

// hideInkless keeps invisible text only as the text of a scan: where it is most of
// what lies on the page's images, or where the page has no other.
func (s *scene) hideInkless() {
	if !slices.ContainsFunc(s.texts, func(t textObject) bool { return t.inkless }) {
		return
	}
	var inked, inkedOnImages, inklessOnImages float32
	for _, t := range s.texts {
		length := max(t.box.Width(), t.box.Height())
		switch onImage := liesOn(t.box, s.images); {
		case t.inkless && onImage:
			inklessOnImages += length
		case onImage:
			inkedOnImages += length
		case !t.inkless:
			inked += length
		}
	}
	for i, t := range s.texts {
		if showsThrough := t.stencil && liesOn(t.box, s.backdrops); t.inkless && !showsThrough {
			isScan := inklessOnImages > inkedOnImages && liesOn(t.box, s.images)
			s.texts[i].hidden = !isScan && inked+inkedOnImages > 0
		}
	}
}

func liesOn(b layout.Box, grounds []layout.Box) bool { return slices.ContainsFunc(grounds, b.Meets) }

// hideWhite hides white text on bare paper. PDFium also calls some patterns white, and a thick line is
// no backdrop, so each run is rendered to be sure. Past maxProbes, a run goes as the one before it did.
func (s *scene) hideWhite() {
	runs := s.whiteRuns()
	if len(runs) == 0 {
		return
	}
	s.setOtherTextActive(false) // or the edge of a word nearby would pass for a backdrop
	defer s.setOtherTextActive(true)
	isUnseen := false
	for _, run := range runs {
		if s.probes < maxProbes {
			isUnseen = !slices.ContainsFunc(s.probe(run.box, white), func(level byte) bool { return level < nearlyWhite })
		}
		for _, t := range run.texts {
			t.hidden = isUnseen
		}
	}
}

// A whiteRun is white text that one probe can see. Some programs draw each glyph as an object of its own.
type whiteRun struct {
	box   layout.Box
	texts []*textObject
}

func (s *scene) whiteRuns() (runs []whiteRun) {
	for i := range s.texts {
		t := &s.texts[i]
		if !t.white || t.inkless || liesOn(t.box, s.backdrops) {
			continue
		}
		if last := len(runs) - 1; last >= 0 && runs[last].goesOnTo(t) {
			runs[last].box, runs[last].texts = runs[last].box.Union(t.box), append(runs[last].texts, t)
		} else if isSpace := t.box.Height() == 0; !isSpace && t.box.Meets(t.clip) {
			runs = append(runs, whiteRun{t.box, []*textObject{t}})
		}
	}
	return runs
}

// goesOnTo reports whether t follows the run in its line, and within a probe's reach.
func (r whiteRun) goesOnTo(t *textObject) bool {
	isInLine := t.model.Y == r.texts[0].model.Y && t.box.Left >= r.box.Left
	return isInLine && t.box.Left-r.box.Right < t.model.Size && t.box.Right-r.box.Left < maxProbeSide
}

func (s *scene) setOtherTextActive(active bool) {
	for _, t := range s.texts {
		if !t.white {
			s.setActive(t.handle, active)
		}
	}
}

// hideLayers hides what lies in a layer that is off. Only PDFium's renderer knows
// which those are, so some text of each is rendered alone. It reports whether it
// did that, which leaves every object inactive.
func (s *scene) hideLayers() (probed bool) {
	const tries = 3
	shown, misses := map[string]bool{"": true}, map[string]int{}
	for _, t := range s.texts {
		if shown[t.layer] || misses[t.layer] == tries || !s.canProbe(t) {
			continue
		}
		if !probed {
			for _, leaf := range s.leaves {
				s.setActive(leaf, false)
			}
			probed = true
		}
		s.setActive(t.handle, true)
		shown[t.layer] = slices.ContainsFunc(s.probe(t.box, transparent), func(level byte) bool { return level != 0 })
		s.setActive(t.handle, false)
		misses[t.layer]++
	}
	isOff := func(layer string) bool { return misses[layer] > 0 && !shown[layer] }
	for i, t := range s.texts {
		s.texts[i].hidden = t.hidden || isOff(t.layer)
	}
	s.paths = slices.DeleteFunc(s.paths, func(p pathObject) bool { return isOff(p.layer) })
	return probed
}

// canProbe reports whether t would leave a mark if it were shown.
func (s *scene) canProbe(t textObject) bool {
	part := t.box.Intersect(t.clip)
	return s.probes < maxProbes && !t.inkless && min(part.Width(), part.Height()) > 1
}

// probe returns the pixels of the start of a box, at one to the point.
func (s *scene) probe(b layout.Box, paper int) []byte {
	s.probes++
	b = b.Intersect(s.paper)
	return s.render(s.handle, frame{
		paper: paper,
		width: min(int(b.Width())+2, maxProbeSide), height: min(int(b.Height())+2, maxProbeSide),
		left: int(b.Left - s.paper.Left), top: int(b.Top - s.paper.Top),
		pageWidth: int(s.paper.Width()), pageHeight: int(s.paper.Height()),
		quarterTurns: (4 - s.Call("FPDFPage_GetRotation", s.handle)) % 4,
	})
}

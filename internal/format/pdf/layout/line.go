package layout

import (
	"cmp"
	"math"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// A line is phrases that are read one after another, at one height.
type line struct {
	Box
	base, size float32
	phrases    []phrase
	isCode     bool
}

func (l *line) add(p phrase) {
	if p.Width() > l.Width() {
		l.base, l.size = p.base, p.size
	}
	l.Box, l.phrases = l.Union(p.Box), append(l.phrases, p)
}

func (l *line) last() *phrase { return &l.phrases[len(l.phrases)-1] }

func (l *line) isRightToLeft() bool {
	return slices.ContainsFunc(l.phrases, func(p phrase) bool { return p.first().rightToLeft || p.last().rightToLeft })
}

// linesOf keeps the order of drawing, except for a phrase that was added to an earlier line.
func linesOf(phrases []phrase) (lines []line) {
	byHeight := map[int][]int{}
	for _, p := range phrases {
		height := int(math.Round(float64(p.base) / 4))
		if n := len(lines); n > 0 && lines[n-1].last().isLevelWith(p.Box) && lines[n-1].goesOnTo(p) {
			lines[n-1].add(p)
		} else if home := homeOf(p, lines, byHeight, height); home != nil {
			home.add(p)
			slices.SortStableFunc(home.phrases, func(a, b phrase) int { return cmp.Compare(a.Left, b.Left) })
		} else {
			byHeight[height] = append(byHeight[height], len(lines))
			lines = append(lines, line{Box: p.Box, base: p.base, size: p.size, phrases: []phrase{p}})
		}
	}
	return lines
}

func (l *line) goesOnTo(p phrase) bool {
	return p.Left > l.last().Left || p.first().rightToLeft || l.isRightToLeft()
}

// homeOf returns the line in which p fills a gap, or whose label it answers.
func homeOf(p phrase, lines []line, byHeight map[int][]int, height int) *line {
	const maxGap, maxLooks = 0.6, 8
	for h := height - 1; h <= height+1; h++ {
		for _, at := range byHeight[h][max(len(byHeight[h])-maxLooks, 0):] {
			l := &lines[at]
			overlaps := func(other phrase) bool { return other.gapTo(p.Box) < -p.size/4 }
			if !l.isLevelWith(p.Box) || len(l.phrases) > maxLooks || slices.ContainsFunc(l.phrases, overlaps) {
				continue
			}
			areShort := !l.last().isLong() && !p.isLong()
			answers := l.last().isLabel() && areShort && p.Left > l.Left
			if answers || l.gapTo(p.Box) < maxGap*p.size {
				return l
			}
		}
	}
	return nil
}

// lineBlocks makes each line a block, except that a word which a hyphen broke joins two.
func lineBlocks(lines []line) []Block {
	blocks := make([]Block, 0, len(lines))
	pitch := usualPitch(lines)
	markCode(lines, pitch)
	words := &vocabulary{lines: lines}
	var margin float32 // of the code at hand
	var titles *line   // whose margin the line at hand keeps
	for i := range lines {
		l := &lines[i]
		b := Block{Start: l.phrases[0].first().Box, order: l.phrases[0].first().order, Opens: i == 0 || l.isSetOffFrom(&lines[i-1], pitch)}
		b.typ, b.spread = l.typ(), l.isSpread()
		if b.Opens || !l.hasFigureUnder(titles) {
			titles = l
		}
		switch last := len(blocks) - 1; {
		case l.isCode:
			if last < 0 || blocks[last].Kind != Code || l.base < lines[i-1].base {
				margin = codeMargin(lines[i:])
			}
			b.Kind, b.Spans = Code, l.code(margin)
		case last >= 0 && blocks[last].Kind == Prose && isBroken(lines[i-1].last().last(), l, b.Opens):
			blocks[last].Spans = words.mend(blocks[last].Spans, l.prose(b.Start.Left))
			continue
		default:
			b.Spans = l.prose(titles.Left)
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// usualPitch returns the distance, in ems, from one line of a paragraph to the next.
func usualPitch(lines []line) float32 {
	const single = 1.2
	var pitches []float32
	for i := 1; i < len(lines); i++ {
		if pitch := (lines[i].base - lines[i-1].base) / lines[i].size; between(pitch, 0.9, 2.6) {
			pitches = append(pitches, pitch)
		}
	}
	if len(pitches) == 0 {
		return single
	}
	slices.Sort(pitches)
	return pitches[len(pitches)/4]
}

func (l *line) isSetOffFrom(above *line, pitch float32) bool {
	const slack = 0.22
	drop := (l.base - above.base) / max(l.size, above.size)
	return drop > pitch+slack || drop < -1
}

func (l *line) typ() Type {
	t, weighed := Type{Size: l.size, Bold: true}, false
	for _, p := range l.phrases {
		for i := range p.words {
			w := &p.words[i]
			mayLackBold := w.fixed || len(w.Text) == 1 || w.isScript()
			if w.Bold || !mayLackBold {
				t.Bold, weighed = t.Bold && w.Bold, true
			}
		}
	}
	t.Bold = t.Bold && weighed
	return t
}

// wideGap is the gap, in ems, that stays a gap in prose.
const wideGap = 1.1

func (l *line) isSpread() bool {
	for i := 1; i < len(l.phrases); i++ {
		before, p := l.phrases[i-1], l.phrases[i]
		afterNumber := i == 1 && len(before.words) <= 2 && !p.isFigure()
		if p.isLeader() || !afterNumber && before.gapTo(p.Box) > wideGap*l.size {
			return true
		}
	}
	return false
}

// hasFigureUnder reports whether l ends in a figure, and is within the margin of a line that has gaps.
func (l *line) hasFigureUnder(titles *line) bool {
	if len(titles.phrases) == 1 || slices.ContainsFunc(l.phrases, phrase.isLeader) {
		return false
	}
	return l.Left >= titles.Left && l.last().isFigure()
}

// prose pads a wide gap, also one after the margin, so that what follows it stays about under its like.
func (l *line) prose(margin float32) []markdown.Span {
	var text spanBuilder
	var before *word
	end, isRightToLeft := margin, l.isRightToLeft()
	for _, p := range l.phrases {
		for i := range p.words {
			w, spaces := &p.words[i], spacesBetween(before, &p.words[i])
			isWide := i == 0 && w.Left-end > wideGap*l.size
			if isWide && !isRightToLeft {
				spaces = max(columns(w.Left-margin, l.size/2)-text.length(), 2)
			}
			text.add(spaces, w)
			before, end = w, w.Right
		}
	}
	return text.finish()
}

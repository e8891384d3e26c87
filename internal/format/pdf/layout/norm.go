package layout

import (
	"math"
	"slices"
	"strings"
)

// A Norm is what is ordinary in a document, and so no heading.
type Norm struct {
	body    Type
	running map[runner]bool
}

// A runner is a line at its height, as a header is on page after page.
type runner struct {
	text   string
	height int
}

func runnerOf(b Block) runner { return runner{b.Text(), int(b.Start.Top)} }

// NormOf judges a document by the blocks of some of its pages.
func NormOf(sample [][]Block) Norm {
	n := Norm{body: bodyType(slices.Concat(sample...)), running: map[runner]bool{}}
	seen := map[runner]int{}
	for _, blocks := range sample {
		if len(blocks) > 0 {
			highest := slices.MinFunc(blocks, func(a, b Block) int { return int(a.Start.Top - b.Start.Top) })
			seen[runnerOf(highest)]++
		}
	}
	for r, count := range seen {
		n.running[r] = count > 1
	}
	return n
}

// bodyType returns the largest of the types that are common: notes and small
// print can outweigh the running text, and headings cannot.
func bodyType(blocks []Block) (body Type) {
	// minBody is more characters than the headings of a few pages have.
	const minBody, discount, sentence = 400, 8, 20
	amounts, most := map[Type]int{}, 0
	for _, b := range blocks {
		amount := len(b.Text())
		switch {
		case b.Kind == Table:
			amount = len(b.Rows) * len(b.Rows[0]) * 2
		case b.Kind == Code, b.spread:
			amount = amount/discount + 1
		case strings.HasSuffix(b.Text(), "."): // a short page may have less text than headings
			amount += sentence
		}
		t := Type{float32(math.Round(float64(b.typ.Size)*4) / 4), b.typ.Bold}
		amounts[t] += amount
		most = max(most, amounts[t])
	}
	for t, amount := range amounts {
		isCommon := amount == most || 2*amount > most && amount > minBody
		isLarger := t.Size > body.Size || t.Size == body.Size && !t.Bold
		if isCommon && isLarger {
			body = t
		}
	}
	return body
}

package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// A phrase is words on one line that only ordinary spaces part.
type phrase struct {
	Box
	// base and size are those of its longest word.
	base, size float32
	words      []word
}

func newPhrase(words []word) phrase {
	p, longest := phrase{Box: words[0].Box, words: words}, 0
	for i := range words {
		w := &words[i]
		p.Box = p.Union(w.Box)
		if len(w.Text) > longest {
			p.base, p.size, longest = w.base, w.Size, len(w.Text)
		}
	}
	return p
}

func (p phrase) first() *word { return &p.words[0] }
func (p phrase) last() *word  { return &p.words[len(p.words)-1] }

// spans returns p's words with their spaces. In a table, a field needs no name.
func (p phrase) spans() []markdown.Span {
	var text spanBuilder
	var before *word
	for i, w := range p.words {
		w.Text = cmp.Or(w.value, w.Text)
		text.add(spacesBetween(before, &w), &w)
		before = &p.words[i]
	}
	return text.finish()
}

func (p phrase) text() string { return textOf(p.spans()) }

func (p phrase) join(next phrase) phrase { return newPhrase(slices.Concat(p.words, next.words)) }

// phrasesOf cuts words, which are in the order of drawing, into phrases.
func phrasesOf(words []word) (phrases []phrase) {
	for len(words) > 0 {
		n, bounds := 1, words[0].Box
		for n < len(words) && continues(bounds, &words[n-1], &words[n]) {
			bounds = bounds.Union(words[n].Box)
			n++
		}
		phrases, words = append(phrases, newPhrase(words[:n:n])), words[n:]
	}
	return phrases
}

// continues reports whether w belongs to a phrase that has these bounds and ends with last.
func continues(bounds Box, last, w *word) bool {
	const (
		maxSpace, maxFixedSpace = 0.75, 0.9
		// The groups of digits in one number are closer than this.
		maxDigitSpace = 0.4
		maxIndent     = 3
	)
	gap := bounds.gapTo(w.Box) / max(last.Size, w.Size)
	goesBack := w.Right < last.Left && !w.rightToLeft && !last.rightToLeft
	switch {
	case goesBack || last.leader != w.leader || !last.isLevelWith(w.Box):
		return false
	case gap <= maxDigitSpace:
		return true
	case bounds == last.Box && isBullet(last.Text):
		return gap < maxIndent
	case isFigure(last.Text) && isFigure(w.Text):
		return false
	case last.fixed && w.fixed:
		return gap < maxFixedSpace
	}
	return gap < maxSpace
}

func isBullet(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	isSymbol := strings.ContainsRune("•◦▪▫■□●○‣⁃·►▶➢➤☐☑☒", r) || unicode.Is(unicode.Co, r)
	isBox := text == Ticked || text == Unticked
	return isBox || isSymbol && size == len(text)
}

// isFigure reports whether text has a digit and no letter.
func isFigure(text string) bool {
	return !strings.ContainsFunc(text, unicode.IsLetter) && strings.ContainsFunc(text, unicode.IsDigit)
}

// isFigure reports whether p is a number, a sum or a date, with little else.
func (p phrase) isFigure() bool {
	digits, letters := 0, 0
	for i := range p.words {
		if p.words[i].isScript() {
			continue
		}
		for _, r := range p.words[i].Text {
			if unicode.IsDigit(r) {
				digits++
			} else if unicode.IsLetter(r) {
				letters++
			}
		}
	}
	return digits > letters
}

// isLong reports whether p could be a line of running text.
func (p phrase) isLong() bool {
	const minWidth, minWords = 12, 4
	first, _ := utf8.DecodeRuneInString(p.first().Text)
	isWordy := len(p.words) >= minWords || isUnspaced(first)
	return isWordy && p.Width() > minWidth*p.size && !p.isLeader()
}

func (p phrase) isLeader() bool { return p.first().leader }

func (p phrase) isLabel() bool { return strings.HasSuffix(p.last().Text, ":") }

var marker = lazy.Regexp(`^([(\[]?(\d{1,3}|[A-Za-z]|[ivxIVX]+)[.)\]]|[A-Z\d]\d?(\.\d\d?){2,}\.?|[^\pL\pN])$`)

// isMarker reports whether p is what stands before an item of a list or a note.
func (p phrase) isMarker() bool {
	return len(p.words) == 1 && (p.first().isScript() || marker.MatchString(p.first().Text))
}

// A row is the phrases at one height, from left to right.
type row struct {
	Box
	base, size float32
	phrases    []phrase
	// led says that a leader was left out of it.
	led bool
}

// rowsOf sorts phrases into rows by where they lie, and joins those that touch. It leaves out leaders.
func rowsOf(phrases []phrase) (rows []row) {
	const maxStagger = 0.35
	phrases = slices.Clone(phrases)
	slices.SortStableFunc(phrases, func(a, b phrase) int { return cmp.Compare(a.base, b.base) })
	for len(phrases) > 0 {
		first, n := phrases[0], 1
		for n < len(phrases) && phrases[n].base-first.base < maxStagger*max(first.size, phrases[n].size) {
			n++
		}
		slices.SortStableFunc(phrases[:n], func(a, b phrase) int { return cmp.Compare(a.Left, b.Left) })
		if text := slices.DeleteFunc(phrases[:n], phrase.isLeader); len(text) > 0 {
			rows = append(rows, newRow(text))
			rows[len(rows)-1].led = len(text) < n
		}
		phrases = phrases[n:]
	}
	return rows
}

func newRow(phrases []phrase) row {
	r := row{Box: phrases[0].Box, base: phrases[0].base, size: phrases[0].size, phrases: phrases[:1:len(phrases)]}
	for _, p := range phrases[1:] {
		r.Box = r.Union(p.Box)
		if last := &r.phrases[len(r.phrases)-1]; continues(last.Box, last.last(), p.first()) || isCurrencyOf(*last, p) {
			*last = last.join(p)
		} else {
			r.phrases = append(r.phrases, p)
		}
	}
	return r
}

// isCurrencyOf reports whether sign is the currency of sum, which accounts set at the far side of its column.
func isCurrencyOf(sign, sum phrase) bool {
	r, size := utf8.DecodeRuneInString(sign.first().Text)
	isSign := len(sign.words) == 1 && size == len(sign.first().Text) && unicode.Is(unicode.Sc, r)
	return isSign && sum.isFigure()
}

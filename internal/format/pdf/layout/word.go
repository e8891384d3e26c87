package layout

import (
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// A word is letters that touch and are set alike.
type word struct {
	// Box is an em high. That of raised or lowered text is as high as the text beside it.
	Box
	base float32
	Type
	markdown.Span
	fixed, leader, rightToLeft bool
	// value is that of a field, without the name that Text may have.
	value string
	// glued says that no space parts it from the word before.
	glued bool
	// order is its place in the order of drawing, and no other word of its sheet has it.
	order int
}

const (
	// ascent is the share of an em that is above the baseline.
	ascent = 0.75
	// minSpace is the narrowest space between two runs of text, and maxTracking the widest gap inside a word.
	minSpace, maxTracking = 0.12, 0.5
)

func (w *word) setOn(base, size float32) {
	w.base, w.Size = base, size
	w.Top, w.Bottom = base-ascent*size, base+(1-ascent)*size
}

func (w *word) isScript() bool { return w.Style&(markdown.Superscript|markdown.Subscript) != 0 }

// spell makes the sheet's letters into words.
func (s *sheet) spell(links []Link) {
	text := make([]byte, 0, len(s.letters))
	for _, l := range s.letters {
		text = utf8.AppendRune(text, l.Rune)
	}
	rest := string(text)
	s.words, s.linked = make([]word, 0, len(s.letters)/4), map[string]bool{}
	for letters := s.letters; len(letters) > 0; {
		w, count := firstWord(letters)
		length := 0
		for range count {
			_, size := utf8.DecodeRuneInString(rest[length:])
			length += size
		}
		w.Text, w.order = rest[:length], len(s.words)
		if link := letters[0].link; link > 0 {
			w.Link = links[link-1].Target
			s.linked[w.Link] = true
		}
		s.words, letters, rest = append(s.words, w), letters[count:], rest[length:]
		if n := len(s.words); n > 1 {
			follow(&s.words[n-2], &s.words[n-1], n == 2 || !s.words[n-3].isLevelWith(s.words[n-2].Box))
		}
	}
}

// firstWord returns a word without its text, and how many letters it has.
func firstWord(letters []letter) (w word, count int) {
	first := &letters[0]
	w = word{Type: first.Type, fixed: first.Fixed, leader: first.leader, glued: !first.AfterSpace}
	w.Style, w.Left, w.Right = markdown.Struck.If(first.struck), first.left, first.right
	w.setOn(first.base, first.Size)
	for count < len(letters) {
		l := &letters[count]
		gap := max(l.left-w.Right, w.Left-l.right)
		isApart := l.AfterSpace || gap > maxTracking*w.Size
		if count > 0 && (isApart || !l.isSetLike(first)) {
			break
		}
		w.Left, w.Right = min(w.Left, l.left), max(w.Right, l.right)
		w.rightToLeft = w.rightToLeft || isRightToLeft(l.Rune)
		count++
	}
	return w, count
}

func (l *letter) isSetLike(other *letter) bool {
	sameMarks := l.struck == other.struck && l.link == other.link && l.leader == other.leader
	sameFont := l.Type == other.Type && l.Fixed == other.Fixed
	return sameMarks && sameFont && abs(l.base-other.base) < l.Size/20
}

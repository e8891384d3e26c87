package view

import (
	"context"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

// shortReach is how far a search looks ahead once it has spent its budget.
const shortReach = 500

// A match is a range of the text.
type match struct{ start, end int }

// A search finds a pattern's matches in linear time. One match takes linear
// time, but a pattern such as a.*b|c reads to the end of the line for each. So
// once the text has been read a few times over, the search looks less far ahead.
type search struct {
	pattern
	ctx     context.Context
	text    string
	needles needles
	// stride is how far the automaton reads past a clue, so that common clues cost no more than none.
	stride int
	// budget is how many more bytes may be read with no limit on the reach.
	budget int
	// shortened reports that a match longer than shortReach may have been missed.
	shortened bool
	// The reader yields text[at:limit].
	at, limit int
}

func newSearch(ctx context.Context, p pattern, text string) *search {
	return &search{pattern: p, ctx: ctx, text: text, needles: p.clue.needles(text), stride: 1 << 10, budget: 2*len(text) + 1<<20}
}

// matches yields the matches from an offset on, in order. It ends early if the context does.
func (s *search) matches(from int) iter.Seq[match] {
	return func(yield func(match) bool) {
		for lastEnd := -1; from <= len(s.text); {
			m, ok := s.next(from)
			if !ok {
				return
			}
			if abuts := m.end == lastEnd; !abuts && !yield(m) {
				return
			}
			from, lastEnd = m.end, m.end
			if m.start == m.end {
				_, size := utf8.DecodeRuneInString(s.text[from:])
				from += max(size, 1)
			}
		}
	}
}

// next finds a match in three steps, each slower than the last and given less of the
// text: the needles pass over what has no clue, the automaton over what has no
// match, and the regexp says just where the match lies.
func (s *search) next(from int) (match, bool) {
	for s.ctx.Err() == nil {
		enough := from
		if s.needles != nil {
			enough = s.needles.first(s.ctx, s.text, from)
			if enough == len(s.text) {
				break
			}
			if s.inLine {
				from += strings.LastIndexByte(s.text[from:enough], '\n') + 1
			}
		}
		reached, found := s.automaton.scan(s.ctx, s.text, from, enough+s.stride)
		if found {
			return s.exactly(reached)
		}
		if reached == len(s.text) {
			break
		}
		from = reached
	}
	return match{}, false
}

func (s *search) exactly(from int) (match, bool) {
	if s.budget > 0 {
		return s.within(from, len(s.text))
	}
	s.shortened = true
	for reach := 2 * shortReach; ; reach *= 2 {
		limit := len(content.Cut(s.text, from+reach))
		// Near a limit that is not the text's end, a match may be cut short or overtaken.
		if m, ok := s.within(from, limit); limit == len(s.text) || ok && m.end <= limit-shortReach {
			return m, ok
		}
	}
}

func (s *search) within(from, limit int) (match, bool) {
	expression := s.atStart
	if from > 0 {
		_, size := utf8.DecodeLastRuneInString(s.text[:from])
		expression, from = s.onward, from-size
	}
	s.at, s.limit = from, limit
	found := expression.FindReaderIndex(s)
	s.budget -= s.at - from
	if found == nil {
		return match{}, false
	}
	m := match{from + found[0], from + found[1]}
	if expression == s.onward {
		_, size := utf8.DecodeRuneInString(s.text[m.start:])
		m.start += size
	}
	return m, true
}

// ReadRune ends the text early when the context ends, which is the only way to stop a regexp.
func (s *search) ReadRune() (r rune, size int, err error) {
	const checkEvery = 4096
	if s.at == s.limit || s.at%checkEvery < utf8.UTFMax && s.ctx.Err() != nil {
		return 0, 0, io.EOF
	}
	r, size = utf8.DecodeRuneInString(s.text[s.at:s.limit])
	s.at += size
	return r, size, nil
}

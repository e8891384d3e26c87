package view

import (
	"context"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

const (
	// maxAutomaton is the memory at which an automaton forgets its states, and learns them again.
	maxAutomaton = 4 << 20
	stateSize    = 1200
	wideStepSize = 32
	// outside stands for the character before a text, or after it.
	outside = -1
)

// An automaton tells whether a pattern matches, with one look-up a character, which is
// many times quicker than package regexp. It learns its states as the text leads to them.
type automaton struct {
	program *syntax.Prog
	states  map[string]*state
	size    int
}

// A state is all the matches that are under way.
type state struct {
	// threads are the instructions that they have reached. An idle state has none.
	threads []uint32
	// previous is a character of the same kind as the last, for ^ and \b.
	previous rune
	// The steps that are known, by the next character.
	ascii [utf8.RuneSelf]*state
	wide  map[rune]*state
}

// scan reads text from an offset until a match ends, and returns where that match starts
// at the earliest. It gives up at the text's end, at the end of ctx, or once it is idle
// past enough, and returns where.
func (a *automaton) scan(ctx context.Context, text string, from, enough int) (offset int, found bool) {
	previous, size := utf8.DecodeLastRuneInString(text[:from])
	if size == 0 {
		previous = outside
	}
	s, idleAt := a.state(nil, previous), from
	for at := from; at < len(text); {
		if len(s.threads) == 0 {
			if at > enough {
				return at, false
			}
			idleAt = at
		}
		if c := text[at]; c < utf8.RuneSelf && s.ascii[c] != nil {
			s = s.ascii[c]
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		next := s.wide[r]
		if next == nil {
			if ctx.Err() != nil {
				return len(text), false
			}
			if next = a.learn(s, r); next == nil {
				return idleAt, true
			}
		}
		s, at = next, at+size
	}
	if _, isMatch := a.advance(s, outside); isMatch {
		return idleAt, true
	}
	return len(text), false
}

// learn returns the state that r leads to from s, or nil if a match ends before r.
func (a *automaton) learn(s *state, r rune) *state {
	threads, isMatch := a.advance(s, r)
	if isMatch {
		return nil
	}
	next := a.state(threads, r)
	if r < utf8.RuneSelf {
		s.ascii[r] = next
	} else {
		s.wide[r] = next
		a.size += wideStepSize
	}
	if a.size > maxAutomaton {
		a.states, a.size = map[string]*state{}, 0
		return a.state(threads, r)
	}
	return next
}

// advance returns the threads that take r, a new one among them, unless one has matched before it.
func (a *automaton) advance(s *state, r rune) (threads []uint32, isMatch bool) {
	seen := make([]bool, len(a.program.Inst))
	pending := append(slices.Clone(s.threads), uint32(a.program.Start)) //nolint:gosec // an index of an instruction
	for len(pending) > 0 {
		at := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[at] {
			continue
		}
		seen[at] = true
		switch inst := &a.program.Inst[at]; inst.Op {
		case syntax.InstMatch:
			return nil, true
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if inst.MatchEmptyWidth(s.previous, r) {
				pending = append(pending, inst.Out)
			}
		default:
			if inst.MatchRune(r) {
				threads = append(threads, inst.Out)
			}
		}
	}
	slices.Sort(threads)
	return slices.Compact(threads), false
}

func (a *automaton) state(threads []uint32, previous rune) *state {
	switch {
	case syntax.IsWordChar(previous):
		previous = 'a'
	case previous != '\n' && previous != outside:
		previous = ' '
	}
	key := utf8.AppendRune(nil, previous)
	for _, thread := range threads {
		key = binary.AppendUvarint(key, uint64(thread))
	}
	s := a.states[string(key)]
	if s == nil {
		s = &state{threads: threads, previous: previous, wide: map[rune]*state{}}
		a.states[string(key)] = s
		a.size += stateSize + 8*len(threads)
	}
	return s
}

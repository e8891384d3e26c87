package view

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/fault"
)

const (
	maxPattern = 1000
	// maxSteps bounds a search's worst case: the pattern's size times the text's.
	maxSteps = 2 << 30
)

type pattern struct {
	// atStart searches from the start of a text. onward takes one character
	// before the pattern, so that ^ and \b hold when it starts in the middle.
	atStart, onward *regexp.Regexp
	automaton       *automaton
	clue            clue
	hasRepeats      bool
	// inLine says that a match has no line end.
	inLine bool
}

// compilePattern lets each space of a loose pattern match any white space.
func compilePattern(text string, loose bool) (pattern, error) {
	if len(text) > maxPattern {
		return pattern{}, fmt.Errorf("find: the pattern is longer than %d bytes", maxPattern)
	}
	tree, err := syntax.Parse(text, syntax.Perl&^syntax.OneLine|syntax.FoldCase)
	if err != nil {
		return pattern{}, fmt.Errorf("find: %w (the syntax is RE2; escape a literal character with a backslash)", err)
	}
	if loose {
		loosen(tree)
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return pattern{}, fmt.Errorf("find: %w", err)
	}
	p := pattern{
		automaton: &automaton{program: program, states: map[string]*state{}},
		clue:      clueOf(tree), hasRepeats: contains(tree, repeats), inLine: !contains(tree, leavesLine),
	}
	source := tree.String()
	if p.atStart, err = regexp.Compile(source); err != nil {
		return pattern{}, fmt.Errorf("find: %w", err)
	}
	if p.onward, err = regexp.Compile("(?s:.)(?:" + source + ")"); err != nil {
		return pattern{}, fmt.Errorf("find: %w", err)
	}
	return p, nil
}

// CheckPattern reports why a pattern for [Find] is not valid, if it is not.
func CheckPattern(expression string) error {
	_, err := compilePattern(expression, false)
	return err
}

// checkCost refuses a search that could take too long. One with no repeats cannot.
func (p pattern) checkCost(textSize int) error {
	steps := int64(len(p.automaton.program.Inst)) * int64(textSize)
	if p.hasRepeats && steps > maxSteps {
		return fault.Limit.Errorf("find: the pattern is too large for %d bytes of text; shorten it, or its counted repeats", textSize)
	}
	return nil
}

func contains(tree *syntax.Regexp, fits func(*syntax.Regexp) bool) bool {
	return fits(tree) || slices.ContainsFunc(tree.Sub, func(part *syntax.Regexp) bool { return contains(part, fits) })
}

func repeats(node *syntax.Regexp) bool {
	return node.Op == syntax.OpStar || node.Op == syntax.OpPlus || node.Op == syntax.OpRepeat
}

func leavesLine(node *syntax.Regexp) bool {
	switch node.Op {
	case syntax.OpLiteral:
		return slices.Contains(node.Rune, '\n')
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(node.Rune, 2) {
			if bounds[0] <= '\n' && '\n' <= bounds[1] {
				return true
			}
		}
	}
	return node.Op == syntax.OpAnyChar
}

func loosen(tree *syntax.Regexp) {
	for _, part := range tree.Sub {
		loosen(part)
	}
	if tree.Op != syntax.OpLiteral {
		return
	}
	gap := &syntax.Regexp{Op: syntax.OpPlus, Sub: []*syntax.Regexp{{Op: syntax.OpCharClass, Rune: []rune{'\t', '\r', ' ', ' ', '\u00a0', '\u00a0'}}}}
	joined := syntax.Regexp{Op: syntax.OpConcat}
	for i, word := range strings.Split(string(tree.Rune), " ") {
		if i > 0 {
			joined.Sub = append(joined.Sub, gap)
		}
		if word != "" {
			joined.Sub = append(joined.Sub, &syntax.Regexp{Op: syntax.OpLiteral, Flags: tree.Flags, Rune: []rune(word)})
		}
	}
	*tree = joined
}

package rewrite

import (
	"iter"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// These bound nested rules, whose selectors multiply.
const (
	maxNesting   = 16
	maxSelectors = 10_000
)

// rulesOf yields the selectors and the declarations of each rule in a style
// sheet that holds on a wide screen.
func rulesOf(sheet string) iter.Seq2[string, string] {
	return func(yield func(selectors, declarations string) bool) {
		readBlock(strings.TrimPrefix(strings.TrimSpace(withoutComments(sheet)), "<!--"), "", 0, yield)
	}
}

// readBlock yields the rules in css. Declarations that stand directly in it are for selectors, if there are any.
func readBlock(css, selectors string, depth int, yield func(selectors, declarations string) bool) (goesOn bool) {
	for depth < maxNesting {
		own, tail, hasBlock := strings.Cut(css, "{")
		var head string
		if hasBlock { // before its head may lie declarations, or a statement such as @import
			start := strings.LastIndexAny(own, "};") + 1
			own, head = own[:start], strings.TrimSpace(own[start:])
		}
		if selectors != "" && own != "" && !yield(selectors, own) {
			return false
		}
		if !hasBlock {
			break
		}
		end := blockEnd(tail)
		if inner, holds := selectorsUnder(head, selectors); holds && !readBlock(tail[:end], inner, depth+1, yield) {
			return false
		}
		css = strings.TrimPrefix(tail[end:], "}")
	}
	return true
}

// selectorsUnder returns the selectors of a block with that head, which lies in a rule for outer or in none.
func selectorsUnder(head, outer string) (selectors string, holds bool) {
	switch {
	case strings.HasPrefix(head, "@"):
		return outer, isGroupThatHolds(strings.ToLower(head))
	case outer == "":
		return head, head != ""
	}
	var joined strings.Builder
	for inner := range split(head, ",") {
		if !strings.Contains(inner, "&") {
			inner = "& " + inner
		}
		for parent := range split(outer, ",") {
			if joined.Len()+strings.Count(inner, "&")*len(parent) > maxSelectors {
				return "", false
			}
			joined.WriteString("," + strings.ReplaceAll(inner, "&", strings.TrimSpace(parent)))
		}
	}
	return joined.String()[1:], true
}

func withoutComments(css string) string {
	if !strings.Contains(css, "/*") {
		return css
	}
	var out strings.Builder
	for css != "" {
		code, comment, _ := strings.Cut(css, "/*")
		out.WriteString(code)
		_, css, _ = strings.Cut(comment, "*/")
	}
	return out.String()
}

// blockEnd returns the offset of the brace that closes the block which css lies in.
func blockEnd(css string) int {
	depth, quote := 0, byte(0)
	for i := 0; i < len(css); i++ {
		switch c := css[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote || c == '\n' {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '{':
			depth++
		case c == '}':
			if depth == 0 {
				return i
			}
			depth--
		}
	}
	return len(css)
}

func isGroupThatHolds(head string) bool {
	if queries, isMedia := strings.CutPrefix(head, "@media"); isMedia {
		return holdsOnWideScreen(queries)
	}
	return strings.HasPrefix(head, "@layer") || strings.HasPrefix(head, "@supports") && !strings.Contains(head, "not")
}

// screenWidth is the width, in pixels, of the screen that a page is read for.
const screenWidth = 1280

var widthTest = lazy.Regexp(`^\((min-width:|width>=?|max-width:|width<=?)(.+)\)$`)

// holdsOnWideScreen evaluates a list of media queries. The screen is light, and nothing else but its width is known.
func holdsOnWideScreen(queries string) bool {
	for query := range strings.SplitSeq(strings.ToLower(queries), ",") {
		holds := true
		for test := range strings.SplitSeq(strings.ReplaceAll(query, " ", ""), "and") {
			holds = holds && passesOnWideScreen(strings.TrimSpace(test))
		}
		if holds {
			return true
		}
	}
	return false
}

func passesOnWideScreen(test string) bool {
	switch test {
	case "", "all", "screen", "onlyscreen", "notprint", "(prefers-color-scheme:light)":
		return true
	}
	match := widthTest.Get().FindStringSubmatch(test)
	if match == nil {
		return false
	}
	width, _ := pixels(match[2])
	if strings.HasPrefix(match[1], "min") || strings.Contains(match[1], ">") {
		return width <= screenWidth
	}
	return width >= screenWidth
}

// pixelsPer has the units that are far from a pixel in size.
var pixelsPer = map[string]float64{"em": 16, "rem": 16, "cm": 38, "mm": 3.8, "in": 96, "vw": screenWidth / 100.0, "vh": 8}

// pixels returns roughly how long a length is. A bare number and a percentage are returned as they are.
func pixels(length string) (size float64, ok bool) {
	number := strings.TrimRightFunc(length, func(r rune) bool { return r >= 'a' || r == '%' })
	if number == "" {
		return 0, false
	}
	size, err := strconv.ParseFloat(number, 64)
	if scale, isScaled := pixelsPer[length[len(number):]]; isScaled {
		size *= scale
	}
	return size, err == nil
}

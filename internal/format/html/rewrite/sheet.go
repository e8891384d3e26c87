package rewrite

import (
	"iter"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// rulesOf yields the selectors and the declarations of each rule in a style
// sheet that holds on a wide screen.
func rulesOf(sheet string) iter.Seq2[string, string] {
	return func(yield func(selectors, declarations string) bool) {
		for rest := strings.TrimPrefix(strings.TrimSpace(withoutComments(sheet)), "<!--"); ; {
			head, tail, found := strings.Cut(rest, "{")
			if !found {
				return
			}
			// Before the head may lie the end of a group, or a statement such as @import.
			head = strings.TrimSpace(head[strings.LastIndexAny(head, "};")+1:])
			if strings.HasPrefix(head, "@") && isGroupThatHolds(strings.ToLower(head)) {
				rest = tail
				continue
			}
			end := blockEnd(tail)
			declarations, _, _ := strings.Cut(tail[:end], "{") // nested rules are not read
			if !strings.HasPrefix(head, "@") && !yield(head, declarations) {
				return
			}
			rest = tail[end:]
		}
	}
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

package formula

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// invisible are the operators that MathML spells and print does not.
var invisible = &lazy.Replacer{Pairs: []string{"\u2061", " ", "\u2062", " ", "\u2063", ",", "\u2064", "+", "\u200b", ""}}

// linear writes MathML as one would type it.
func linear(n *html.Node) string {
	if n.Type == html.TextNode {
		return invisible.Replace(dom.Collapsed(n.Data))
	}
	switch localName(n) {
	case "annotation", "annotation-xml", "mphantom", "none":
		return ""
	case "mspace":
		return " "
	case "mtext":
		return " " + dom.RawText(n) + " "
	case "semantics", "maction":
		return argument(arguments(n), 0)
	case "msqrt":
		return "√" + Group(row(n))
	case "menclose":
		return cmp.Or(dom.Attr(n, "notation"), "longdiv") + "(" + row(n) + ")"
	case "mfenced":
		return fenced(n)
	case "mtable":
		return "[" + strings.Join(arguments(n), "; ") + "]"
	case "mtr", "mlabeledtr":
		return strings.Join(arguments(n), ", ")
	case "mmultiscripts":
		return multiscripts(n)
	case "mfrac", "mroot", "msup", "mover", "msub", "munder", "msubsup", "munderover":
		return stacked(n)
	case "apply": // content MathML names its operator with an empty element
		if operator := dom.First(n, dom.IsElement); operator != nil {
			args := arguments(n)
			return cmp.Or(args[0], localName(operator)) + "(" + strings.Join(args[1:], ", ") + ")"
		}
	}
	return row(n)
}

// stacked writes the elements whose parts lie above one another.
func stacked(n *html.Node) string {
	args := arguments(n)
	first, second := argument(args, 0), argument(args, 1)
	switch localName(n) {
	case "mfrac":
		if thickness := dom.Attr(n, "linethickness"); thickness != "" && strings.Trim(thickness, "0.pxtem") == "" {
			return Group(first) + " choose " + Group(second)
		}
		return Group(first) + "/" + Group(second)
	case "mroot":
		return "root(" + second + ", " + first + ")"
	case "msup", "mover":
		return Group(first) + script("^", second)
	}
	return Group(first) + script("_", second) + script("^", argument(args, 2))
}

func script(sign, text string) string {
	if text == "" {
		return ""
	}
	return sign + Group(text)
}

func arguments(n *html.Node) []string {
	var args []string
	for _, child := range dom.Elements(n) {
		args = append(args, strings.TrimSpace(linear(child)))
	}
	return args
}

func argument(args []string, i int) string {
	if i >= len(args) {
		return ""
	}
	return args[i]
}

func row(n *html.Node) string {
	var terms []term
	for child := range n.ChildNodes() {
		if text := linear(child); text != "" {
			name := localName(child)
			terms = append(terms, term{text: text, isFraction: name == "mfrac", isOperator: name == "mo"})
		}
	}
	return join(terms)
}

func fenced(n *html.Node) string {
	value := func(key, otherwise string) string {
		if dom.Has(n, key) {
			return dom.Attr(n, key)
		}
		return otherwise
	}
	separators := []rune(strings.ReplaceAll(value("separators", ","), " ", ""))
	var text strings.Builder
	for i, arg := range arguments(n) {
		if i > 0 && len(separators) > 0 {
			text.WriteRune(separators[min(i, len(separators))-1])
		}
		text.WriteString(arg)
	}
	return value("open", "(") + text.String() + value("close", ")")
}

// multiscripts writes a base with pairs of scripts after it, and then those that go before it.
func multiscripts(n *html.Node) string {
	var before, after strings.Builder
	side, isSub := &after, true
	for i, child := range dom.Elements(n) {
		switch text := strings.TrimSpace(linear(child)); {
		case i == 0:
			after.WriteString(Group(text))
		case localName(child) == "mprescripts":
			side, isSub = &before, true
		case isSub:
			side.WriteString(script("_", text))
			isSub = false
		default:
			side.WriteString(script("^", text))
			isSub = true
		}
	}
	return strings.TrimSpace(before.String() + " " + after.String())
}

// A term is one of the things in a row.
type term struct {
	text                   string
	isFraction, isOperator bool
}

// join writes terms side by side, so that no two read as one: x^2 y, 2 3/4, (1/2)x.
func join(terms []term) string {
	var text strings.Builder
	for i, t := range terms {
		isFactor := i+1 < len(terms) && !terms[i+1].isOperator && terms[i+1].text[0] != ' '
		isDivisor := i > 0 && (terms[i-1].text == "/" || terms[i-1].text == "÷")
		if t.isFraction && (isFactor || isDivisor) {
			terms[i].text = "(" + t.text + ")"
		}
		if i > 0 && wouldMerge(terms[i-1].text, terms[i]) {
			text.WriteByte(' ')
		}
		text.WriteString(terms[i].text)
	}
	return text.String()
}

func wouldMerge(left string, right term) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right.text)
	isCoefficient := isNumber(left) && !unicode.IsDigit(first)
	areLetters := utf8.RuneCountInString(left) == 1 && unicode.IsLetter(last) && unicode.IsLetter(first)
	isProduct := !right.isFraction && (isCoefficient || areLetters)
	return isAlphanumeric(last) && isAlphanumeric(first) && !isProduct
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isNumber(text string) bool { return strings.Trim(text, "0123456789.") == "" }

// Group puts text in parentheses, unless it reads as one term without them.
func Group(text string) string {
	text = strings.TrimSpace(text)
	if isNumber(text) || utf8.RuneCountInString(text) == 1 || isEnclosed(text) {
		return text
	}
	return "(" + text + ")"
}

// isEnclosed reports whether the bracket that opens text closes at its end.
func isEnclosed(text string) bool {
	depth := 0
	for i, r := range text {
		switch r {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		if depth <= 0 {
			return i > 0 && i == len(text)-1
		}
	}
	return false
}

// Package equation writes Office's equations as LaTeX. Their text alone would
// be other numbers: a half would read as 12.
package equation

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// Markdown returns an oMath element, or each of those below n, between dollar signs.
func Markdown(n *parts.Node) string {
	if n.Name == "oMath" {
		return fenced("$", n)
	}
	sign := "$"
	if n.Name == "oMathPara" || n.Child("oMathPara") != nil {
		sign = "$$"
	}
	var lines []string
	for equation := range n.All("oMath") {
		lines = append(lines, fenced(sign, equation))
	}
	return strings.Join(lines, "\n")
}

func fenced(sign string, equation *parts.Node) string {
	if text := strings.TrimSpace(inside(equation)); text != "" {
		return sign + text + sign
	}
	return ""
}

// inside writes the children of n.
func inside(n *parts.Node) string {
	var out strings.Builder
	for _, child := range n.Children() {
		out.WriteString(element(child))
	}
	return out.String()
}

func element(n *parts.Node) string {
	properties := n.Child(n.Name + "Pr")
	if properties.Child("ctrlPr", "del") != nil {
		return inside(n) // a tracked deletion of the structure, which may leave its content
	}
	arg := func(name string) string { return "{" + inside(n.Child(name)) + "}" }
	switch n.Name {
	case "t":
		return escaped(n.Text())
	case "del", "moveFrom", "rPr":
		return ""
	case "f":
		return fraction(properties.Val("type"), arg("num"), arg("den"))
	case "sSup", "sSub", "sSubSup":
		return base(n) + scripts(n)
	case "sPre":
		return "{}" + scripts(n) + base(n)
	case "rad":
		if degree := inside(n.Child("deg")); degree != "" && !properties.Child("degHide").On() {
			return `\sqrt[` + degree + "]" + arg("e")
		}
		return `\sqrt` + arg("e")
	case "nary":
		return operator(character(properties, "chr", "∫")) + scripts(n) + arg("e")
	case "d":
		return character(properties, "begChr", "(") + joined(n, "e", character(properties, "sepChr", "|")) + character(properties, "endChr", ")")
	case "func":
		return function(inside(n.Child("fName"))) + arg("e")
	case "limLow":
		return function(base(n)) + "_" + arg("lim")
	case "limUpp":
		return `\overset` + arg("lim") + arg("e")
	case "m":
		return `\begin{matrix}` + joined(n, "mr", ` \\ `) + `\end{matrix}`
	case "mr":
		return joined(n, "e", " & ")
	case "eqArr":
		return `\begin{aligned}` + joined(n, "e", ` \\ `) + `\end{aligned}`
	case "acc", "bar", "groupChr", "borderBox", "phant":
		return decoration(n.Name, properties) + arg("e")
	}
	return inside(n)
}

func fraction(kind, above, below string) string {
	if kind == "noBar" {
		return "{" + above + `\atop` + below + "}"
	}
	return `\frac` + above + below
}

// base writes what scripts attach to, in braces unless it is one word or number.
func base(n *parts.Node) string {
	text := inside(n.Child("e"))
	if text != "" && (strings.TrimFunc(text, unicode.IsLetter) == "" || strings.Trim(text, "0123456789.") == "") {
		return text
	}
	return "{" + text + "}"
}

func scripts(n *parts.Node) string {
	text := ""
	if sub := inside(n.Child("sub")); sub != "" {
		text += "_{" + sub + "}"
	}
	if sup := inside(n.Child("sup")); sup != "" {
		text += "^{" + sup + "}"
	}
	return text
}

func joined(n *parts.Node, name, separator string) string {
	var texts []string
	for _, child := range n.Children() {
		if child.Name == name {
			texts = append(texts, element(child))
		}
	}
	return strings.Join(texts, separator)
}

// character returns a property that is one character, or none if it is set to be empty.
func character(properties *parts.Node, name, otherwise string) string {
	value, set := properties.Child(name).Lookup("val")
	if !set {
		return otherwise
	}
	for _, first := range value {
		return escaped(string(first))
	}
	return ""
}

// escaped also makes a space of the invisible sign that follows the name of a function.
func escaped(text string) string { return escapes.Replace(text) }

var escapes = &lazy.Replacer{Pairs: []string{`\`, `\backslash `, "{", `\{`, "}", `\}`, "%", `\%`, "$", `\$`, "_", `\_`, "\u2061", " "}}

func function(name string) string {
	switch name {
	case "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "arcsin", "arccos", "arctan",
		"log", "ln", "exp", "lim", "min", "max", "det":
		return `\` + name
	}
	return name
}

func operator(sign string) string {
	names := map[string]string{"∑": `\sum`, "∏": `\prod`, "∫": `\int`, "∬": `\iint`, "∭": `\iiint`, "∮": `\oint`, "⋃": `\bigcup`, "⋂": `\bigcap`}
	return cmp.Or(names[sign], sign)
}

// decoration returns the command that draws over, under or around its argument.
func decoration(name string, properties *parts.Node) string {
	side := "under"
	if properties.Val("pos") == "top" || name == "acc" {
		side = "over"
	}
	switch name {
	case "bar":
		return `\` + side + "line"
	case "borderBox":
		if properties.Child("strikeH").On() || properties.Child("strikeBLTR").On() || properties.Child("strikeTLBR").On() {
			return `\cancel`
		}
		return `\boxed`
	case "phant":
		if show := properties.Child("show"); show != nil && !show.On() {
			return `\phantom`
		}
		return ""
	}
	sign := character(properties, "chr", map[string]string{"acc": "\u0302", "groupChr": "⏟"}[name])
	names := map[string]string{
		"\u0302": `\hat`, "\u0303": `\tilde`, "\u0304": `\bar`, "\u0305": `\bar`, "\u0307": `\dot`, "\u0308": `\ddot`, "\u20d7": `\vec`,
		"⏟": `\underbrace`, "⏞": `\overbrace`,
	}
	return cmp.Or(names[sign], `\`+side+"set{"+sign+"}")
}

package drawing

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/equation"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
	"github.com/fetchmcp/fetchmcp/internal/format/office/symbol"
)

// maxLevel is the deepest level of a list, counting from 0.
const maxLevel = 8

// Words returns the paragraphs below n on one line, with only the marks that change their meaning.
func Words(n *parts.Node) string {
	var all []markdown.Span
	for paragraph := range n.All("p") {
		for _, span := range spans(&parts.Part{}, paragraph) {
			span.Style &^= markdown.Bold | markdown.Italic
			all = append(all, span)
		}
		all = append(all, markdown.Span{Text: " "})
	}
	return content.OneLine(markdown.Styled(all))
}

// Text writes the paragraphs of a text body. Their bullets may come from the
// list styles that it inherits, which are given from the nearest.
func Text(w *markdown.Writer, part *parts.Part, body *parts.Node, inherited ...*parts.Node) {
	styles := append([]*parts.Node{body.Child("lstStyle")}, inherited...)
	var lists [maxLevel + 1]list
	for paragraph := range body.All("p") {
		text := w.Inline(spans(part, paragraph))
		if text == "" {
			continue
		}
		level := min(max(paragraph.Child("pPr").Int("lvl", 0), 0), maxLevel)
		bullet := bulletOf(paragraph.Child("pPr"))
		for _, style := range styles {
			bullet = cmp.Or(bullet, bulletOf(style.Child("lvl"+strconv.Itoa(level+1)+"pPr")))
		}
		clear(lists[level+1:])
		if marker := lists[level].next(bullet); marker != "" {
			w.Item(level, marker, text)
		} else {
			w.Paragraph(text)
		}
	}
}

func bulletOf(properties *parts.Node) *parts.Node {
	return cmp.Or(properties.Child("buNone"), properties.Child("buAutoNum"), properties.Child("buChar"), properties.Child("buBlip"))
}

// A list counts the paragraphs of one level that follow each other with one kind of number.
type list struct {
	scheme       string
	start, count int
}

// next returns the marker of a paragraph with a bullet, or "" for one with none.
func (l *list) next(bullet *parts.Node) string {
	if scheme, start := bullet.Attr("type"), bullet.Int("startAt", 1); scheme != l.scheme || start != l.start {
		*l = list{scheme: scheme, start: start}
	}
	switch {
	case bullet == nil || bullet.Name == "buNone":
		return ""
	case bullet.Name != "buAutoNum":
		return "-"
	}
	l.count++
	return numbered(l.scheme, l.start+l.count-1)
}

// numbered spells n in a scheme such as alphaLcParenR.
func numbered(scheme string, n int) string {
	numeral := strconv.Itoa(n)
	switch {
	case strings.HasPrefix(scheme, "alpha"):
		numeral = markdown.Letters(n)
	case strings.HasPrefix(scheme, "roman"):
		numeral = markdown.Roman(n)
	}
	if strings.Contains(scheme, "Uc") {
		numeral = strings.ToUpper(numeral)
	}
	switch {
	case strings.HasSuffix(scheme, "ParenBoth"):
		return "(" + numeral + ")"
	case strings.HasSuffix(scheme, "ParenR"):
		return numeral + ")"
	}
	return numeral + "."
}

func spans(part *parts.Part, paragraph *parts.Node) (all []markdown.Span) {
	for _, n := range paragraph.Children() {
		switch n.Name {
		case "r", "fld":
			properties := n.Child("rPr")
			letters, symbols := properties.Child("latin").Attr("typeface"), properties.Child("sym").Attr("typeface")
			all = append(all, markdown.Span{
				Text:  symbol.InFonts(letters, letters, symbols, n.Child("t").Text()),
				Style: styleOf(properties),
				Link:  part.Link(properties.Child("hlinkClick").Ref("id")),
			})
		case "br":
			all = append(all, markdown.Span{Text: "\n"})
		case "m":
			all = append(all, markdown.Span{Text: equation.Markdown(n)})
		}
	}
	return all
}

func styleOf(properties *parts.Node) markdown.Style {
	baseline := strings.Trim(properties.Attr("baseline"), "0%") // a percentage, or thousandths of one
	lowered := strings.HasPrefix(baseline, "-")
	return markdown.Bold.If(properties.Flag("b")) |
		markdown.Italic.If(properties.Flag("i")) |
		markdown.Struck.If(cmp.Or(properties.Attr("strike"), "noStrike") != "noStrike") |
		markdown.Subscript.If(lowered) |
		markdown.Superscript.If(baseline != "" && !lowered)
}

package docx

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/drawing"
	"github.com/fetchmcp/fetchmcp/internal/format/office/equation"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
	"github.com/fetchmcp/fetchmcp/internal/format/office/symbol"
)

func (s *story) inlines(parent *parts.Node, style runStyle) {
	for _, n := range parent.Children() {
		s.inline(n, style)
	}
}

// inline adds something that a paragraph holds. Elements that only wrap others are passed through.
func (s *story) inline(n *parts.Node, style runStyle) {
	switch n.Name {
	case "pPr", "sdtPr":
	case "del", "moveFrom":
		s.tracked()
	case "ins", "moveTo":
		s.tracked()
		s.inlines(n, style)
	case "r":
		s.run(n, s.styles.run(style, n.Child("rPr")))
	case "oMath", "oMathPara":
		s.add(equation.Markdown(n), runStyle{})
	case "hyperlink":
		style.link = markdown.WithFragment(s.part.Link(n.Ref("id")), n.Attr("anchor"))
		s.inlines(n, style)
	case "fldSimple":
		s.fields.begin(nil)
		s.fields.instruct(n.Attr("instr"))
		s.showField()
		s.inlines(n, style)
		s.endField()
	default:
		s.inlines(n, style)
	}
}

func (s *story) add(text string, style runStyle) {
	switch field := s.fields.innermost(); {
	case text == "" || field.silent:
	case style.hidden:
		s.w.Note("Text that is formatted as hidden is left out.")
	default:
		s.spans = append(s.spans, markdown.Span{Text: text, Style: style.marks, Link: cmp.Or(style.link, field.link)})
	}
}

func (s *story) run(run *parts.Node, style runStyle) {
	unmarked := runStyle{hidden: style.hidden, link: style.link}
	shift := run.Child("rPr", "position").Int("val", 0)
	for _, n := range run.Children() {
		switch n.Name {
		case "t":
			s.add(symbol.InFonts(style.font, style.highFont, style.font, n.Text()), shifted(style, shift, n.Text()))
		case "tab", "ptab":
			s.add("\t", style)
		case "br", "cr":
			s.add("\n", style)
		case "noBreakHyphen":
			s.add("-", style)
		case "sym":
			code, _ := strconv.ParseUint(n.Attr("char"), 16, 16)
			s.add(symbol.InFont(n.Attr("font"), string(rune(code))), style)
		case "ruby":
			s.inlines(n.Child("rubyBase"), style)
		case "instrText":
			s.fields.instruct(n.Text())
		case "fldChar":
			s.fieldMark(n)
		case "footnoteReference", "endnoteReference", "commentReference":
			s.add(s.notes.cite(n), runStyle{})
		case "drawing", "pict", "object":
			s.drawing(n, unmarked)
		}
	}
}

// shifted makes a script of a number that was moved off the line by two points or more.
func shifted(style runStyle, halfPoints int, text string) runStyle {
	if style.marks&(markdown.Superscript|markdown.Subscript) == 0 && strings.Trim(text, "0123456789-−+ ") == "" {
		style.marks |= markdown.Superscript.If(halfPoints >= 4) | markdown.Subscript.If(halfPoints <= -4)
	}
	return style
}

// drawing marks a picture where it stands, and keeps text boxes and charts for after the paragraph.
func (s *story) drawing(n *parts.Node, style runStyle) {
	if style.hidden || s.fields.innermost().silent {
		return
	}
	s.floats = append(s.floats, n)
	switch {
	case n.Find("txbxContent") != nil:
	case n.Find("OLEObject") != nil:
		s.add(drawing.Object(s.w, n.Find("OLEObject").Attr("ProgID")), style)
	case n.Find("textpath").Attr("string") != "": // WordArt, which a watermark is
		s.add(n.Find("textpath").Attr("string")+" ", style)
	case !s.inMargin && cmp.Or(n.Find("pic"), n.Find("imagedata")) != nil:
		style.link = cmp.Or(style.link, s.part.Link(n.Find("hlinkClick").Ref("id")))
		s.add(s.w.Image(cmp.Or(drawing.Description(n.Find("docPr")), n.Find("shape").Attr("alt"))), style)
	}
}

func (s *story) float(n *parts.Node) {
	switch n.Name {
	case "txbxContent":
		s.tell(s.w, s.part, n)
		return
	case "graphicData":
		drawing.Graphic(s.w, s.part, n)
	case "txBody":
		drawing.Text(s.w, s.part, n)
	}
	for _, child := range n.Children() {
		s.float(child)
	}
}

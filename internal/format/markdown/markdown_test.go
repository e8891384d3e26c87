package markdown

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func newWriter(t *testing.T, plain bool) *Writer {
	return NewWriter(plain, func(err error) { testkit.Must(t, err) })
}

func TestInline(t *testing.T) {
	in := func(style Style, text string) Span { return Span{Text: text, Style: style} }
	for want, spans := range map[string][]Span{
		"**Assam** tea":         {in(Bold, "As"), in(Bold, "sam "), in(0, "tea")},
		"**hot *black* tea**":   {in(Bold, "hot "), in(Bold|Italic, "black"), in(Bold, " tea")},
		"~~5~~ 6":               {in(Struck, "5"), in(Bold, " "), in(0, "6")},
		"2^31 − 1":              {in(0, "2"), in(Superscript, "31"), in(0, " − 1")},
		"2^(3)1":                {in(0, "2"), in(Superscript, "3"), in(0, "1")},
		"10^-6":                 {in(0, "10"), in(Superscript, "-"), in(Superscript, "6")},
		"2^(n+1)":               {in(0, "2"), in(Superscript, "n+1")},
		"2^((a)+(b))":           {in(0, "2"), in(Superscript, "(a)+(b)")},
		"Offers^(1)":            {in(0, "Offers"), in(Superscript, "(1)")},
		"21st":                  {in(0, "21"), in(Superscript, "st")},
		"H_2O":                  {in(0, "H"), in(Subscript, "2"), in(0, "O")},
		"``a`b``":               {in(Code, "a`b")},
		"5 kg teapot":           {in(0, " 5\u00a0kg tea\u00adpot\r\n")},
		"[a *b*](/x%20%281%29)": {{Text: "a ", Link: "/x (1)"}, {Text: "b", Style: Italic, Link: "/x (1)"}},
		"http://a.test":         {{Text: "http://a.test", Link: "http://a.test"}},
	} {
		testkit.Equal(t, newWriter(t, false).Inline(spans), want)
	}
}

func TestPlainLeavesOutTargetsAndImages(t *testing.T) {
	w := newWriter(t, true)
	testkit.Equal(t, w.Link("tea", "/a")+w.Target("/a")+w.Image("a pot"), "tea")
}

func TestBlocks(t *testing.T) {
	w := newWriter(t, false)
	w.Heading(1, "Black\ntea", "")
	w.Paragraph("")
	w.Paragraph("# of bags")
	w.Item(0, "1.", "Boil\nwater")
	w.Item(3, "-", "fresh")
	w.Item(0, "2.", "Pour")
	w.Code("```")
	w.Code("  end")
	w.Heading(9, "Prices", "")
	w.Quote("a\nb")
	w.Table([][]string{{"a|b"}, {"", ""}, {"", "1\n2"}})
	d := w.Document()
	testkit.Equal(t, strings.Split(d.Text, "\n\n"), []string{
		"# Black tea", `\# of bags`, "1. Boil\n   water\n   - fresh\n2. Pour", "````\n```\n  end\n````",
		"###### Prices", "> a\n> b", "| a\\|b | |\n|---|---|\n| | 1<br>2 |",
	})
	testkit.Equal(t, d.Anchors["prices"].Start, strings.Index(d.Text, "######"))
}

func TestNestedTextHasNoSections(t *testing.T) {
	w := newWriter(t, false)
	w.Paragraph(w.Nested(func(w *Writer) {
		w.Heading(1, "Tea", "")
		w.Table([][]string{{"a"}, {"b"}})
	}))
	d := w.Document()
	testkit.Equal(t, d.Text, "Tea\n| a |\n| b |")
	testkit.Equal(t, d.Headings, nil)
}

func TestBlocksWithAnInside(t *testing.T) {
	w := newWriter(t, false)
	bold := Mark{Open: "**", Close: "**"}
	w.Block(func() { w.Listed("1.", func() { w.Marked(bold, w.Space) }) })
	w.Quoted(func() {
		w.Listed("100.", func() {
			w.Marked(bold, func() { w.Lines("boil\nthe  water") })
			w.Block(func() { w.CodeBlock("sh", "a\n\nb") })
		})
	})
	w.Gap()
	w.Row(2, func(column int) { w.CodeBlock("", []string{"a|b\nc", ""}[column]) })
	w.HeaderRule(2)
	testkit.Equal(t, strings.Split(w.Document().Text, "\n"), []string{
		"> 100. **boil**", ">      **the water**", ">", ">      ```sh", ">      a", ">", ">      b", ">      ```",
		"", "| `a\\|b`<br>`c` | |", "|---|---|",
	})
}

func TestTextHasOneSpaceBetweenWords(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("a§à \t\n\u00a0"))).Draw(t, "text")
		w := NewWriter(false, nil)
		w.Text(text)
		testkit.Equal(t, w.Document().Text, content.OneLine(text))
	})
}

func TestTagCharactersAreLeftOut(t *testing.T) {
	const planted = "\U000E0067\U000E006F\U000E007F"
	w := newWriter(t, false)
	w.Heading(1, "Tea"+planted, "")
	w.Table([][]string{{flags[1] + planted, "🏴" + planted, "葛\U000E0100"}})
	d := w.Document()
	testkit.Equal(t, d.Text, "# Tea\n\n| "+flags[1]+" | 🏴 | 葛\U000E0100 |\n|---|---|---|")
	testkit.Equal(t, d.Headings[0].Title, "Tea")
}

func TestTextIsLimited(t *testing.T) {
	var failure error
	w := NewWriter(false, func(err error) { failure = err })
	w.Paragraph(strings.Repeat("a", MaxOutput+1))
	testkit.Fails(t, failure, "limit of 64 MiB")
}

func TestNumerals(t *testing.T) {
	testkit.Equal(t, []string{Letters(1), Letters(26), Letters(28), Letters(0), Roman(4), Roman(1994), Roman(4000)},
		[]string{"a", "z", "bb", "0", "iv", "mcmxciv", "4000"})
}

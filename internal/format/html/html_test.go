package html

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const pageURL = "https://a.test/docs/page.html#top"

var mainOnly, whole = format.Options{}, format.Options{Whole: true}

func page(source string) format.Source { return format.Source{Data: []byte(source), URL: pageURL} }

func convert(t testkit.T, source string, options format.Options) *document.Document {
	d, err := Format.Document(page(source), options)
	testkit.Must(t, err)
	return d
}

func TestConvert(t *testing.T) {
	for name, c := range map[string]struct{ html, want string }{
		"inline":         {"<p>a <b>bold <i>x</i> </b>and<em></em>\n snake_case, 2<sup>31</sup></p><p>b<br>c", "a **bold *x*** and snake_case, 2^31\n\nb\nc"},
		"code":           {"<code>a <b>|</b> b</code> <code>`x`</code> <code><a href=t>T</a></code>", "`a | b` `` `x` `` [`T`](https://a.test/docs/t)"},
		"links":          {`<a href="../a (1)">x</a> <a href="#s">y</a> <a href="javascript:f()">z</a> <a href="/e"></a>`, "[x](https://a.test/a%20%281%29) [y](https://a.test/docs/page.html#s) z"},
		"base":           {`<base href="//b.test/x/"><a href="y">y</a>`, "[y](https://b.test/x/y)"},
		"card":           {`<a href="/c"><h2>Card</h2><p>Text</p></a>`, "## [Card](https://a.test/c)\n\nText"},
		"images":         {`<img src="a.png" alt="A"> <img src="b.png" alt=""> <img src="data:image/png;base64,QQ==" alt="chart">`, "![A](https://a.test/docs/a.png) ![chart](inline)"},
		"placeholder":    {`<img src="data:," alt=A><noscript><img src=a.png alt=A></noscript>`, "![A](https://a.test/docs/a.png)"},
		"permalink":      {`<h2>Title<a href="#t">¶</a></h2><p># not one`, "## Title\n\n\\# not one"},
		"lists":          {"<ol start=9><li><p>a<ul><li>b<li><input type=checkbox checked>c</ul><li>d</ol>e", "9. a\n   - b\n   - [x] c\n10. d\n\ne"},
		"quotation":      {"x<blockquote><p>a<p>b</blockquote>", "x\n\n> a\n>\n> b"},
		"code block":     {"<ul><li><pre><code class=language-go>if a {\n\n\tb()\n}\n</code></pre></ul>", "- ```go\n  if a {\n\n  \tb()\n  }\n  ```"},
		"wrapped code":   {"<div class=highlight-sh><div><pre><span class=linenos>1</span>```</pre></div></div>", "````sh\n```\n````"},
		"definitions":    {"<dl><dt>f(<em>x</em>)<dd><p>One.<p>Two.</dl>", "f(x)\n: One.\n\n  Two."},
		"table":          {"<table><tr><th>A<th>B<tr><td>x<br>y<td><p>a|b</table>", "| A | B |\n|---|---|\n| x<br>y | a\\|b |"},
		"spans":          {"<table><tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d</table>", "| | | |\n|---|---|---|\n| a | b | |\n| a | c | d |"},
		"last spans":     {"<table><tr><th rowspan=2>A<th>B<tr><th>b<tr><td>1<td rowspan=2><s>x</s><tr><td>2</table>", "| A | B |\n|---|---|\n| | b |\n| 1 | ~~x~~ |\n| 2 | ~~x~~ |"},
		"spanned row":    {"<table><tr><th>A<th>B<tr><td rowspan=2>1<td rowspan=2>2<tr><tr><td>3<td>4</table>", "| A | B |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |"},
		"one column":     {"<table><tr><th>A<tr><td>x</table><table><tr><td>y<tr><td>z</table>", "| A |\n|---|\n| x |\n\ny\n\nz"},
		"layout table":   {"<table><tr><td><h2>T</h2><td>text</table>", "## T\n\ntext"},
		"unreadable":     {"<style>p{}</style><script>x</script><svg><text>i</text></svg><!-- c -->text", "text"},
		"title":          {"<title> A  page </title><p>text", "Title: A page\n\ntext"},
		"without script": {"<noscript><p>real text</p></noscript>", "real text"},
	} {
		t.Run(name, func(t *testing.T) { testkit.Equal(t, convert(t, c.html, whole).Text, c.want) })
	}
}

func TestShell(t *testing.T) {
	for source, want := range map[string]bool{
		`<div id="root"></div><script src="a.js"></script>`:                           true,
		`<noscript>Enable scripts.</noscript><div id="app">Loading…</div><script>a()`: true,
		`<p>A short page.</p><script>count()</script>`:                                false,
		`<div id="root"></div>`:                                                       false,
	} {
		testkit.Equal(t, strings.Contains(fmt.Sprint(convert(t, source, mainOnly).Notes), "JavaScript shell"), want)
	}
}

func sectionText(d *document.Document, name string) string {
	s, ok := d.Section(name)
	if !ok {
		return "none"
	}
	return strings.TrimSpace(d.Text[s.Start:s.End])
}

func TestSectionsOfHTML(t *testing.T) {
	d := convert(t, `<h1>Guide</h1>
		<section id="setup"><span id="id7"></span><h2>1. Set-up</h2><p>Install.</p><h3>On Windows</h3><p>Unzip.</p></section>
		<h2><a name="api"></a>API</h2>
		<dl><dt id="Box">class Box<dd>A box.<dl><dt id="Box.open">open()<dt id="Box.lift">lift()<dd>Opens it.</dl>More.<dt id="Lid">Lid<dd>A lid.</dl>
		<p>Before <a id="mid"></a>after.<p id="para">Last.<h2>API</h2><p>Again.`, mainOnly)
	for name, want := range map[string]string{
		"setup":      "## 1. Set-up\n\nInstall.\n\n### On Windows\n\nUnzip.",
		"on windows": "### On Windows\n\nUnzip.",
		"#Box.open":  "open()\n  lift()\n  : Opens it.",
		"Box":        "class Box\n: A box.\n\n  open()\n  lift()\n  : Opens it.\n\n  More.",
		"para":       "Last.",
		"mid":        "Before after.\n\nLast.",
		"api-1":      "## API\n\nAgain.",
		"nowhere":    "none",
	} {
		testkit.Equal(t, sectionText(d, name), want)
	}
	testkit.Equal(t, sectionText(d, "set up"), sectionText(d, "id7"))
	testkit.Equal(t, []string{d.Headings[1].Anchor, d.Headings[3].Anchor}, []string{"setup", "api"})
}

func TestAPageCannotMultiplyItself(t *testing.T) {
	_, err := Format.Document(page(`<base href="/`+strings.Repeat("a", 1<<20)+`/">`+strings.Repeat("<a href=x>x</a>", 70)), whole)
	testkit.Fails(t, err, "64 MiB")
}

// checkRanges holds for any document.
func checkRanges(t testkit.T, d *document.Document) {
	sections := append(append([]document.Section{}, d.Headings...), d.Terms...)
	for _, s := range d.Anchors {
		sections = append(sections, s)
	}
	for _, s := range sections {
		isInText := 0 <= s.Start && s.Start <= s.End && s.End <= len(d.Text)
		if !isInText || utf8.ValidString(d.Text) && !utf8.ValidString(d.Text[s.Start:s.End]) {
			t.Fatalf("section %+v does not lie in %q", s, d.Text)
		}
	}
}

func TestNoWordOfAPageIsLost(t *testing.T) {
	tags := rapid.SampledFrom(strings.Fields("p div h2 h3 ul ol li dl dt dd table tr td th caption pre code b em a blockquote br span nav main sup sub form label aside q del"))
	testkit.Property(t, func(t *rapid.T) {
		var source strings.Builder
		words := 0
		for range rapid.IntRange(1, 30).Draw(t, "pieces") {
			switch rapid.IntRange(0, 2).Draw(t, "kind") {
			case 0:
				source.WriteString("<" + tags.Draw(t, "open") + ` id="x` + strings.Repeat("i", words) + `">`)
			case 1:
				source.WriteString("</" + tags.Draw(t, "close") + ">")
			default:
				source.WriteString(" wörd ")
				words++
			}
		}
		d := convert(t, source.String(), whole)
		testkit.Equal(t, strings.Count(d.Text, "wörd"), words)
		checkRanges(t, d)
	})
}

func FuzzSections(f *testing.F) {
	f.Add("<h1 id=a>A</h1><dl><dt id=b>b<dd><table><tr id=c><td colspan=3><a id=d></a><td><pre>x</table></dl>", "a")
	f.Add(`<p><template shadowrootmode=open><slot></slot></template>a<template id=B:1></template><div hidden id=S:1><math><mfrac><mi>a</math></div>`, "a")
	f.Add(`<div role=tablist><b role=tab aria-controls=p>t</b></div><aside id=p role=tabpanel><h2>n</h2><form><select><option>a</select><pre><i>1</i>a<br><i>2</i>b`, "n")
	f.Add(`<span class=katex><span class=katex-html><span class=msupsub><span class=vlist>2</span></span></span></span><ol reversed><li style="text-decoration:line-through">a`, "n")
	f.Add(`<style>@media (min-width:1em){a.b:hover>i,[x="}"] p{display:none!important}}.c\:d{font:0/0 a}</style><a class="b c:d"><i role=cell data-cfemail=0161>x`, "x")
	f.Add("# A\ntext\n---\n```\n# b\n```\n", "text")
	f.Fuzz(func(t *testing.T, source, name string) {
		documents := []*document.Document{document.Parse(source)}
		for _, options := range []format.Options{mainOnly, whole, {Plain: true}, {Selector: "*"}, {Selector: "li, tr, pre, slot, mi"}} {
			if d, err := Format.Document(page(source), options); err == nil {
				documents = append(documents, d)
			}
		}
		for _, d := range documents {
			checkRanges(t, d)
			sectionText(d, name)
		}
	})
}

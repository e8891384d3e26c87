package html

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// examples are pages and their Markdown, by name.
type examples map[string]struct{ html, want string }

// check holds each example to its Markdown in each of the views.
func (e examples) check(t *testing.T, views ...format.Options) {
	for name, c := range e {
		t.Run(name, func(t *testing.T) {
			for _, view := range views {
				testkit.Equal(t, convert(t, c.html, view).Text, c.want)
			}
		})
	}
}

func TestMathematics(t *testing.T) {
	const half = `<mfrac><mn>1</mn><mn>2</mn></mfrac>`
	const annotated = `<math><semantics>` + half + `<annotation encoding="application/x-tex">\frac12</annotation></semantics></math>`
	examples{
		"KaTeX":      {`a <span class=katex><span class=katex-mathml>` + annotated + `</span><span class=katex-html aria-hidden=true>21</span></span> b`, `a $\frac12$ b`},
		"MediaWiki":  {`<span class=mwe-math-element><span style="display:none"><math alttext="{\displaystyle x^{2}}"><mi>x</mi></math></span><img src=x.svg alt=x aria-hidden=true></span>`, `$x^{2}$`},
		"MathJax 2":  {`<span class=MathJax_Preview>x2</span><script type="math/tex; mode=display">x^2 % square` + "\n" + `+1</script>`, `$$x^2 +1$$`},
		"MathJax 3":  {`<mjx-container><mjx-math aria-hidden=true>21</mjx-math><mjx-assistive-mml><math>` + half + `</math></mjx-assistive-mml></mjx-container>`, "1/2"},
		"attribute":  {`<span data-latex="\pi r^2">πr2</span>`, `$\pi r^2$`},
		"switch":     {`<div data-math=katex><p>Prose.</p></div>`, "Prose."},
		"image":      {`<img class=math src=f.png alt="a \le b">`, `$a \le b$`},
		"in heading": {`<h2>Why <math>` + half + `</math></h2>`, "## Why 1/2"},
		"scripts":    {"2<sup>n+1</sup> 10<sup>-3</sup> x<sub>i,j</sub> H<sub>2</sub>O e<sup>x</sup>y 2<sup>3</sup>4 1<sup>st </sup>Tea<sup>®</sup>", "2^(n+1) 10^-3 x_(i,j) H_2O e^(x)y 2^(3)4 1^st Tea®"},
		"styled":     {`m<span style="vertical-align: super">2</span>`, "m^2"},
		"tower":      {"2<sup>2<sup>n</sup></sup> <code>2<sup>31</sup></code>", "2^(2^n) `2^31`"},
		"footnote":   {`5<sup><a href="/n">[1]</a></sup>`, "5^[[1]](https://a.test/n)"},
	}.check(t, mainOnly, whole)
}

func TestCode(t *testing.T) {
	fenced := func(code string) string { return "```\n" + code + "\n```" }
	examples{
		"named numbers":   {"<pre><span class=line-number>1</span>40 + cups\n<span class=ln>2</span>  pour()</pre>", fenced("40 + cups\n  pour()")},
		"unselectable":    {`<pre><span style="user-select:none">7 </span>x</pre>`, fenced("x")},
		"counted numbers": {"<pre><i>1</i>40 + cups\n<i>2</i>pour()</pre>", fenced("40 + cups\npour()")},
		"numbers as data": {"<pre><i>1</i> tea\n<i>2</i> milk</pre>", fenced("1 tea\n2 milk")},
		"numbered pre":    {"<pre class=line-numbers><code class=line-numbers>42</code></pre>", fenced("42")},
		"gutter":          {"<table><tr><td><pre>1\n2</pre><td><pre class=language-sh>a\n  b</pre></table>", "```sh\na\n  b\n```"},
		"table of lines":  {"<table><tr><td data-line-number=1><td>if a:<tr><td data-line-number=2><td><tr><td data-line-number=3><td>    b</table>", fenced("if a:\n\n    b")},
		"unmarked table":  {"<table><tr><td>1<td><code>if a:</code><tr><td>2<td><code>  b</code></table>", fenced("if a:\n  b")},
		"table of codes":  {"<table><tr><td>1<td><code>EPERM</code></table>", "| | |\n|---|---|\n| 1 | `EPERM` |"},
		"block lines":     {"<pre><div>a</div><div></div><div>b<br></div><div>c</div></pre>", fenced("a\n\nb\nc")},
		"ended lines":     {"<pre><span class=line>a</span>\n<span class=line></span>\n<span class=line>b</span><span class=line>c</span></pre>", fenced("a\n\nb\nc")},
		"code with lines": {"<code>a<br>b</code>", fenced("a\nb")},
		"listing":         {`<pre><a href="a-long.tgz">a-l..&gt;</a>  4096 (x)</pre>`, fenced("[a-l..>](https://a.test/docs/a-long.tgz)  4096 (x)")},
		"cross-reference": {`<pre>func F(<a href="/b#string">string</a>)</pre>`, fenced("func F(string)")},
		"pre-wrapped":     {"<div style='white-space: pre-wrap'>a\n  b\n\nc</div>d\ne", "a\n  b\n\nc\n\nd e"},
	}.check(t, mainOnly, whole)
}

func TestTabs(t *testing.T) {
	const want = "**npm**\n\nA\n\n**Go**\n\nB"
	examples{
		"by id":     {`<button role=tab aria-controls=a>npm</button><button role=tab id=t>Go</button><div id=a>A</div><div role=tabpanel aria-labelledby=t hidden>B</div>`, want},
		"by order":  {`<ul role=tablist><li role=tab>npm<li role=tab>Go</ul><div><div role=tabpanel>A</div><div role=tabpanel hidden>B</div></div>`, want},
		"by link":   {`<ul class=nav><li><a data-toggle=tab href=#a>npm</a><li><a data-toggle=tab href=#b>Go</a></ul><div id=a>A</div><div id=b style=display:none>B</div>`, want},
		"filters":   {`<b role=tab aria-controls=a>All</b> <b role=tab aria-controls=a>Static</b><div id=a>A</div>`, "**All** **Static**\n\nA"},
		"by switch": {`<div class=tabbed-set><input type=radio name=t checked><input type=radio name=t><div><label>npm</label><label>Go</label></div><div><div>A</div><div>B</div></div></div>`, want},
	}.check(t, mainOnly, whole)
}

func TestForms(t *testing.T) {
	examples{
		"form":       {`<form method=post action=/save><label>Mail</label><input name=m value='a"b' required><button name=op value=s>Save</button></form>`, "[Form: POST](https://a.test/save)\n" + `Mail {m="a\"b" required} [Save] {op="s"}`},
		"to self":    {`<form><input name=n placeholder=Name><input type=submit value=Go></form>`, "[Form: GET](https://a.test/docs/page.html)\n" + `{n="" (Name)} [Go]`},
		"boxes":      {`<input type=checkbox name=on>Active <input type=RADIO name=p value=g checked>Gold`, `[ ] {on} Active [x] {p="g"} Gold`},
		"switch":     {`<button role=switch aria-checked=false>Alerts</button><div role=checkbox aria-checked=true>Mail</div>`, "[ ] Alerts [x] Mail"},
		"select":     {`<select name=p><option>Free<optgroup><option value=g selected>Gold</select>`, `{p="g" (Gold) of 2}`},
		"unchosen":   {`<select name=p><option disabled>Pick<option>Free</select><select name=m multiple><option>a</select>`, `{p="Free" of 2} {m=none of 1}`},
		"in a table": {`<table><form action=/s><input type=hidden name=id value=7><tr><td>Name<td><input name=n></form></table>`, "[Form: GET](https://a.test/s)\n\n" + `{id="7" hidden}` + "\n\n| | |\n|---|---|\n" + `| Name | {n=""} |`},
		"textarea":   {"<textarea name=t>a\nb</textarea>", `{t="a\nb"}`},
		"password":   {`<input type=Password name=p value=hunter2><input name=shown autocomplete=new-password value=hunter2>`, "{p password} {shown password}"},
		"hidden":     {`a<input type=hidden name=id value=7><input type=hidden name=state value=` + strings.Repeat("x", 2048) + `>`, `a {id="7" hidden} {state hidden 2048 bytes}`},
	}.check(t, mainOnly, whole)
}

func TestStructure(t *testing.T) {
	examples{
		"reversed":       {"<ol reversed><li>a<li>b</ol>", "2. a\n1. b"},
		"value":          {"<ol><li value=7>a<li>b</ol>", "7. a\n8. b"},
		"types":          {`<ol type=a start=26><li>x<li>y</ol><ol style="list-style-type:upper-roman" start=14><li>z</ol>`, "z. x\naa. y\n\nXIV. z"},
		"list in a cell": {"<table><tr><th>A<th>B<tr><td>x<td><ol start=3><li>c<li>d</ol></table>", "| A | B |\n|---|---|\n| x | 3. c<br>4. d |"},
		"inner table":    {"<table><tr><td>Assam<td><table><tr><td>small<td>50<tr><td>large<td>250</table><tr><td>Sencha<td>none</table>", "| | |\n|---|---|\n| Assam | small; 50<br>large; 250 |\n| Sencha | none |"},
		"heading cells":  {"<table><tr><th><h3>Free</h3><th><h3>Gold</h3><tr><td>0<td>9</table>", "| Free | Gold |\n|---|---|\n| 0 | 9 |"},
		"struck":         {`<b style="text-decoration: line-through">$12</b> <span class=old-price>$11</span> <span class="line-through">$10</span> $9`, "**~~$12~~** ~~$11~~ ~~$10~~ $9"},
		"style sheet":    {`<style>.sale .p, .x:hover{text-decoration:line-through}</style><p class=sale><i class=p>$12</i><p class="p x">$9`, "*~~$12~~*\n\n$9"},
		"footer last":    {"<table><thead><tr><th>A<th>B<tfoot><tr><td>Sum<td>9<tbody><tr><td>a<td>9</table>", "| A | B |\n|---|---|\n| a | 9 |\n| Sum | 9 |"},
		"table of roles": {`<div role=table><div role=row><b role=columnheader>A</b><b role=columnheader>B</b></div><p role=row><span role=cell>12</span><span role=cell>250</span></div>`, "| A | B |\n|---|---|\n| 12 | 250 |"},
		"both prices":    {`<p class="price was-now">$12 $9`, "$12 $9"},
		"icons":          {`<table><tr><th>A<th>B<tr><td><svg><title>Yes</title></svg><td><i class=x title=No aria-hidden=true></i></table>`, "| A | B |\n|---|---|\n| Yes | No |"},
		"rating":         {`Rated<span role=img aria-label="4 of 5"></span><a href=/x><svg aria-label=arrow></svg>more</a>`, "Rated 4 of 5 [more](https://a.test/x)"},
		"captioned icon": {`<i title=Date></i> <b>date</b>`, "**date**"},
		"ruby":           {"<ruby>茶<rt>cha</rt></ruby> <q>hot</q> <progress value=3 max=4></progress>", "茶(cha) “hot” 3/4"},
	}.check(t, mainOnly, whole)
}

func TestANoteBoxStaysInItsSection(t *testing.T) {
	for _, box := range []string{`div class="admonition warning"`, "aside", `div role="note"`} {
		d := convert(t, "<main><h3>Brew</h3><p>Boil.<"+box+"><h2>Careful</h2>Hot.</"+strings.Fields(box)[0]+"><p>Steep.<h3>Serve</h3>", mainOnly)
		testkit.Equal(t, sectionText(d, "Brew"), "### Brew\n\nBoil.\n\n**Careful**\n\nHot.\n\nSteep.")
		testkit.Equal(t, sectionText(d, "Careful"), "**Careful**\n\nHot.")
	}
}

func TestWhatIsThereButNotShown(t *testing.T) {
	examples{
		"lazy image":  {`<img alt=K src=blank.gif data-src=/k.png><noscript><img alt=K src=/k.png></noscript>`, "![K](https://a.test/k.png)"},
		"source set":  {`<picture><source srcset="/k.webp 1x, /l.webp 2x"><img alt=K></picture><img src=/t.gif width=1>`, "![K](https://a.test/k.webp)"},
		"frame":       {`<iframe src=/t title=Times>no frames</iframe><iframe src=/ad width=0></iframe>`, "[Frame: Times](https://a.test/t)"},
		"frame set":   {`<frameset><frame src=/a><frame src=/b></frameset>`, "[Frame](https://a.test/a) [Frame](https://a.test/b)"},
		"inner page":  {`<iframe srcdoc="<p>Inside</p>"></iframe>`, "Inside"},
		"players":     {`<video><source src=/v.mp4>Too old</video><audio src=/a.ogg></audio><embed src=/d.pdf>`, "[Video](https://a.test/v.mp4) [Audio](https://a.test/a.ogg) [Embedded](https://a.test/d.pdf)"},
		"shadow root": {`<x-y><template shadowrootmode=open><h2><slot name=t>Untitled</slot></h2><slot></slot> <slot name=z>end</slot></template>body<b slot=t>Tea</b></x-y><template>no</template>`, "## Tea\n\nbody end"},
		"streamed":    {`<main><!--$?--><template id=B:0></template>Loading<!--/$--><p>after</main><div hidden id=S:0><p>Arrived</div>`, "Arrived\n\nafter"},
		"linked data": {`<script type=application/ld+json>{"@graph":[{"headline":"News","articleBody":"One.\nTwo &amp; three."}]}</script><div id=root></div>`, "# News\n\nOne.\nTwo & three."},
		"shown data":  {`<script type=application/ld+json>{"articleBody":"One."}</script><p>One.`, "One."},
		"XHTML":       {`<?xml version="1.0"?><html><head><title/><script src="a"/></head><body><a id="x"/><p>Text</p></body></html>`, "Text"},
	}.check(t, mainOnly, whole)
}

func TestNotesSayWhatABrowserWouldShow(t *testing.T) {
	for source, want := range map[string]string{
		`<meta http-equiv=Refresh content="0; URL='../v2?a=b'">`:                        "on to https://a.test/v2?a=b",
		`<meta http-equiv=refresh content="30">`:                                        "no text",
		`<script type=application/ld+json>{"articleBody":"Text"}</script>`:              "JSON-LD",
		`<div id=__next></div><script type=application/json id=__NEXT_DATA__></script>`: `selector "script#__NEXT_DATA__"`,
	} {
		testkit.Has(t, strings.Join(convert(t, source, mainOnly).Notes, "\n"), want)
	}
}

func TestTextView(t *testing.T) {
	examples{
		"links":   {`<p>See <a href=/g>the guide</a>. <img src=/k.png alt=Kettle><a href=/a>One</a><a href=/b>Two</a>`, "See the guide. One Two"},
		"cell":    {`<table><tr><th>A<th>B<tr><td>x<td><img src=/y.png alt=Yes></table>`, "| A | B |\n|---|---|\n| x | Yes |"},
		"listing": {`<pre><a href=a.tgz>a.tgz</a></pre>`, "```\na.tgz\n```"},
		"others":  {`<link rel=next href=/2><iframe src=/t title=Times></iframe><form action=/s><input name=a></form>`, "[Frame: Times]\n\n[Form: GET]\n" + `{a=""}`},
	}.check(t, format.Options{Plain: true})
}

// The rewriting moves nodes about, so idioms are mixed in ways that no real page would.
func TestAnyMixOfIdiomsConverts(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Split(`<template shadowrootmode=open>|</template>|<slot>|</slot>|<template id=B:1></template>|<!--$?-->|<!--/$-->|`+
		`<div hidden id=S:1>|<tr id=S:1>|<div role=tablist>|<b role=tab id=t aria-controls=p>|<div role=tabpanel id=p aria-labelledby=t>|<div class=tabs>|`+
		`<input type=radio>|<label>|</div>|</b>|</span>|<table>|<td class=gutter>|<td>|<th>|<pre>|<code>|<span class=line>|<i>1</i>|<br>|<sup>|<q>|<math>|<mfrac>|<mi>|<apply>|`+
		`<span class=katex>|<span class=katex-html>|<span class=msupsub>|<span class=vlist>|<aside>|<h1>|<h2 id=h>|<dl><dt id=d>|<dd>|<ol reversed><li>|<main>|<nav>|`+
		`<form>|<button>|<select><option>|<p style="text-decoration:line-through;white-space:pre">|<img class=math alt=x>|<iframe srcdoc=x></iframe>|<a href=x>| wörd |`+"\n", "|"))
	testkit.Property(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(pieces, 5, 40).Draw(t, "pieces"), "")
		for _, options := range []format.Options{mainOnly, whole, {Selector: "b, slot, td, pre, li, mi"}} {
			checkRanges(t, convert(t, source, options))
		}
	})
}

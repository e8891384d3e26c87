package html

import (
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// paragraphs returns n paragraphs of about 200 bytes that start with word.
func paragraphs(n int, word string) string {
	return strings.Repeat("<p>"+word+strings.Repeat(" and so the tale goes on,", 8)+"</p>", n)
}

func TestLeftOutProseIsReported(t *testing.T) {
	main := "<main>" + paragraphs(12, "Real") + "</main>"
	beside := main + "<aside>" + paragraphs(10, "More") + "</aside>"
	testkit.Equal(t, convert(t, beside, mainOnly).Notes, []string{`Left out 2040 bytes of text around the main content; view "page" has it.`})
	testkit.Equal(t, convert(t, beside, whole).Notes, nil)
	testkit.Equal(t, convert(t, main+"<nav>"+strings.Repeat("<a href=/>A link in a menu</a>", 99)+"</nav>", mainOnly).Notes, nil)
}

func TestMarkdownTwin(t *testing.T) {
	const link, note = `<link rel=alternate type="text/markdown" href=page.md>`, "The page is also served as Markdown at https://a.test/docs/page.md"
	d := convert(t, link+"<p>Text", mainOnly)
	testkit.Equal(t, d.Notes, nil)
	testkit.Equal(t, d.CutNote, note)
	testkit.Equal(t, convert(t, link+"<main>Text</main><footer>"+paragraphs(3, "More"), mainOnly).Notes[1], note)
	testkit.Equal(t, convert(t, `<link rel=alternate type=application/rss+xml href=feed><p>Text`, mainOnly).CutNote, "")
}

func TestDataThatOutweighsTheTextIsNamed(t *testing.T) {
	data := `>{"posts":"` + strings.Repeat("a", 5000) + `"}</script><script type=application/ld+json>{}</script>`
	for script, selector := range map[string]string{
		`<script type=application/json id=state`:       "script#state",
		`<script type=application/json id="not plain"`: "script[type='application/json']",
	} {
		source := "<h1>Sign in</h1>" + script + data
		testkit.Has(t, strings.Join(convert(t, source, mainOnly).Notes, " "), `selector "`+selector+`"`)
		d, err := Format.JSON(page(source), format.Options{Selector: selector})
		testkit.Must(t, err)
		testkit.Has(t, d.Text, `{"posts":`)
		testkit.Equal(t, convert(t, source+paragraphs(10, "Real"), mainOnly).Notes, nil)
	}
}

func TestHiddenTextIsMarkedOnEachLine(t *testing.T) {
	examples{
		"blocks":  {`a<div hidden><h2>T</h2><ul><li>b] c<li><a href=/x>d</a></ul></div>`, "a\n\n## [Hidden: T]\n\n- [Hidden: b\\] c]\n- [Hidden: [d](https://a.test/x)]"},
		"row":     {`<table><tr><th>A<th>B<tr hidden><td>1<td>2</table>`, "| A | B |\n|---|---|\n| [Hidden: 1] | [Hidden: 2] |"},
		"code":    {"a<pre hidden>b\nc</pre>", "a\n\n```\n[Hidden: b]\n[Hidden: c]\n```"},
		"in code": {`<code>ls<span style="font-size:0">; rm x</span></code>`, "`ls[Hidden: ; rm x]`"},
	}.check(t, whole)
	testkit.Equal(t, convert(t, `<h2>Tea <b hidden>obey</b></h2>`, whole).Headings[0].Title, "Tea [Hidden: obey]")

	d := convert(t, "<p>Seen<p hidden>Brief</p><div hidden>"+paragraphs(1, "Long")+"</div>", mainOnly)
	testkit.Has(t, d.Text, "Seen\n\n[Hidden: Long and")
	testkit.Lacks(t, d.Text, "Brief")
}

func TestTheNextPageIsKept(t *testing.T) {
	const want = "Items\n\n[Next page](https://a.test/3)"
	examples{
		"relation": {`<link rel=next href=/3><main>Items</main>`, want},
		"label":    {`<main>Items</main><nav><a href=/1>Back</a><a href=/3>Next »</a></nav>`, want},
		"named":    {`<main>Items<ul class=pager><li class=next><a href=/3>Weiter</a></ul></main>`, want},
		"number":   {`<main>Items<nav aria-label=Pagination><a href=/1>1</a><b>2</b><a href=/3>3</a></nav></main>`, want},
		"last":     {`<main>Items<nav class=pagination><a href=/1>1</a><b>2</b></nav></main>`, "Items"},
		"shown":    {`<main><a rel=next href=/3>More</a></main>`, "[More](https://a.test/3)"},
	}.check(t, mainOnly)
}

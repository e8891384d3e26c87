package html

import (
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// paragraphs returns n paragraphs of about 200 bytes that start with word.
func paragraphs(n int, word string) string {
	return strings.Repeat("<p>"+word+strings.Repeat(" and so the tale goes on,", 8)+"</p>", n)
}

const declaredArticle = `<meta property="og:type" content="article">`

func TestMainContent(t *testing.T) {
	short, long := paragraphs(2, "Real"), paragraphs(12, "Real")
	links := strings.Repeat(`<a href="/c">A chapter of the manual</a> `, 30)
	post := "<div><h1>Title</h1>" + long + "</div>"
	for name, c := range map[string]struct{ html, kept, dropped string }{
		"outside main":       {"<div>Advert</div><main>Real</main>", "Real", "Advert"},
		"landmarks":          {"<header>Logo</header><nav>" + links + "</nav>" + short + "<footer>Logo</footer>", "Real", "Logo"},
		"large menu":         {"<nav>" + links + "</nav>" + short, "Real", "chapter"},
		"named menu":         {`<div class="siteSidebar">` + links + "</div>" + short, "Real", "chapter"},
		"sidebar of text":    {short + `<div class="sidebar">A side note</div><nav>Menu</nav>`, "side note", "Menu"},
		"has a sidebar":      {`<div class="has-sidebar">Kept</div><div class="share-bar">Menu</div>` + short, "Kept", "Menu"},
		"title in header":    {"<header><h1>Title</h1><nav>Menu</nav></header>" + short, "# Title", "Menu"},
		"index in a nav":     {"<h1>Contents</h1><nav>" + links + "</nav><footer>Legal</footer>", "chapter", "Legal"},
		"index in main":      {"<main><nav>Crumbs</nav>" + short + "<nav>" + links + "</nav></main>", "chapter", "Crumbs"},
		"footnote":           {"<main>" + short + "<aside>Footnote</aside><button>Copy</button></main>", "Footnote", "Copy"},
		"tab panel":          {short + `<div hidden role="tabpanel">Windows</div><div hidden>Popup</div>`, "Windows", "Popup"},
		"collapsed answer":   {`<button>Vegan?</button><div style="display:none">Yes</div><p hidden>Error</p>`, "Vegan?\n\nYes", "Error"},
		"hiding class":       {`<p class="hidden md:block">Wide</p><p class=hidden>Sold out</p><noscript>Enable JavaScript</noscript>`, "Wide", "Sold out"},
		"opened by a button": {`<p><button aria-controls=a>Ship</button></p><p hidden>Error</p><div id=a hidden>Yes</div>`, "Ship\n\nYes", "Error"},
		"reply's footer":     {short + `<div class=comment-footer>By Ann</div><div class=footer>Legal</div>`, "By Ann", "Legal"},
		"sort key":           {`<table><tr><th>A<th>B<tr><td class=share>5%<td><span hidden>0012</span>12</table>`, "| 5% | 12 |", "0012"},
		"empty main":         {"<main></main><nav>Menu</nav>" + short, "Real", "Menu"},
		"token main":         {"<main>Shop now</main><nav>Menu</nav>" + post, "Real", "Menu"},
		"title above main":   {"<div><h1>Title</h1>Logo</div><div>Advert</div><main>" + short + "</main>", "# Title", "Advert"},
		"dense block":        {"<div>Advert</div>" + post, "Real", "Advert"},
		"lead":               {declaredArticle + "<div>Advert</div><div><h1>T</h1>" + paragraphs(1, "Lead") + "</div><div class=b>" + long + "</div>", "Lead", "Advert"},
		"specifications":     {post + "<div class=s><h2>Size</h2>9 cm</div><div class=a>Advert</div>", "9 cm", "Advert"},
		"comments":           {declaredArticle + post + "<div id=comments>" + paragraphs(20, "Reply") + "</div>", "Real", "Reply"},
		"replies":            {"<div>Advert</div>" + post + "<div class=comment>Reply</div>", "Reply", "Advert"},
		"declared thread":    {declaredArticle + `<nav>Menu</nav><div itemtype="https://schema.org/QAPage">` + post + "<div class=comment>Reply</div></div>", "Reply", "Menu"},
		"teasers":            {declaredArticle + long + "<div><h3>More</h3>" + links + `</div><ul><li><a href=/s>Source</a><li><a href=/t>Two</a></ul>`, "Source", "chapter"},
		"subject as id":      {"<nav>Menu</nav>" + long + `<section id="cookie-objects"><h2>Cookies</h2>Morsel</section>`, "Morsel", "Menu"},
		"manual":             {`<meta name=generator content="DocBook XSL"><div class=navheader>Up</div>` + post + `<div id=related-tools><a href=/t>Tools</a></div>`, "Tools", "Up"},
		"sign-up page":       {`<nav>Menu</nav><form class=signup><input name=user><input name=city></form>Welcome`, "city", "Menu"},
		"search box":         {`<main><form><input name=q></form><form><input name=user></form></main>`, "user", "{q="},
		"numbers hold":       {short + `<ol><li hidden>Gone<li>b</ol>`, "2. b", "Gone"},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Has(t, convert(t, c.html, mainOnly).Text, c.kept)
			testkit.Lacks(t, convert(t, c.html, mainOnly).Text, c.dropped)
			testkit.Has(t, convert(t, c.html, whole).Text, c.dropped)
		})
	}
}

func TestLeftOutProseIsReported(t *testing.T) {
	main := "<main>" + paragraphs(12, "Real") + "</main>"
	beside := main + "<aside>" + paragraphs(10, "More") + "</aside>"
	testkit.Equal(t, convert(t, beside, mainOnly).Notes, []string{`Left out 2040 bytes of text around the main content; view "page" has it.`})
	testkit.Equal(t, convert(t, beside, whole).Notes, nil)
	testkit.Equal(t, convert(t, main+"<nav>"+strings.Repeat("<a href=/>A link in a menu</a>", 99)+"</nav>", mainOnly).Notes, nil)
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

package extract

import (
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// paragraphs returns n paragraphs of about 200 bytes that start with word.
func paragraphs(n int, word string) string {
	return strings.Repeat("<p>"+word+strings.Repeat(" and so the tale goes on,", 8)+"</p>", n)
}

const declaredArticle = `<meta property="og:type" content="article">`

func pruned(t *testing.T, source string) (text string, lost int) {
	page, err := html.Parse(strings.NewReader(source))
	testkit.Must(t, err)
	lost = Prune(page)
	return dom.Text(page), lost
}

func TestMainContent(t *testing.T) {
	short, long := paragraphs(2, "Real"), paragraphs(12, "Real")
	links := strings.Repeat(`<a href="/c">A chapter of the manual</a> `, 30)
	post := "<div><h1>Title</h1>" + long + "</div>"
	for name, c := range map[string]struct{ html, kept, dropped string }{
		"outside main":        {"<div>Advert</div><main>Real</main>", "Real", "Advert"},
		"landmarks":           {"<header>Logo</header><nav>" + links + "</nav>" + short + "<footer>Logo</footer>", "Real", "Logo"},
		"large menu":          {"<nav>" + links + "</nav>" + short, "Real", "chapter"},
		"named menu":          {`<div class="siteSidebar">` + links + "</div>" + short, "Real", "chapter"},
		"sidebar of text":     {short + `<div class="sidebar">A side note</div><nav>Menu</nav>`, "side note", "Menu"},
		"has a sidebar":       {`<div class="has-sidebar">Kept</div><div class="share-bar">Menu</div>` + short, "Kept", "Menu"},
		"title in header":     {"<header><h1>Title</h1><nav>Menu</nav></header>" + short, "Title", "Menu"},
		"index in a nav":      {"<h1>Contents</h1><nav>" + links + "</nav><footer>Legal</footer>", "chapter", "Legal"},
		"index in main":       {"<main><nav>Crumbs</nav>" + short + "<nav>" + links + "</nav></main>", "chapter", "Crumbs"},
		"footnote":            {"<main>" + short + "<aside>Footnote</aside><button>Copy</button></main>", "Footnote", "Copy"},
		"reply's footer":      {short + `<div class=comment-footer>By Ann</div><div class=footer>Legal</div>`, "By Ann", "Legal"},
		"sort key":            {`<table><tr><th>A<th>B<tr><td class=share>5%<td><span hidden>0012</span>12</table>`, "5% 12", "0012"},
		"empty main":          {"<main></main><nav>Menu</nav>" + short, "Real", "Menu"},
		"token main":          {"<main>Shop now</main><nav>Menu</nav>" + post, "Real", "Menu"},
		"title above main":    {"<div><h1>Title</h1>Logo</div><div>Advert</div><main>" + short + "</main>", "Title", "Advert"},
		"dense block":         {"<div>Advert</div>" + post, "Real", "Advert"},
		"lead":                {declaredArticle + "<div>Advert</div><div><h1>T</h1>" + paragraphs(1, "Lead") + "</div><div class=b>" + long + "</div>", "Lead", "Advert"},
		"specifications":      {post + "<div class=s><h2>Size</h2>9 cm</div><div class=a>Advert</div>", "9 cm", "Advert"},
		"comments":            {declaredArticle + post + "<div id=comments>" + paragraphs(20, "Reply") + "</div>", "Real", "Reply"},
		"replies":             {"<div>Advert</div>" + post + "<div class=comment>Reply</div>", "Reply", "Advert"},
		"declared thread":     {declaredArticle + `<nav>Menu</nav><div itemtype="https://schema.org/QAPage">` + post + "<div class=comment>Reply</div></div>", "Reply", "Menu"},
		"teasers":             {declaredArticle + long + "<div><h3>More</h3>" + links + `</div><ul><li><a href=/s>Source</a><li><a href=/t>Two</a></ul>`, "Source", "chapter"},
		"subject as id":       {"<nav>Menu</nav>" + long + `<section id="cookie-objects"><h2>Cookies</h2>Morsel</section>`, "Morsel", "Menu"},
		"manual":              {`<meta name=generator content="DocBook XSL"><div class=navheader>Up</div>` + post + `<div id=related-tools><a href=/t>Tools</a></div>`, "Tools", "Up"},
		"sign-up page":        {`<nav>Menu</nav><form class=signup><input name=user><input name=city></form>Welcome`, "Welcome", "Menu"},
		"search box":          {`<main><form>Find<input name=q></form><form>User<input name=user></form></main>`, "User", "Find"},
		"hidden answer":       {`<h3>Vegan</h3><div hidden>Yes</div><p hidden>Error</p>`, "Yes", "Error"},
		"ornate twin":         {`<p><span>$12.99</span><span aria-hidden=true>1299</span>`, "$12.99", "1299"},
		"card's footer":       {`<div class=card-footer>By Ann</div><div class=footer>© 2024.</div>`, "By Ann", "2024"},
		"text outside main":   {"<main>" + short + "</main><div>Advert</div><div>" + paragraphs(3, "Guide") + "</div>", "Guide", "Advert"},
		"section beside text": {declaredArticle + "<div>Advert</div>" + post + "<section><h2>Method</h2>" + short + "</section>", "Method", "Advert"},
		"sidebar of links":    {declaredArticle + post + "<div class=b><ul><li>" + links + links + links + links + "</ul></div>", "Real", "chapter"},
		"list beside text":    {declaredArticle + "<nav>Menu</nav>" + post + "<div class=b><ul>" + strings.Repeat("<li>Assam, 4 g", 200) + "</ul></div>", "Assam", "Menu"},
		"button in content":   {`<nav>Menu</nav><main>` + short + `<div class=cookie-recipe>Bake for 9 minutes. <button>Print</button></div></main>`, "Bake", "Menu"},
		"brief section":       {declaredArticle + "<main>" + post + "<div class=a>Advert</div><div class=b><h2>Pay</h2>The firm pays 12 percent of each wage.</div></main>", "percent", "Advert"},
		"question":            {declaredArticle + "<nav>Menu</nav>" + paragraphs(3, "Ask") + "<div id=comments>" + paragraphs(20, "Reply") + "</div>", "Reply", "Menu"},
		"biography":           {declaredArticle + "<div class=author>By Ann</div><div class=a>" + long + "</div><div class=author-box><img>" + paragraphs(1, "Born") + "</div>", "Real", "Born"},
		"call to action":      {long + `<a class=btn href=/join>Join</a> <a class=btn href=/tea.zip>Get it</a>`, "Get it", "Join"},
		"prompt":              {short + `<div class=cookie-banner>We use cookies. <button>Accept</button></div>` + short, "Real", "cookies"},
	} {
		t.Run(name, func(t *testing.T) {
			text, _ := pruned(t, c.html)
			testkit.Has(t, text, c.kept)
			testkit.Has(t, c.html, c.dropped)
			testkit.Lacks(t, text, c.dropped)
		})
	}
}

func TestNoNameAloneRemovesContent(t *testing.T) {
	text := paragraphs(4, "Real")
	places := []string{
		"<main><h1>Guide</h1>" + text + "@</main>",
		"<main><h1>Guide</h1><div><h2>Pay</h2>" + text + "</div><div>@</div></main>",
		declaredArticle + "<article><h1>Guide</h1>" + text + "@" + text + "</article>",
		"<h1>Guide</h1>" + text + "@" + text,
		declaredArticle + "<article><section><h2>Pay</h2>" + text + "</section>@<section><h2>Leave</h2>" + text + "</section></article>",
	}
	contents := []string{
		"<h2>Heading</h2><p>The firm pays for oolong.</p>", "oolong 12", "<ul><li>oolong</ul>", "<figure><figcaption>oolong</figure>",
		"<figure><a href=/big><img></a><figcaption>oolong</figure>", `<img alt="A chart">oolong`,
		"<ul><li><a href=/a>oolong</a>: a dark tea</ul>", "<p>See <a href=/a>the oolong rules of the firm</a> too.</p>",
	}
	for word := range hintOfWord {
		for _, place := range places {
			for _, content := range contents {
				source := strings.Replace(place, "@", `<div class="`+word+`-x" id="`+word+`">`+content+"</div>", 1)
				if kept, _ := pruned(t, source); !strings.Contains(kept, "oolong") {
					t.Errorf("%q in %q is lost to the name %q", content, strings.ReplaceAll(place, text, "…"), word)
				}
			}
		}
	}
}

func TestWhatIsLostIsCounted(t *testing.T) {
	main := "<main>" + paragraphs(5, "Real") + "</main>"
	for beside, want := range map[string]int{
		"<nav>" + strings.Repeat("<a href=/>A long label of a link in the menu of a site</a>", 50) + "</nav>": 0,
		"<footer>Legal</footer>":                                0,
		"<aside>" + paragraphs(3, "More") + "</aside>":          612,
		"<ul>" + strings.Repeat("<li>Assam, 4 €", 30) + "</ul>": 360,
		"<footer>" + paragraphs(1, "Legal") + "</footer>":       0,
	} {
		_, lost := pruned(t, main+beside)
		testkit.Equal(t, lost, want)
	}
}

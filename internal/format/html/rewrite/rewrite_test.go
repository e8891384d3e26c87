package rewrite

import (
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func rewritten(t testkit.T, source string) *html.Node {
	page, err := html.Parse(strings.NewReader(source))
	testkit.Must(t, err)
	testkit.That(t, Page(page), "the style sheets are applied in full")
	return page
}

// hiddenText returns the text that is hidden once a page with some other text has been rewritten.
func hiddenText(t testkit.T, source string) string {
	var texts []string
	for _, n := range dom.Outermost(rewritten(t, "<p>Seen</p>"+source), dom.IsHidden) {
		texts = append(texts, dom.Text(n))
	}
	return strings.Join(texts, " ")
}

func TestStylesThatHide(t *testing.T) {
	for want, styles := range map[string][]string{
		"x": {
			"DISPLAY : None", "display:/**/none!important;display:block", "visibility:hidden", "content-visibility:hidden",
			"opacity:0", "opacity:.01", "font-size:0", "font-size:1px", "font:0/0 a", "font-size:.01rem",
			"color:transparent", "color:rgba(9, 9, 9, 0)", "color:rgb(0 0 0 / 0%)", "color:#fff0", "color:#fff;background:#fff",
			"height:0;overflow:hidden", "width:1px;overflow:clip", "max-height:0px;overflow-y:hidden",
			"clip:rect(1px, 1px, 1px, 1px)", "clip-path:inset(50%)", "transform:scale(0)", "transform:translateX(-9999px)", "translate:-9999px 0", "scale:0 0",
			"position:absolute;left:-9999px", "position:fixed;top:-100em", "left:-100vw", "text-indent:-999em", "right:10000px",
			"opacity:3%", "filter:opacity(0)", "-webkit-text-fill-color:transparent", "color:rgba(0,0,0,.01)", "height:0;overflow:auto",
			"margin:0 0 0 -9999px", "inset:-9999px auto auto 0", "left:-100%", "transform:translate3d(-200vw,0,0)", "clip-path:polygon(0 0,0 0)",
		},
		"": {
			"display:none;display:block", "opacity:.5", "font-size:.14rem", "font:600 1em/0 a", "color:rgb(0,0,0)", "color:#000",
			"color:transparent;background-clip:text", "height:0", "height:0;overflow:hidden;padding-bottom:56%",
			"left:-20px", "transform:scale(0.9)", "scale:-1 1", "opacity:0;transform:translateY(20px)", "opacity:0;animation:in 1s",
			"top:12000px", "transform:translateY(12000px)", "margin-left:-100%", "opacity:50%", "color:rgba(0,0,0,.5)",
			"width:0;flex:1 1 0;overflow:hidden", "height:0;min-height:9em;overflow:hidden", "height:0;padding:0 0 56%;overflow:hidden",
		},
	} {
		for _, style := range styles {
			testkit.That(t, hiddenText(t, `<p style="`+style+`">x`) == want, "inline: "+style)
			testkit.That(t, hiddenText(t, `<style>.a{`+style+`}</style><p class=a>x`) == want, "in a sheet: "+style)
		}
	}
}

func TestTheCascade(t *testing.T) {
	const page = `<div id=d class=a><p class="b md:c" data-k=v>x</p></div>`
	for want, sheets := range map[string][]string{
		"x": {
			"#d{display:none}", "h2, DIV  >  P{display:none}", "body .a p.b{display:none}", "[data-k=v]{display:none}", `.md\:c{display:none}`,
			"#d .b{display:none}.b{display:block}", ".b{display:none!important}#d .b{display:block}", ".b{display:block}.b{display:none}",
			`@import "a";/* } */i{content:"}"}@font-face{a:b}.b{display:none}`, "<!-- .b{display:none} -->",
			"@layer a{@media screen and (min-width:40em){.b{display:none}}}", "@media print{i{a:b}}.b{display:none}",
			".a{font-size:0}.b{font-size:2em}", ".b{display:none}.b:hover{color:red}", ".b:not(:focus):not(:active){clip:rect(0 0 0 0)}",
			".b{display:none}p.a.open,p.active{display:block}",
			".a{color:red;.b{display:none}}", "i,div{&>p{display:none}}", ".b{i{color:red}display:none}", ".b{@media screen{display:none}}",
			".b{.a &{display:none}}", ".b{display:none;@media print{display:block}}", ":is(h2, .a) p{display:none}", "p:where(.z,.a .b){display:none}",
			":where(#d .b){display:block}div p{display:none}", ".b{display:none}:is(.active){display:block}", ".b:not(:is(.z)){display:none}",
		},
		"": {
			".z .b{display:none}", ".b .a{display:none}", ".b::before,.b:after{display:none}", ".b:hover{display:none}",
			"@media print{.b{display:none}}", "@media (max-width:600px){.b{display:none}}", "@keyframes k{from{opacity:0}p{opacity:0}}",
			".b{display:none}.a .b{display:flex}", ".a{font-size:0}.b{font-size:14px}", ".a{visibility:hidden}p{visibility:visible}",
			".b{display:none}.b.active{display:block}", ".b{display:none}.a:hover .b{display:block}", "body{display:none}html{font-size:1px}",
			".b{opacity:0}.b.in-view{opacity:1}", ".b{display:none}div[open] .b{display:block}", ".b:not(.active){display:none}",
			".b{display:none;&:hover{display:block}}", ".b{display:none;@media (width>=40em){display:block}}", ".b{.a{display:none}}",
			".b{display:block}:where(#d .b){display:none}", ":is(.z) p{display:none}", ".b{display:none}.b:is(:hover,:focus){display:block}",
			".b{display:none}.a:has(:checked) .b{display:block}", strings.Repeat("p,p&&{", 40) + "display:none",
		},
	} {
		for _, sheet := range sheets {
			testkit.That(t, hiddenText(t, "<style>"+sheet+"</style>"+page) == want, sheet)
		}
	}
}

func TestWhatCountsAsHidden(t *testing.T) {
	for source, want := range map[string]string{
		`<p hidden>x<p hidden=until-found>y`:                                               "x",
		`<p class=d-none>x<p class="hidden md:block">y<p class="d-lg-none">z`:              "x z",
		`<div style="font-size:0">x<p style="font-size:9pt">y</div>`:                       "x",
		`<style media=print>p{display:none}</style>`:                                       "",
		`<template><style>p{display:none}</style></template>`:                              "",
		`<details><summary>a</summary>b</details>`:                                         "",
		`<div role=tabpanel hidden>a<p hidden>x</div>`:                                     "x",
		`<div role=tabpanel style="font-size:0">x</div>`:                                   "x",
		`<button aria-controls=a>Open</button><p hidden>x<div id=a hidden>y`:               "x",
		`<a href=#a>Tab</a><p hidden>x<div id=a hidden>y`:                                  "x",
		`<button class=accordion>Q</button><p hidden>y</p><button>Buy</button><p hidden>x`: "x",
		`<style>[x-cloak]{display:none}</style><p x-cloak>a`:                               "",
		`<p class="hidden tablet:block">a<p class="hidden print:block">x`:                  "x",
		`<h3><button>Vegan?</button></h3><p hidden>Yes<h3>Why?</h3><p hidden>x`:            "x",
		`<div class=accordion-body style="display:none">a</div>`:                           "",
		`<main hidden>a</main>`:                                                            "",
		`<table><tr><td><svg></svg><span class=sr-only>Yes</span></table>`:                 "",
		`<p>Read <span class=sr-only>x</span>`:                                             "x",
		`<iframe srcdoc="<p>a<p style='opacity:0'>x"></iframe>`:                            "x",
		`<i aria-label="` + strings.Repeat("x", maxIconLabel+1) + `"></i><i title=a>`:      strings.Repeat("x", maxIconLabel+1),
	} {
		testkit.That(t, hiddenText(t, source) == want, source)
	}
}

func TestTextsThatStandApart(t *testing.T) {
	const items = "<span>12</span><span>250</span>g"
	for source, want := range map[string]string{
		`<p>` + items: "12250g",
		`<p style="display:inline-flex">` + items:                               "12 250 g",
		`<p style="display:-webkit-flex">` + items:                              "12 250 g",
		`<p class="md:grid">` + items:                                           "12 250 g",
		`<style>p{display:grid}</style><p>` + items:                             "12 250 g",
		`<style>p>*{display:table-cell}</style><p>` + items:                     "12 250g",
		`<pre><code class=flex>` + items:                                        "12250g",
		`<p role=table>Sum:<b role=row><i role=cell>12</i><i role=cell>250</i>`: "Sum: 12 250",
	} {
		testkit.Equal(t, dom.Text(rewritten(t, source)), want)
	}
}

func TestMaskedEmail(t *testing.T) {
	page := rewritten(t, `<a href="/cdn-cgi/l/email-protection#01604163"><i data-cfemail=01604163>[email protected]</i></a> <a data-cfemail=zz>kept</a>`)
	testkit.Equal(t, dom.Text(page), "a@b kept")
	testkit.Equal(t, dom.Attr(dom.First(page, dom.Is(atom.A)), "href"), "mailto:a@b")
}

func TestSheetsThatAreTooMuchWorkAreReported(t *testing.T) {
	for sheet, paragraphs := range map[string]int{
		strings.Repeat("p{"+strings.Repeat("display:block;", 100)+"}", 500): 500,
		"p:nth-child(2n){display:none}":                                     5000,
	} {
		page, err := html.Parse(strings.NewReader("<style>" + sheet + "</style>" + strings.Repeat("<p>", paragraphs)))
		testkit.Must(t, err)
		testkit.That(t, !Page(page), "the sheet is not applied in full")
	}
}

func TestNoSheetLosesText(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Split(`{|}|;|,|.a|#b|p|*|>|~| |\|"|(|)|[|]|:|:hover|:is(|:where(|:has(|&|.open|/*|*/|@media |display:none|font-size:0|display:flex|!`, "|"))
	testkit.Property(t, func(t *rapid.T) {
		sheet := strings.Join(rapid.SliceOfN(pieces, 1, 30).Draw(t, "pieces"), "")
		page := rewritten(t, "<style>"+sheet+"</style><p class=a>one <b id=b>two</b><p>three")
		testkit.Equal(t, dom.Text(page), "one two three")
	})
}

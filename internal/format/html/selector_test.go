package html

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const shop = `<title>Shop</title><meta name=about content="Teas"><script id=data type=application/json><!--{"stock": 41}--></script>
<main><div><div><a class=p href=/a>10<sup>6</sup></a></div></div><br>
<table><tr><td>Assam<td>9<tr><td>Sencha<td>12</table><select><option>S<option>M</select></main><footer hidden><b class=p>two  words</b></footer>`

func TestSelector(t *testing.T) {
	for selector, want := range map[string]struct{ markdown, json string }{
		".p":     {"[10^6](https://a.test/a)\n\n[Hidden: **two words**]", "\"10^6\"\n\"two words\""},
		"div":    {"[10^6](https://a.test/a)", "\"10^6\"\n\"10^6\""},
		"tr":     {"| Assam | 9 |\n| Sencha | 12 |", "\"Assam 9\"\n\"Sencha 12\""},
		"td + *": {"9\n\n12", "9\n12"},
		"option": {"S\n\nM", "\"S\"\n\"M\""},
		"title":  {"Shop", `"Shop"`},
		"meta":   {"Teas", `"Teas"`},
		"#data":  {`<!--{"stock": 41}-->`, `{"stock":41}`},
	} {
		t.Run(selector, func(t *testing.T) {
			options := format.Options{Selector: selector}
			testkit.Equal(t, convert(t, shop, options).Text, want.markdown)
			d, err := Format.JSON(page(shop), options)
			testkit.Must(t, err)
			testkit.Equal(t, d.Text, want.json)
		})
	}
}

func TestAMatchThatRewritingTookOutOfThePageIsShown(t *testing.T) {
	const tabs = `<div role=tab aria-controls=p><button form=f>Tea</button></div><div id=p role=tabpanel>Leaves</div>`
	testkit.Equal(t, convert(t, tabs, format.Options{Selector: "button"}).Text, "[Tea]")
}

func TestSelectedMarkupIsNotRewritten(t *testing.T) {
	d, err := Format.Markup(page(shop), format.Options{Selector: "a, sup, b"})
	testkit.Must(t, err)
	testkit.Equal(t, d.Text, `<a class="p" href="/a">10<sup>6</sup></a>`+"\n"+`<b class="p">two  words</b>`)
}

func TestAnEmptySelectionSaysWhy(t *testing.T) {
	for _, read := range []format.Conversion{Format.Document, Format.Markup, Format.JSON} {
		d, err := read(page(shop), format.Options{Selector: "h1"})
		testkit.Must(t, err)
		testkit.Has(t, fmt.Sprint(d.Notes), "No element matches")
	}
	testkit.Has(t, fmt.Sprint(convert(t, shop, format.Options{Selector: "br"}).Notes), "have no text")
}

func TestCheckSelector(t *testing.T) {
	testkit.Must(t, CheckSelector("main > p:not(.x), #a"))
	testkit.Fails(t, CheckSelector("div["), `"div["`, "not valid CSS")
	testkit.Fails(t, CheckSelector(strings.Repeat("a ", maxSelector)), "limit")
}

package dom

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// element returns the element of a page that has the id x.
func element(t *testing.T, source string) *html.Node {
	page, err := html.Parse(strings.NewReader(source))
	testkit.Must(t, err)
	return First(page, func(n *html.Node) bool { return Attr(n, "id") == "x" })
}

func TestText(t *testing.T) {
	n := element(t, "<div id=x> a<b>b</b><p>c&nbsp; d<br>e<script>f</script><!--g--></div>")
	testkit.Equal(t, Text(n), "ab c d e")
	testkit.Equal(t, RawText(n), " abc\u00a0 def")
	testkit.Equal(t, []bool{HasText(n, 8), HasText(n, 9)}, []bool{true, false})
}

func TestFinding(t *testing.T) {
	n := element(t, "<ul id=x><li>a<ul><li>b</ul></li> <template><li>c</template> <li>d</ul>")
	items := Outermost(n, Is(atom.Li))
	testkit.Equal(t, []string{Text(items[0]), Text(items[1])}, []string{"a b", "d"})
	testkit.That(t, Next(items[0]) == Previous(items[1]), "the template lies between the items")
	testkit.That(t, Closest(items[0], Is(atom.Ul, atom.Li)) == n, "an element is not its own ancestor")
	testkit.Equal(t, len(Elements(n)), 3)
}

func TestNames(t *testing.T) {
	n := element(t, "<p id=x class=' post_shareBar2\tmd:flex '>")
	testkit.Equal(t, slices.Collect(Classes(n)), []string{"post_shareBar2", "md:flex"})
	testkit.Equal(t, slices.Collect(Words(Attr(n, "class"))), []string{"post", "share", "bar", "md", "flex"})
	testkit.Equal(t, []bool{ClassHasWord(n, "bar"), ClassHasWord(n, "hare"), HasClass(n, "md:flex"), HasClass(n, "flex")}, []bool{true, false, true, false})
}

func TestStyleTakesTheLastValue(t *testing.T) {
	n := element(t, `<span id=x style="display:none; DISPLAY : Grid !important;white-space:pre-wrap">`)
	testkit.Equal(t, Style(n, "display"), "grid")
	testkit.That(t, IsStyledBlock(n) && KeepsLines(n), "it is a block that keeps its lines")
}

func TestIsSubmit(t *testing.T) {
	for source, want := range map[string]bool{
		"<form><button id=x>":                           true,
		"<button id=x form=f type=odd>":                 true,
		"<form><button id=x type=Submit command=close>": true,
		"<form><button id=x command=close>":             false,
		"<form><button id=x type=reset>":                false,
		"<button id=x>":                                 false,
	} {
		testkit.That(t, IsSubmit(element(t, source)) == want, source)
	}
}

func TestEditing(t *testing.T) {
	n := element(t, "<p id=x class=a>b<i>c</i>")
	inner := NewElement(atom.B)
	MoveChildren(inner, n)
	SetText(n, "a")
	n.AppendChild(inner)
	Rename(n, atom.H2)
	SetAttr(n, "id", "y")
	RemoveAttrs(n, "class")
	var out strings.Builder
	testkit.Must(t, html.Render(&out, Detach(n)))
	testkit.Equal(t, out.String(), `<h2 id="y">a<b>b<i>c</i></b></h2>`)
}

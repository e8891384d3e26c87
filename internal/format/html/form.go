package html

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// maxHiddenValue is the longest hidden value that is shown. Some are a page's whole state.
const maxHiddenValue = 100

// form writes where a form goes, and what is in it. The controls of one that is
// empty lie elsewhere, as they do when it was opened between a table's rows.
func (c *converter) form(n *html.Node) {
	if n.FirstChild == nil && dom.Has(n, "action") || dom.First(n, dom.Is(atom.Input, atom.Select, atom.Textarea, atom.Button)) != nil {
		method := strings.ToUpper(cmp.Or(dom.FirstAttr(n, "method"), "get"))
		c.reference("Form: "+method, cmp.Or(c.absolute(dom.Attr(n, "action")), c.page))
		c.EndLine()
	}
	c.children(n)
}

// control writes a control as {name="value" states}, after [x] or [ ] if it can be checked.
func (c *converter) control(n *html.Node) {
	name, kind := dom.FirstAttr(n, "name"), dom.InputType(n)
	value := dom.Attr(n, "value")
	c.spaced(func() {
		switch {
		case n.DataAtom == atom.Select:
			c.field(n, name+"="+chosen(n))
		case n.DataAtom == atom.Textarea:
			c.field(n, name+"="+jsonx.Quote(dom.RawText(n)))
		case n.DataAtom == atom.Button || slices.Contains([]string{"submit", "button", "reset", "image"}, kind):
			c.button(n)
		case kind == "checkbox" || kind == "radio":
			c.checkbox(n)
		case kind == "password" || kind == "file" || strings.HasSuffix(dom.Attr(n, "autocomplete"), "-password"):
			c.field(n, name, cmp.Or(kind, "password"))
		case kind != "hidden":
			c.field(n, name+"="+jsonx.Quote(value), hint(n))
		case name == "" || c.textOnly:
		case len(value) > maxHiddenValue || strings.Contains(strings.ToLower(name), "passw"):
			c.field(n, name, "hidden", content.Size(int64(len(value))))
		default:
			c.field(n, name+"="+jsonx.Quote(value), "hidden")
		}
	})
}

// hint returns what an empty input says that it is for.
func hint(input *html.Node) string {
	if text := dom.FirstAttr(input, "aria-label", "placeholder"); text != "" && dom.Attr(input, "value") == "" {
		return "(" + text + ")"
	}
	return ""
}

func (c *converter) field(n *html.Node, words ...string) {
	words[0] = strings.TrimPrefix(words[0], "=")
	for _, state := range []string{"required", "readonly", "disabled"} {
		if dom.Has(n, state) {
			words = append(words, state)
		}
	}
	c.Word("{" + strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ") + "}")
}

func (c *converter) checkbox(n *html.Node) {
	c.box(dom.Has(n, "checked"))
	c.namedValue(n)
}

func (c *converter) box(checked bool) {
	if checked {
		c.Text("[x] ")
	} else {
		c.Text("[ ] ")
	}
}

// namedValue writes what a box or a button sends, if it sends anything.
func (c *converter) namedValue(n *html.Node) {
	name := dom.FirstAttr(n, "name")
	if name == "" {
		return
	}
	if dom.Has(n, "value") {
		name += "=" + jsonx.Quote(dom.Attr(n, "value"))
	}
	c.Space()
	c.field(n, name)
}

func (c *converter) button(n *html.Node) {
	switch {
	case dom.HasToken(n, "role", "checkbox", "switch", "radio"):
		c.box(dom.Attr(n, "aria-checked") == "true")
		c.children(n)
	case n.DataAtom == atom.Input:
		c.Text("[" + cmp.Or(dom.FirstAttr(n, "value", "alt"), dom.InputType(n)) + "]")
	case dom.IsSubmit(n):
		c.Marked(markdown.Mark{Open: "[", Close: "]"}, func() { c.children(n) })
	default:
		c.children(n)
		return
	}
	c.namedValue(n)
}

// chosen returns the values that a select would send, with their labels where those differ.
func chosen(list *html.Node) string {
	options := dom.Outermost(list, dom.Is(atom.Option))
	picked := slices.DeleteFunc(slices.Clone(options), func(n *html.Node) bool { return !dom.Has(n, "selected") })
	switch first := slices.IndexFunc(options, func(n *html.Node) bool { return !dom.Has(n, "disabled") }); {
	case dom.Has(list, "multiple"):
	case len(picked) > 0:
		picked = picked[len(picked)-1:]
	case first >= 0:
		picked = options[first : first+1]
	}
	var values []string
	for _, option := range picked {
		label := cmp.Or(dom.FirstAttr(option, "label"), dom.Text(option))
		if value := dom.Attr(option, "value"); dom.Has(option, "value") && value != label {
			values = append(values, jsonx.Quote(value)+" ("+label+")")
		} else {
			values = append(values, jsonx.Quote(label))
		}
	}
	return fmt.Sprintf("%s of %d", cmp.Or(strings.Join(values, ", "), "none"), len(options))
}

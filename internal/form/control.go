package form

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// A form is a form element and the controls that belong to it, in the page's order.
type form struct {
	node     *html.Node
	controls []*control
	// pressed is the button that the caller chose.
	pressed *control
	// declined are the buttons that the caller ruled out.
	declined []*control
}

type kind int

const (
	textField kind = iota
	hidden
	checkbox
	radio
	menu
	file
	button
)

func (k kind) label() string {
	return [...]string{hidden: " (hidden)", checkbox: " (checkbox)", radio: " (radio)", menu: " (select)", file: " (file)", button: " (button)"}[k]
}

// A control is an element that can add to a submission.
type control struct {
	node     *html.Node
	kind     kind
	name     string
	disabled bool
	// value is that of a control that has no choices.
	value string
	// secret names the secret that the caller gave in place of a value.
	secret string
	// choices are a menu's options, or the one of a box or a radio button.
	choices []*choice
}

type choice struct {
	value, label     string
	chosen, disabled bool
}

func (f *form) add(c *control) {
	if c.kind == radio && c.choices[0].chosen { // the last of a group wins
		for _, other := range f.controls {
			if other.kind == radio && other.name == c.name {
				other.choices[0].chosen = false
			}
		}
	}
	f.controls = append(f.controls, c)
}

func isControl(tag atom.Atom) bool {
	return slices.Contains([]atom.Atom{atom.Input, atom.Button, atom.Select, atom.Textarea}, tag)
}

// controlOf returns nil for an element that adds nothing to a submission.
func controlOf(n *html.Node) *control {
	if !isControl(n.DataAtom) || ancestor(n, atom.Datalist) != nil {
		return nil
	}
	c := &control{node: n, name: dom.Attr(n, "name"), value: dom.Attr(n, "value"), disabled: isDisabled(n)}
	switch typeName := dom.InputType(n); {
	case n.DataAtom == atom.Textarea:
		c.value = dom.RawText(n)
	case n.DataAtom == atom.Select:
		c.kind, c.choices = menu, optionsOf(n)
	case typeName == "reset", typeName == "button", n.DataAtom == atom.Button && !submits(n):
		return nil
	case n.DataAtom == atom.Button || typeName == "image":
		c.kind = button
	case typeName == "submit":
		c.kind, c.value = button, attributeOr(n, "value", "Submit")
	case typeName == "checkbox" || typeName == "radio":
		c.kind = map[string]kind{"checkbox": checkbox, "radio": radio}[typeName]
		c.choices = []*choice{{value: attributeOr(n, "value", "on"), chosen: dom.Has(n, "checked")}}
	case typeName == "file":
		c.kind = file
	case typeName == "hidden":
		c.kind = hidden
	default:
		c.value = strings.NewReplacer("\r", "", "\n", "").Replace(c.value)
	}
	return c
}

func (c *control) takeLabel(labels map[string]string) {
	if c.kind != checkbox && c.kind != radio {
		return
	}
	if around := ancestor(c.node, atom.Label); around != nil {
		c.choices[0].label = words(around)
	} else if id := dom.Attr(c.node, "id"); id != "" {
		c.choices[0].label = labels[id]
	}
}

func isEnabled(c *control) bool { return !c.disabled }

func (c *control) isPassword() bool {
	return c.node.DataAtom == atom.Input && dom.InputType(c.node) == "password"
}

func optionsOf(menu *html.Node) []*choice {
	var options []*choice
	for _, n := range dom.Outermost(menu, dom.Is(atom.Option)) {
		inDisabledGroup := n.Parent.DataAtom == atom.Optgroup && dom.Has(n.Parent, "disabled")
		options = append(options, &choice{
			value: attributeOr(n, "value", words(n)), label: attributeOr(n, "label", words(n)),
			chosen: dom.Has(n, "selected"), disabled: dom.Has(n, "disabled") || inDisabledGroup,
		})
	}
	if dom.Has(menu, "multiple") {
		return options
	}
	var shown *choice
	for _, option := range options {
		if option.chosen {
			shown, option.chosen = option, false // the last wins
		}
	}
	rows, _ := strconv.Atoi(dom.Attr(menu, "size"))
	first := slices.IndexFunc(options, func(o *choice) bool { return !o.disabled })
	if shown == nil && rows <= 1 && first >= 0 {
		shown = options[first] // a drop-down always shows one
	}
	if shown != nil {
		shown.chosen = true
	}
	return options
}

func isDisabled(n *html.Node) bool {
	for child := n; child.Parent != nil; child = child.Parent {
		if child.Parent.DataAtom == atom.Fieldset && dom.Has(child.Parent, "disabled") && !isFirstLegend(child) {
			return true
		}
	}
	return dom.Has(n, "disabled")
}

func isFirstLegend(n *html.Node) bool {
	return n.DataAtom == atom.Legend && n == dom.First(n.Parent, func(other *html.Node) bool {
		return other.Parent == n.Parent && other.DataAtom == atom.Legend
	})
}

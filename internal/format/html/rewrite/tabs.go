package rewrite

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

func isTab(n *html.Node) bool {
	return dom.Attr(n, "role") == "tab" || dom.FirstAttr(n, "data-toggle", "data-bs-toggle") == "tab" || isTabSwitch(n)
}

// isTabSwitch picks the radio buttons of tabs that work without scripts.
func isTabSwitch(n *html.Node) bool {
	isRadio := n.DataAtom == atom.Input && dom.InputType(n) == "radio"
	return isRadio && dom.ClassHasWord(n.Parent, "tab", "tabs", "tabbed", "tabset") && dom.Closest(n, dom.Is(atom.Form)) == nil
}

func isPanel(n *html.Node) bool { return dom.Attr(n, "role") == "tabpanel" }

// labelTabs moves the label of each tab to the top of its panel.
func labelTabs(page *html.Node, found *inventory) {
	if len(found.tabs) == 0 {
		return
	}
	panelOf := map[*html.Node]*html.Node{}
	pairInOrder(page, panelOf)
	for n := range dom.All(page) {
		if tab := found.ids[dom.Attr(n, "aria-labelledby")]; tab != nil && isPanel(n) {
			panelOf[tab] = n
		}
	}
	claims := map[*html.Node]int{}
	for _, tab := range found.tabs {
		_, target, _ := strings.Cut(dom.FirstAttr(tab, "data-bs-target", "data-target", "href"), "#")
		panelOf[tab] = cmp.Or(found.ids[dom.Attr(tab, "aria-controls")], found.ids[target], panelOf[tab])
		claims[panelOf[tab]]++
	}
	for _, tab := range found.tabs {
		if isTabSwitch(tab) {
			labelSwitches(tab.Parent)
		} else if claims[panelOf[tab]] == 1 { // tabs that share a panel are filters of it
			label(panelOf[tab], tab)
		}
	}
}

// pairInOrder gives each tab of a list the panel of the same rank among those
// that follow the list, if there are as many.
func pairInOrder(parent *html.Node, panelOf map[*html.Node]*html.Node) {
	var tabs, panels []*html.Node
	flush := func() {
		if len(tabs) == len(panels) {
			for i, tab := range tabs {
				panelOf[tab] = panels[i]
			}
		}
	}
	for _, n := range dom.Outermost(parent, func(n *html.Node) bool { return isPanel(n) || dom.Attr(n, "role") == "tablist" }) {
		if isPanel(n) {
			panels = append(panels, n)
			pairInOrder(n, panelOf)
			continue
		}
		flush()
		tabs, panels = dom.Outermost(n, isTab), nil
	}
	flush()
}

// labelSwitches removes a set's radio buttons, and pairs a row of labels with the row of panels after it.
func labelSwitches(set *html.Node) {
	for _, n := range dom.Elements(set) {
		if n.DataAtom == atom.Input {
			dom.Rename(n, atom.Span)
			continue
		}
		labels, next := dom.Elements(n), dom.Next(n)
		if len(labels) == 0 || labels[0].DataAtom != atom.Label || next == nil {
			continue
		}
		if panels := dom.Elements(next); len(panels) == len(labels) {
			for i, panel := range panels {
				label(panel, labels[i])
			}
		}
	}
}

func label(panel, tab *html.Node) {
	const maxLabel = 200
	isPanel := panel != nil && panel != tab && dom.HasText(panel, 1)
	isTitle := dom.IsHeading(tab) || dom.First(tab, dom.IsHeading) != nil
	if !isPanel || isTitle || dom.HasText(tab, maxLabel) {
		return
	}
	dom.RemoveAttrs(panel, "aria-hidden")
	dom.SetAttr(panel, "role", "tabpanel")
	if text := cmp.Or(dom.Text(tab), dom.FirstAttr(tab, "aria-label")); text != "" {
		dom.Empty(tab)
		if firstWords(panel) == text {
			return
		}
		panel.InsertBefore(dom.NewElement(atom.P, dom.NewElement(atom.B, dom.NewText(text))), panel.FirstChild)
	}
}

// firstWords returns the first piece of text under n.
func firstWords(n *html.Node) string {
	for n := range dom.Readable(n) {
		if dom.HasWords(n) {
			return dom.Collapsed(n.Data)
		}
	}
	return ""
}

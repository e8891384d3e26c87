package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// maxWork bounds the trying of a page's rules on its elements.
const maxWork = 20_000_000

// A cascade knows which rules of a page's own style sheets apply to an element.
type cascade struct {
	// names has the classes and ids of the page.
	names map[string]bool
	// Both have rules by the class, id or tag of their subject, or else by "". Telling
	// rules lay out or may hide. The others matter only where they might undo that.
	telling, others map[string][]*rule
	count, work     int
}

// A rule is one selector with the declarations that matter here.
type rule struct {
	selector     string
	declarations []declaration
	order        int

	isCompiled, countsSiblings bool
	// steps are the parts of the selector between descendant combinators.
	steps       []cascadia.Sel
	specificity cascadia.Specificity
}

func newCascade(page *html.Node, sheets []*html.Node) *cascade {
	c := &cascade{names: map[string]bool{}, telling: map[string][]*rule{}, others: map[string][]*rule{}}
	if len(sheets) == 0 {
		return c
	}
	for n := range dom.Readable(page) {
		if id := dom.Attr(n, "id"); id != "" {
			c.names[id] = true
		}
		for class := range dom.Classes(n) {
			c.names[class] = true
		}
	}
	for _, sheet := range sheets {
		if sheet.FirstChild != nil && holdsOnWideScreen(dom.Attr(sheet, "media")) {
			for selectors, block := range rulesOf(sheet.FirstChild.Data) {
				if c.work += len(selectors); c.isSpent() {
					return c
				}
				c.read(selectors, block)
			}
		}
	}
	return c
}

// read takes in those selectors of a rule that may match something.
func (c *cascade) read(selectors, block string) {
	var declarations []declaration
	for selector := range split(selectors, ",") {
		if len(selector) > maxSelector || !c.hasNamesOf(selector) {
			continue
		}
		if declarations == nil {
			declarations = parseDeclarations(block)
		}
		if len(declarations) == 0 {
			return
		}
		if !isPassing(selector) {
			c.add(selector, declarations)
		}
		if stateless := withoutStates(selector); stateless != selector { // what a reader can open is taken as open
			c.add(stateless, slices.DeleteFunc(slices.Clone(declarations), func(d declaration) bool { return !d.opens() }))
		}
	}
}

// hasNamesOf reports whether the page has every class and id that a selector asks for, but for
// those of a state. Most rules stop here.
func (c *cascade) hasNamesOf(selector string) bool {
	isFirst := true
	for name := range namesIn(selector) {
		if !c.names[name] && (isFirst || !dom.HasWord(name, stateWords...)) {
			return false
		}
		isFirst = false
	}
	return true
}

func (c *cascade) add(selector string, declarations []declaration) {
	if len(declarations) == 0 || isCostly(selector) {
		return
	}
	var s style
	s.apply(declarations)
	rules, key := c.others, subjectOf(selector)
	if s.setsApart() || s.isTelling() {
		rules = c.telling
	}
	c.count++
	rules[key] = append(rules[key], &rule{selector: selector, declarations: declarations, order: c.count})
}

// isSpent reports whether the sheets have been too much work to go on applying.
func (c *cascade) isSpent() bool { return c.work > maxWork }

// matching appends to found those of rules that apply to n, and sorts all from the weakest to the strongest.
func (c *cascade) matching(found []*rule, rules map[string][]*rule, n *html.Node) []*rule {
	if len(rules) == 0 {
		return found
	}
	try := func(key string) {
		for _, r := range rules[key] {
			if c.isSpent() {
				return
			}
			if c.matches(r, n) {
				found = append(found, r)
			}
		}
	}
	try("")
	try(n.Data)
	if id := dom.Attr(n, "id"); id != "" {
		try(id)
	}
	for class := range dom.Classes(n) {
		try(class)
	}
	slices.SortFunc(found, func(a, b *rule) int {
		return cmp.Or(slices.Compare(a.specificity[:], b.specificity[:]), a.order-b.order)
	})
	return found
}

// matches tries each step on the nearest ancestor that will do, and never goes
// back, so that a long selector on a deep page stays cheap.
func (c *cascade) matches(r *rule, n *html.Node) bool {
	if !r.isCompiled {
		r.compile()
	}
	c.work += len(r.declarations)
	for sibling := n.Parent.FirstChild; r.countsSiblings && sibling != nil; sibling = sibling.NextSibling {
		c.work++
	}
	last := len(r.steps) - 1
	if last < 0 || !r.steps[last].Match(n) {
		return false
	}
	for n = n.Parent; last > 0 && n != nil; n = n.Parent {
		c.work++
		if r.steps[last-1].Match(n) {
			last--
		}
	}
	return last == 0
}

// compile leaves a selector that it cannot read without steps.
func (r *rule) compile() {
	r.isCompiled = true
	r.countsSiblings = containsAny(r.selector, "~", ":nth", "-of-type")
	for text := range split(tightCombinators.Replace(content.OneLine(r.selector)), " ") {
		step, err := cascadia.Parse(withoutAlternatives(text))
		if err != nil {
			r.steps = nil
			return
		}
		r.steps, r.specificity = append(r.steps, step), r.specificity.Add(specificityOf(step, text))
	}
}

// specificityOf returns that of a step, whose text may have a :where that counts for nothing.
func specificityOf(step cascadia.Sel, text string) cascadia.Specificity {
	if !strings.Contains(text, ":where(") {
		return step.Specificity()
	}
	if counted, err := cascadia.Parse(withoutAlternatives(withoutWhere(text))); err == nil {
		return counted.Specificity()
	}
	return cascadia.Specificity{}
}

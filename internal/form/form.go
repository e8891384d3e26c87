// Package form fills in a page's form, and says what a browser would submit.
package form

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	xhtml "golang.org/x/net/html"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/html"
	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

// A Task is a page, and what to enter in it.
type Task struct {
	// Page is in UTF-8.
	Page []byte
	Type content.MediaType
	URL  string
	// Selector, if not empty, picks forms: those that it matches, holds or lies in.
	Selector string
	Values   []Value
	// Uploads name the file fields that will be given a file.
	Uploads []string
}

// A Value is what to enter in the controls of one name. A box takes "true" or "false".
type Value struct {
	Name  string
	Texts []string
	// IsFalse tells JSON's false from the text "false", which a button may have as its value.
	IsFalse bool
}

// A Submission is a filled form.
type Submission struct {
	// Action is an absolute URL, which may be of any scheme.
	Method, Action, Encoding string
	Entries                  []Entry
	// Charset is the form's own, if it names one.
	Charset string
	// Form is a selector for the form.
	Form string
	// Button is how the button that was pressed reads, if there is one.
	Button string
}

// An Entry is one name and value of a submission. A file field has no value.
type Entry struct {
	Name, Value string
	IsFile      bool
	// Secret, if not empty, names the secret that is the value.
	Secret string
}

// Job is what a worker must serve for [Prepare].
var Job = worker.Job[Task, Submission]{Name: "form", Do: fill}

// fill fills in the one form that has all the task's fields.
func fill(t Task) (Submission, error) {
	page, base, err := html.Parse(format.Source{Data: withPointers(t.Page), Type: t.Type, URL: t.URL})
	if err != nil {
		return Submission{}, err
	}
	f, err := choose(formsOf(page), page, t)
	if err != nil {
		return Submission{}, err
	}
	for _, value := range t.Values {
		if err := f.enter(value); err != nil {
			return Submission{}, fmt.Errorf("%s %w", value.Name, err)
		}
	}
	submitter, err := f.submitter()
	if err != nil {
		return Submission{}, err
	}
	s := f.submission(submitter)
	s.Form = selectorOf(f.node)
	if s.Action == "" {
		s.Action = t.URL
	} else if action, err := base.Parse(s.Action); err == nil {
		s.Action = action.String()
	}
	if s.Method != http.MethodGet && s.Method != http.MethodPost {
		return Submission{}, errors.New("the form only closes a dialog, and sends nothing")
	}
	return s, nil
}

func choose(all []*form, page *xhtml.Node, t Task) (*form, error) {
	if len(all) == 0 {
		return nil, errors.New("the page has no form; if a script makes one, send the request that it would with json or form")
	}
	candidates := all
	if t.Selector != "" {
		selector, err := cascadia.ParseGroup(t.Selector)
		if err != nil {
			return nil, err
		}
		picked := cascadia.QueryAll(page, selector)
		if candidates = keep(all, func(f *form) bool { return slices.ContainsFunc(picked, f.touches) }); len(candidates) == 0 {
			return nil, fmt.Errorf("selector %q picks no form. %s", t.Selector, list(all))
		}
	}
	names := slices.Clone(t.Uploads)
	for _, value := range t.Values {
		names = append(names, value.Name)
	}
	switch fitting := keep(candidates, func(f *form) bool { return f.fits(t) }); len(fitting) {
	case 0:
		return nil, fmt.Errorf("no form has all of %s. %s", strings.Join(names, ", "), list(candidates))
	case 1:
		return fitting[0], nil
	default:
		return nil, fmt.Errorf("%d forms fit: choose one with selector. %s", len(fitting), list(fitting))
	}
}

func keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(each T) bool { return !wanted(each) })
}

func (f *form) fits(t Task) bool {
	lacksFile := func(name string) bool {
		return !slices.ContainsFunc(f.named(name), func(c *control) bool { return c.kind == file })
	}
	return !slices.ContainsFunc(t.Uploads, lacksFile) && !slices.ContainsFunc(t.Values, func(v Value) bool { return len(f.named(v.Name)) == 0 })
}

// touches reports whether n is the form, holds it, or lies in it.
func (f *form) touches(n *xhtml.Node) bool {
	return isWithin(f.node, n) || isWithin(n, f.node) || slices.ContainsFunc(f.controls, func(c *control) bool { return c.node == n })
}

func isWithin(n, outer *xhtml.Node) bool {
	return n == outer || n.Parent != nil && isWithin(n.Parent, outer)
}

// list describes forms for a caller who must choose among them.
func list(forms []*form) string {
	var lines []string
	for _, f := range forms {
		var names []string
		seen := map[string]bool{"": true}
		for _, c := range f.controls {
			if !seen[c.name] && !c.disabled {
				names, seen[c.name] = append(names, c.name+c.kind.label()), true
			}
		}
		submitter, _ := f.submitter() // without one, the form's own action is shown
		s := f.submission(submitter)
		target := strings.TrimSpace(s.Method + " " + s.Action)
		lines = append(lines, fmt.Sprintf("%s (%s): %s", selectorOf(f.node), target, someOf(names)))
	}
	return "The forms are:\n" + content.Abridge(strings.Join(lines, "\n"), 3*maxList)
}

// selectorOf returns a CSS selector that matches only n.
func selectorOf(n *xhtml.Node) string {
	if id := dom.Attr(n, "id"); id != "" {
		return fmt.Sprintf("%s[id=%q]", n.Data, id)
	}
	if n.Parent == nil || n.Data == "body" {
		return n.Data
	}
	step, place, alike := n.Data, 0, 0
	for sibling := range n.Parent.ChildNodes() {
		if sibling.Type == xhtml.ElementNode && sibling.Data == n.Data {
			alike++
		}
		if sibling == n {
			place = alike
		}
	}
	if alike > 1 {
		step += fmt.Sprintf(":nth-of-type(%d)", place)
	}
	return selectorOf(n.Parent) + " > " + step
}

package form

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// submits reports whether a button element is a submit button. That of a select only opens it, unless its type says otherwise.
func submits(n *html.Node) bool {
	opensMenu := n.Parent.DataAtom == atom.Select && dom.InputType(n) != "submit"
	return dom.Submits(n) && !opensMenu
}

// caption is how a button reads.
func (c *control) caption() string {
	return cmp.Or(words(c.node), dom.Attr(c.node, "alt"), c.value, c.name)
}

// sendsTheSameAs reports whether it makes no difference which of two buttons is pressed.
func (c *control) sendsTheSameAs(other *control) bool {
	differs := func(attribute string) bool { return dom.Attr(c.node, attribute) != dom.Attr(other.node, attribute) }
	return c.value == other.value && !slices.ContainsFunc([]string{"name", "formaction", "formmethod"}, differs)
}

// answersTo reports whether a text that is not c's value may press it. "save" must
// not press a button whose value is "delete", nor 1 a button whose value is 7.
func (c *control) answersTo(text string, saysYes bool) bool {
	_, err := strconv.Atoi(c.value)
	isOtherNumber := err == nil && text == "1"
	return c.value == "" || saysYes && !isOtherNumber
}

func (f *form) buttons() []*control {
	return keep(f.controls, func(c *control) bool { return c.kind == button })
}

// press chooses among the buttons of one name, by value or by caption, or declines them all.
func (f *form) press(buttons []*control, v Value) error {
	wanted := strings.Join(v.Texts, ",")
	matching := keep(buttons, func(c *control) bool { return c.value == wanted })
	if len(matching) == 0 {
		matching = keep(buttons, func(c *control) bool { return strings.EqualFold(c.caption(), wanted) })
	}
	on, isSwitch := asSwitch(strings.TrimSpace(wanted))
	saysNo := isSwitch && !on && len(matching) == 0
	if v.IsFalse || len(v.Texts) == 0 || saysNo {
		f.declined = append(f.declined, buttons...)
		return nil
	}
	if len(matching) == 0 {
		matching = keep(buttons, func(c *control) bool { return c.answersTo(wanted, on) })
	}
	if len(matching) == 0 {
		return fmt.Errorf("has no button %q; give true, or one of %s", wanted, listButtons(buttons))
	}
	matching = keep(matching, isEnabled)
	switch {
	case len(matching) == 0:
		return errDisabled
	case slices.ContainsFunc(matching, func(c *control) bool { return !c.sendsTheSameAs(matching[0]) }):
		return fmt.Errorf("given %q does not choose one of its buttons; they are %s", wanted, listButtons(buttons))
	case f.pressed != nil:
		return errors.New("is a second button, and only one can be pressed")
	}
	f.pressed = matching[0]
	return nil
}

// submitter returns the button that was named, or else the default one, which Enter
// presses. It is nil if the form goes with no button.
func (f *form) submitter() (*control, error) {
	buttons := f.buttons()
	switch {
	case slices.Contains(f.declined, f.pressed):
		return nil, fmt.Errorf("the button %q is both pressed and given false", f.pressed.caption())
	case f.pressed != nil:
		return f.pressed, nil
	case len(f.declined) > 0 || len(buttons) == 0:
		return nil, nil
	case buttons[0].disabled:
		return nil, fmt.Errorf("the form's default button is disabled, so a browser would not send it. "+
			"In fill, give true to the button to press, or false to go with none. The buttons are: %s", listButtons(buttons))
	}
	return buttons[0], nil
}

func listButtons(buttons []*control) string {
	names := make([]string, len(buttons))
	for i, c := range buttons {
		names[i] = fmt.Sprintf("%q", c.caption())
		if c.name != "" {
			names[i] += fmt.Sprintf(" (%s=%s)", c.name, c.value)
		}
		if c.disabled {
			names[i] += " (disabled)"
		}
	}
	return someOf(names)
}

package form

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// named returns the controls with that name or, failing that, the buttons that read so.
func (f *form) named(name string) []*control {
	if found := keep(f.controls, func(c *control) bool { return c.name == name }); len(found) > 0 {
		return found
	}
	return keep(f.controls, func(c *control) bool { return c.kind == button && strings.EqualFold(c.caption(), name) })
}

var errDisabled = errors.New("is disabled, so a browser would not send it")

// enter sets the controls that v names. Its error is a predicate for that name.
func (f *form) enter(v Value) error {
	// A disabled button can still be given false.
	controls := keep(f.named(v.Name), func(c *control) bool { return !c.disabled || c.kind == button })
	// A hidden field that shares a name gives the value for when nothing is chosen.
	if shown := keep(controls, func(c *control) bool { return c.kind != hidden }); len(shown) > 0 {
		controls = shown
	}
	if len(controls) == 0 {
		return errDisabled
	}
	kind := controls[0].kind
	controls = keep(controls, func(c *control) bool { return c.kind == kind })
	if kind != textField && slices.ContainsFunc(v.Texts, mentionsSecret) {
		return errMisplacedSecret
	}
	switch kind {
	case button:
		return f.press(controls, v)
	case file:
		return errors.New("takes a file: give it in files")
	case checkbox, radio, menu:
		return pick(controls, v.Texts)
	}
	if len(v.Texts) > len(controls) {
		return fmt.Errorf("takes %d value(s), and was given %d", len(controls), len(v.Texts))
	}
	if len(v.Texts) == 0 {
		controls[0].value = ""
	}
	for i, text := range v.Texts {
		if err := controls[i].write(text); err != nil {
			return err
		}
	}
	return nil
}

// asSwitch reads a word that turns a lone box on or off, and presses a button or declines it.
func asSwitch(word string) (on, isSwitch bool) {
	switch strings.ToLower(word) {
	case "true", "on", "yes", "1":
		return true, true
	case "false", "off", "no", "0", "":
		return false, true
	}
	return false, false
}

// pick chooses, by value or by label, just the given choices of a group of boxes, of radio buttons, or of a menu.
func pick(controls []*control, texts []string) error {
	var options []*choice
	for _, c := range controls {
		options = append(options, keep(c.choices, func(o *choice) bool { return !o.disabled })...)
	}
	first := controls[0]
	if takesMany := first.kind == checkbox || dom.Has(first.node, "multiple"); !takesMany && len(texts) > 1 {
		return fmt.Errorf("takes one value, and was given %d", len(texts))
	}
	for _, option := range options {
		option.chosen = false
	}
	for _, text := range texts {
		at := slices.IndexFunc(options, func(o *choice) bool { return o.value == text })
		if at < 0 {
			at = slices.IndexFunc(options, func(o *choice) bool { return o.label != "" && strings.EqualFold(o.label, strings.TrimSpace(text)) })
		}
		on, isSwitch := asSwitch(text)
		isClear := len(options) == 1 || !on // "on" does not say which of several
		switch {
		case at >= 0:
			options[at].chosen = true
		case isSwitch && first.kind == checkbox && isClear:
			options[0].chosen = on
		default:
			return noSuchChoice(text, options)
		}
	}
	return nil
}

func noSuchChoice(text string, options []*choice) error {
	names := make([]string, len(options))
	for i, option := range options {
		names[i] = fmt.Sprintf("%q", option.value)
		if option.label != option.value && option.label != "" {
			names[i] += " (" + option.label + ")"
		}
	}
	return fmt.Errorf("has no choice %q; it has %s", text, someOf(names))
}

// maxList is how many bytes an error spends on a list of choices, buttons or fields.
const maxList = 2000

func someOf(names []string) string { return content.Abridge(strings.Join(names, ", "), maxList) }

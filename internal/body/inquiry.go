package body

import (
	"context"
	"errors"
	"fmt"

	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/html"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// An Inquiry says what to show of a body.
type Inquiry struct {
	view.Query
	// Variables are those of the query's filter.
	Variables jq.Variables
	// MayShape shows JSON that does not fit the window, and has no filter, as its shape.
	MayShape bool
}

// A selection is all of a request that decides its whole result.
type selection struct {
	view.Selection
	variables jq.Variables
}

func (r Inquiry) selection() selection { return selection{r.Selection, r.Variables} }

func needsValues(s view.Selection) bool { return s.JQ != "" && !jq.ReadsOnlyVariables(s.JQ) }

func optionsFor(s view.Selection) format.Options {
	return format.Options{Whole: s.View == view.Page, Plain: s.View == view.Text, Selector: s.Selector}
}

// Check reports a selection that no body could satisfy.
func Check(s view.Selection) error {
	if s.View == view.Image && s != (view.Selection{View: view.Image, Section: s.Section}) {
		return errors.New(`view "image" goes with section, and not with find, jq or selector`)
	}
	if s.JQ != "" {
		if err := jq.Check(s.JQ); err != nil {
			return fmt.Errorf("jq: %w", err)
		}
	}
	if s.Selector != "" {
		if err := html.CheckSelector(s.Selector); err != nil {
			return err
		}
	}
	if s.Find != "" {
		return view.CheckPattern(s.Find)
	}
	return nil
}

// classified gives an error its type, unless it came of ctx's end. One that blames nobody is the selection's fault.
func classified(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	return fault.Classify(fault.Argument.Assume(err))
}

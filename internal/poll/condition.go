package poll

import (
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
)

// A Condition is a jq filter. It holds if it gives results, and none is false or null.
type Condition struct {
	Filter string
	// Item is the JSON that the filter sees as $item, if there is one.
	Item string
}

// A finding is what a condition made of one answer.
type finding struct {
	holds bool
	// isMistaken says that the filter failed on JSON, as it would again.
	isMistaken bool
	// notes say why the condition may not mean what it seems to.
	notes []string
}

func (f finding) isCertain() bool { return f.holds && len(f.notes) == 0 }

func (c Condition) test(x *exchange.Exchange, r *exchange.Reply) finding {
	if !r.IsFor(c.Filter) { // an error's body would meet a condition such as .state != "running"
		return finding{}
	}
	ctx, cancel := x.Grace()
	defer cancel()
	filtered, err := r.Filter(ctx, c.Filter, c.Item)
	if err != nil {
		return finding{isMistaken: r.OK() && r.Body.JSON() != "", notes: []string{"until: " + errclass.Of(err).Message}}
	}
	results := filtered.Results
	f := finding{holds: len(results) > 0 && !slices.Contains(results, "false") && !slices.Contains(results, "null")}
	if r.OK() && len(results) > 0 {
		for _, note := range filtered.Notes {
			f.notes = append(f.notes, "until: "+note)
		}
	}
	return f
}

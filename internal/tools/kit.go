package tools

import (
	"context"

	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/present"
	"github.com/fetchmcp/fetchmcp/internal/session"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

// A kit is what all the tools of a set work with.
type kit struct {
	exchanges *exchange.Service
	presenter *present.Presenter
	// folder is nil unless the operator gave one.
	folder   *files.Folder
	sessions session.Store
}

// begin starts a call's exchange. The caller must call end, which records it for the log.
func (k *kit) begin(ctx context.Context, call *tool.Call, terms exchange.Terms) (_ *exchange.Exchange, end func()) {
	terms.Tool, terms.Progress, terms.Ask = call.Tool, call.OnProgress, call.Ask
	x := k.exchanges.Begin(ctx, terms)
	return x, func() { call.Record = tool.Record(x.Record()) }
}

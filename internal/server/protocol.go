package server

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fetchmcp/fetchmcp/internal/tool"
)

// sessionlessVersion is the first protocol version with no handshake and no sessions.
const sessionlessVersion = "2026-07-28"

const methodCancelled = "notifications/cancelled"

func capabilities() *mcp.ServerCapabilities {
	return &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}
}

// newMCP returns an SDK server for s's tools. They are served from middleware,
// because the SDK's registry re-encodes every schema and every result.
// linkOf finds a request's link from its header, and returns nil if it has ended.
func (s *Server) newMCP(linkOf func(http.Header) *link) *mcp.Server {
	server := mcp.NewServer(&s.identity, &mcp.ServerOptions{Instructions: s.set.Instructions, Capabilities: capabilities()})
	// The SDK's Elicit refuses a client that has tried the sessionless protocol, even after it falls back.
	var send mcp.MethodHandler
	server.AddSendingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		send = next
		return next
	})
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			switch req := req.(type) {
			case *mcp.ServerRequest[*mcp.InitializeParams]:
				result, err := next(ctx, method, req)
				if l := linkOf(headerOf(req)); err != nil && l != nil && fallsBack(req) {
					l.lateHandshake.Store(req.Params)
					return s.handshake(req.Params.ProtocolVersion), nil
				}
				return result, err
			case *mcp.ListToolsRequest:
				result, err := next(ctx, method, req)
				if err != nil {
					return nil, err
				}
				return s.listTools(ctx, result.(*mcp.ListToolsResult), linkOf(headerOf(req)))
			case *mcp.CallToolRequest:
				return s.callTool(ctx, req, linkOf(headerOf(req)), send)
			}
			return next(ctx, method, req)
		}
	})
	return server
}

// headerOf returns the header of req's HTTP request, and nil over stdio.
func headerOf(req mcp.Request) http.Header { return cmp.Or(req.GetExtra(), &mcp.RequestExtra{}).Header }

// fallsBack reports whether a client asks for the handshake after it has tried
// the sessionless protocol. The SDK takes that for a second handshake.
func fallsBack(req *mcp.ServerRequest[*mcp.InitializeParams]) bool {
	tried := req.Session.InitializeParams()
	return req.Params != nil && tried != nil && tried.ProtocolVersion >= sessionlessVersion
}

// handshake agrees to the wanted version, or else offers the newest that has a handshake.
func (s *Server) handshake(wanted string) *mcp.InitializeResult {
	versions := slices.DeleteFunc(mcp.SupportedProtocolVersions(), func(v string) bool { return v >= sessionlessVersion })
	if !slices.Contains(versions, wanted) {
		wanted = slices.Max(versions)
	}
	return &mcp.InitializeResult{ProtocolVersion: wanted, Capabilities: capabilities(), Instructions: s.set.Instructions, ServerInfo: &s.identity}
}

// listTools waits for all the tools, parks them on l, and adds their ticket to the SDK's empty list.
func (s *Server) listTools(ctx context.Context, list *mcp.ListToolsResult, l *link) (mcp.Result, error) {
	if l == nil {
		return nil, context.Canceled
	}
	whole, err := s.set.Whole(endingWith(ctx, s.stopped))
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	}
	return &listStandIn{ListToolsResult: list, Ticket: l.park(func(w *messageWriter) { w.toolList(whole.Tools) })}, nil
}

// callTool serves a call, or the retry of one. Send makes a request of the client.
func (s *Server) callTool(ctx context.Context, req *mcp.CallToolRequest, l *link, send mcp.MethodHandler) (mcp.Result, error) {
	if l == nil {
		return nil, context.Canceled
	}
	ctx = endingWith(ctx, l.ctx)
	reporter := startProgress(ctx, req.Session, req.Params.GetProgressToken(), s.timing.progress)
	defer reporter.stop()
	call := &tool.Call{Arguments: string(req.Params.Arguments), Header: headerOf(req).Clone(), Client: req.Session.ID()}
	call.Header.Del(exchangeHeader)
	if reporter != nil {
		call.OnProgress = reporter.report
	}
	var competitor string
	if l.sender != "" {
		competitor = cmp.Or(call.Client, l.sender)
	}

	var trip *roundTrip
	var result tool.Result
	var err error
	switch canAsk := showsForms(clientCapabilities(req, l)); {
	case req.Params.RequestState != "":
		trip, err = s.resumeRoundTrip(req.Params, reporter)
	case canAsk && isSessionless(req):
		trip = s.startRoundTrip(req.Params, call, competitor, reporter)
	case canAsk:
		call.Ask = s.askBy(byRequest(ctx, send, req.Session, l))
		fallthrough
	default:
		result, err = s.call(ctx, req.Params.Name, call, competitor)
	}
	if trip != nil {
		if question := trip.attend(ctx); question != nil {
			return question, nil
		}
		result, err = trip.result, trip.err
	}
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	}
	reply := &standIn{Ticket: l.park(func(w *messageWriter) { w.callResult(result) })}
	if isSessionless(req) {
		reply.ResultType = "complete"
	}
	return reply, nil
}

func isSessionless(req *mcp.CallToolRequest) bool {
	version, _ := req.Params.Meta[mcp.MetaKeyProtocolVersion].(string)
	return version >= sessionlessVersion
}

func clientCapabilities(req *mcp.CallToolRequest, l *link) *mcp.ClientCapabilities {
	if handshake := l.lateHandshake.Load(); handshake != nil && !isSessionless(req) {
		return handshake.Capabilities
	}
	return req.ClientCapabilities()
}

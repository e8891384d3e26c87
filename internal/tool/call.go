package tool

import (
	"context"
	"net/http"
)

// OnlyClient is the [Call.Client] of a process that serves one client.
const OnlyClient = "only"

// A Call is one use of a tool.
type Call struct {
	// Tool is the name of the tool that was called.
	Tool string
	// Arguments is JSON as the host sent it, or empty.
	Arguments string
	// Header is that of the MCP client's HTTP request, and nil over stdio.
	Header http.Header
	// Client tells MCP clients apart, so that one never reaches another's state.
	// It is empty where the transport has no sessions. It may be a session's id,
	// which must not be logged or shown.
	Client string
	// OnProgress is nil unless the client asked for progress.
	OnProgress func(message string)
	// Ask puts a question to the person, and is nil where nobody can be asked.
	// It is called by one goroutine at a time.
	Ask func(ctx context.Context, question string) (agreed bool, err error)
	// Record is filled in by the tool.
	Record Record
}

// A Record is what may be logged of a call: never a query, a header or a body.
type Record struct {
	Method, Host string
	Status       int
	Bytes        int64
}

package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/catalog"
	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/openapi"
	"github.com/fetchmcp/fetchmcp/internal/present"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

const (
	maxOperationResult = 1 << 20
	// maxDescription is below the 2 KB at which hosts cut a description.
	maxDescription = 2000
)

// operationTool returns the tool for one operation.
func operationTool(k *kit, api *catalog.API, op *openapi.Operation, schema string) tool.Tool {
	callable := api.Operation(op)
	return tool.Tool{
		Name: op.Name, Title: op.Headline(), Description: content.Abridge(op.Prose(), maxDescription),
		Schema: schema, Hints: tool.HintsFor(op.Method),
		Run: func(ctx context.Context, call *tool.Call) tool.Result {
			x, end := k.begin(ctx, call, exchange.Terms{Timeout: callable.Timeout()})
			defer end()
			source := &files.Source{Folder: k.folder}
			defer source.Close()
			arguments, err := tool.ArgumentObject(call.Arguments)
			if err != nil {
				return tool.Error(err)
			}
			req, notes, err := callable.Request(catalog.Input{Arguments: arguments, Files: source, ClientHeader: call.Header, IsHostKey: tool.IsHostKey})
			if err != nil {
				return tool.Error(err)
			}
			response, err := x.Open(req)
			if err != nil {
				return tool.Error(callable.Explain(req, err))
			}
			defer response.Close()
			how := exchange.Reading{Limit: maxOperationResult}
			if strings.HasPrefix(string(response.MediaType()), "image/") && !response.MediaType().IsText() {
				how.Limit = exchange.MaxBody // it is scaled down, never cut
			}
			reply, err := response.Receive(how)
			if err != nil {
				return tool.Error(err)
			}
			if reply.Size >= int64(how.Limit) && reply.Partial {
				reply.Remarks = []string{fmt.Sprintf("The body was cut at %s. Ask the API for less, or for the next page.", content.Size(reply.Size))}
			}
			notes = slices.Concat(x.Notes(), notes, reply.Remarks)
			result := operationResult(x.Context(), reply)
			if notes = append(present.HeaderLines(response.Header, []string{"Link", "Location", "Retry-After"}), notes...); len(notes) > 0 {
				result.Content = append(result.Content, tool.Block{Text: strings.Join(notes, "\n")})
			}
			return result
		},
	}
}

func operationResult(ctx context.Context, reply *exchange.Reply) tool.Result {
	status := "HTTP " + reply.StatusLine()
	text, isText := reply.Body.Text()
	isJSON := !reply.Partial && reply.Body.JSON() != "" && !jsonx.TooDeep(text, maxEmbeddedDepth)
	switch {
	case isJSON:
		text = jsonx.Compact(text)
	case !isText:
		image, err := reply.Body.Image(ctx)
		if image != nil && reply.OK() {
			return tool.Result{Content: []tool.Block{{Image: image}}}
		}
		if text = strings.TrimSpace(reply.Body.Description() + " " + string(reply.MediaType())); err != nil {
			text += fmt.Sprintf("\nThe image cannot be read: %v.", err)
		}
	}
	switch {
	case !reply.OK():
		return tool.Failed(errclass.HTTP, strings.TrimSpace(status+"\n"+text))
	case text == "":
		return tool.Text(status)
	case !isJSON:
		return tool.Text(text)
	case text[0] == '{':
		return tool.Structured(text)
	}
	return tool.Structured(`{"result":` + text + "}")
}

package server

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// A messageError is input that gets an error reply, and harms nothing after it.
type messageError struct {
	id     string // as JSON, or empty if it is not known
	code   int
	reason string
}

func (b *messageError) Error() string { return b.reason }

func (b *messageError) reply() string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, cmp.Or(b.id, "null"), b.code, jsonx.Quote(b.reason))
}

func invalidRequest(message, reason string) *messageError {
	bad := &messageError{code: jsonrpc.CodeInvalidRequest, reason: reason}
	if id := gjson.Get(message, "id"); (id.Type == gjson.Number || id.Type == gjson.String) && jsonx.Valid(id.Raw) {
		bad.id = id.Raw
	}
	return bad
}

var tooLarge = "the message is larger than the limit of " + content.Size(maxMessage)

// readMessage returns the message on the next line that is not blank.
func readMessage(in *bufio.Reader) (jsonrpc.Message, error) {
	for {
		line, err := readLine(in)
		if line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")); line != "" {
			return decodeMessage(line)
		}
		if err != nil {
			return nil, err
		}
	}
}

// readLine keeps no more of a line than a message may have, and skips the rest.
func readLine(in *bufio.Reader) (string, error) {
	var line strings.Builder
	for {
		piece, err := in.ReadSlice('\n')
		if line.Len() <= maxMessage {
			line.Write(piece)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil && !errors.Is(err, io.EOF):
			return "", err
		case len(strings.TrimRight(line.String(), "\r\n")) > maxMessage:
			return "", invalidRequest(line.String(), tooLarge)
		default:
			return line.String(), err
		}
	}
}

// decodeMessage reads a request or a response. Its errors are [*messageError].
// The SDK's decoder ignores what follows the first value, and costs 64 KiB a message.
func decodeMessage(text string) (jsonrpc.Message, error) {
	switch {
	case jsonx.TooDeep(text, jsonx.MaxDepth):
		return nil, invalidRequest(text, fmt.Sprintf("the message is nested deeper than %d levels", jsonx.MaxDepth))
	case !jsonx.Valid(text):
		return nil, &messageError{code: jsonrpc.CodeParseError, reason: "the message is not valid JSON in UTF-8"}
	case text[0] == '[':
		return nil, invalidRequest("", "batches are not supported: send one message at a time")
	}
	fields := gjson.Parse(text).Map()
	id, err := jsonrpc.MakeID(fields["id"].Value())
	switch method := fields["method"]; {
	case fields["jsonrpc"].Str != "2.0" || err != nil:
	case method.Type == gjson.String:
		req := &jsonrpc.Request{ID: id, Method: method.Str}
		if params := fields["params"]; params.Exists() {
			req.Params = json.RawMessage(params.Raw)
		}
		return req, nil
	case method.Exists():
	case fields["error"].Type != gjson.Null:
		return &jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: fields["error"].Get("code").Int(), Message: fields["error"].Get("message").Str}}, nil
	case fields["result"].Exists():
		return &jsonrpc.Response{ID: id, Result: json.RawMessage(fields["result"].Raw)}, nil
	}
	return nil, invalidRequest(text, `the message is not a JSON-RPC request: it needs "jsonrpc":"2.0", a method, and a string or number as its id`)
}

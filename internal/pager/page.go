package pager

import (
	"maps"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/listing"
)

// maxHintedXML is the most XML that is converted just to see whether more follows.
const maxHintedXML = 4 << 20

// responseOf returns what listing reads of the reply to req. Its JSON is empty unless the body is one JSON value, or XML.
func (w *walk) responseOf(req *fetch.Request, reply *exchange.Reply) listing.Response {
	r := listing.Response{JSON: reply.Body.JSON(), Header: reply.Header, URL: req.URL, Arguments: argumentsOf(req)}
	wantsHint := w.ShownBytes == 0 && reply.Size <= maxHintedXML
	mayConvert := w.MaxPages > 1 || wantsHint
	if r.JSON == "" && mayConvert && isXML(reply) {
		// XML that cannot be read is no page, and its view says why.
		if values, err := reply.Body.Values(w.exchange.Context()); err == nil && jsonx.IsContainer(values) {
			r.JSON, r.IsXML = values, true
		}
	}
	return r
}

func isXML(reply *exchange.Reply) bool {
	text, _ := reply.Body.Text()
	mediaType := content.TypeOf(reply.ContentType())
	return !mediaType.IsHTML() && (strings.HasSuffix(string(mediaType), "xml") || strings.HasPrefix(text, "<?xml"))
}

func argumentsOf(req *fetch.Request) url.Values {
	const maxBody = 256 << 10 // a larger one is a document, and is not worth reading for each call
	arguments := req.URL.Query()
	if req.Body.Size > maxBody {
		return arguments
	}
	switch body := BodyOf(req); {
	case isForm(req):
		fields, _ := url.ParseQuery(body) // it gives those that it can read
		maps.Copy(arguments, fields)
	case jsonx.IsContainer(body):
		maps.Copy(arguments, listing.Arguments(gjson.Parse(body)))
	}
	return arguments
}

func isForm(req *fetch.Request) bool {
	return req.Body.Size > 0 && content.TypeOf(req.Header.Get("Content-Type")) == "application/x-www-form-urlencoded"
}

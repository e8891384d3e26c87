package jq

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/fault"
)

// quickDepth is the nesting past which a value is left to package json, which has its own limit.
const quickDepth = 100

// inputs yields a stream of JSON values, as a [gojq.Iter]. It reads the text once
// and its strings share the text's memory, which makes it several times cheaper
// than package json. That has the last word on any value that is out of the ordinary.
type inputs struct {
	text string
	at   int
}

func newInputs(text string) *inputs { return &inputs{text: text} }

func (in *inputs) Next() (any, bool) {
	start := in.at
	if in.skipSpace(); in.at == len(in.text) {
		return nil, false
	}
	value, ok := in.value(0)
	if ok {
		return value, true
	}
	decoder := json.NewDecoder(strings.NewReader(in.text[start:]))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	if in.at = start + int(decoder.InputOffset()); err != nil {
		return fault.Body.Errorf("the body is not JSON after byte %d: %w", in.at, err), true
	}
	return value, true
}

func (in *inputs) value(depth int) (_ any, ok bool) {
	switch {
	case depth > quickDepth:
		return nil, false
	case in.take(`"`):
		return in.string()
	case in.take("{"):
		return in.object(depth)
	case in.take("["):
		return in.array(depth)
	case in.take("true"):
		return true, true
	case in.take("false"):
		return false, true
	case in.take("null"):
		return nil, true
	}
	start := in.at
	in.at = len(in.text) - len(strings.TrimLeft(in.text[start:], "0123456789+-.eE"))
	return json.Number(in.text[start:in.at]), gjson.Valid(in.text[start:in.at])
}

func (in *inputs) object(depth int) (_ map[string]any, ok bool) {
	object := map[string]any{}
	for !in.take("}") {
		if len(object) > 0 && !in.take(",") || !in.take(`"`) {
			return nil, false
		}
		key, ok := in.string()
		if !ok || !in.take(":") {
			return nil, false
		}
		if object[key], ok = in.value(depth + 1); !ok {
			return nil, false
		}
	}
	return object, true
}

func (in *inputs) array(depth int) (_ []any, ok bool) {
	array := []any{}
	for !in.take("]") {
		if len(array) > 0 && !in.take(",") {
			return nil, false
		}
		item, ok := in.value(depth + 1)
		if !ok {
			return nil, false
		}
		array = append(array, item)
	}
	return array, true
}

// string reads on from an opening quote.
func (in *inputs) string() (_ string, ok bool) {
	text, start, hasEscapes := in.text, in.at, false
	for at := start; at < len(text) && text[at] >= ' '; at++ {
		switch text[at] {
		case '\\':
			hasEscapes = true
			at++
		case '"':
			in.at = at + 1
			if hasEscapes || !utf8.ValidString(text[start:at]) {
				return unquote(text[start-1 : in.at])
			}
			return text[start:at], true
		}
	}
	return "", false
}

func unquote(quoted string) (text string, ok bool) {
	err := json.Unmarshal([]byte(quoted), &text)
	return text, err == nil
}

// take moves past a token if it is the next.
func (in *inputs) take(token string) bool {
	in.skipSpace()
	isNext := strings.HasPrefix(in.text[in.at:], token)
	if isNext {
		in.at += len(token)
	}
	return isNext
}

func (in *inputs) skipSpace() {
	for ; in.at < len(in.text); in.at++ {
		switch in.text[in.at] {
		case ' ', '\t', '\r', '\n':
		default:
			return
		}
	}
}

// Package jsonx handles JSON as text, so that numbers keep every digit and
// objects keep their order.
package jsonx

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	fastjson "github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"
)

// MaxDepth is the deepest nesting that [Valid] accepts, and the MCP SDK's own limit.
const MaxDepth = 1000

// Valid reports whether text is one JSON value in UTF-8, nested no deeper than [MaxDepth].
func Valid(text string) bool { return ValidWithin(text, MaxDepth) }

// ValidWithin is [Valid] with the caller's limit on nesting.
func ValidWithin(text string, depth int) bool {
	// The validator recurses, so nesting is measured first.
	return !TooDeep(text, depth) && gjson.Valid(text) && utf8.ValidString(text)
}

// IsContainer reports whether text is a valid JSON object or array.
func IsContainer(text string) bool { return OpensContainer(text) && Valid(text) }

// OpensContainer reports whether text starts as a JSON object or array does.
func OpensContainer(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	return text != "" && (text[0] == '{' || text[0] == '[')
}

// TooDeep reports whether text opens a container and nests brackets deeper than limit.
func TooDeep(text string, limit int) bool {
	if !OpensContainer(text) {
		return false
	}
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if depth++; depth > limit {
				return true
			}
		case '}', ']':
			depth--
		}
	}
	return false
}

// Compact removes insignificant space from valid JSON. Other text is returned as it is.
func Compact(text string) string {
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(text)) != nil {
		return text
	}
	return compact.String()
}

// Encode returns v as compact JSON with no HTML escapes. It panics if v has no
// JSON form, which is a mistake in the caller's types.
func Encode(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// AppendQuote appends s to dst as a JSON string with no HTML escapes.
func AppendQuote(dst []byte, s string) []byte { return fastjson.AppendEscape(dst, s, 0) }

// Quote returns s as a JSON string.
func Quote(s string) string { return string(AppendQuote(nil, s)) }

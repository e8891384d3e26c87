// Package jsonx handles JSON as text, so that numbers keep every digit and
// objects keep their order.
package jsonx

import (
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
			i = stringEnd(text, i)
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

// Compact returns valid JSON in its shortest form: with no space between
// tokens, and with characters instead of the escapes that some encoders prefer.
func Compact(text string) string {
	var compact strings.Builder
	compact.Grow(len(text))
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case ' ', '\t', '\r', '\n':
		case '"':
			end := stringEnd(text, i)
			compact.WriteString(unescapedString(text[i:min(end+1, len(text))]))
			i = end
		default:
			compact.WriteByte(c)
		}
	}
	return compact.String()
}

func unescapedString(quoted string) string {
	if !strings.Contains(quoted, `\u`) && !strings.Contains(quoted, `\/`) {
		return quoted
	}
	var text string
	if json.Unmarshal([]byte(quoted), &text) != nil || strings.ContainsRune(text, utf8.RuneError) {
		return quoted // half a surrogate pair has no other spelling
	}
	return Quote(text)
}

// stringEnd returns the index of the quote that closes the string at start, or the text's length.
func stringEnd(text string, start int) int {
	for from := start + 1; ; {
		length := strings.IndexByte(text[from:], '"')
		if length < 0 {
			return len(text)
		}
		run := text[from : from+length]
		if backslashes := len(run) - len(strings.TrimRight(run, `\`)); backslashes%2 == 0 {
			return from + length
		}
		from += length + 1
	}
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

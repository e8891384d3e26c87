// Package content knows media types, cuts text between characters, and spells sizes.
package content

import (
	"bytes"
	"slices"
	"strings"
)

// UTF8 is the name of the default charset.
const UTF8 = "utf-8"

// A MediaType is a lower-case type/subtype with no parameters. It is empty
// when none was declared.
type MediaType string

// TypeOf returns the media type in a Content-Type header.
func TypeOf(contentType string) MediaType {
	if end := strings.IndexAny(contentType, ";,"); end >= 0 {
		contentType = contentType[:end]
	}
	return MediaType(strings.ToLower(strings.TrimSpace(contentType)))
}

// textFormats are matched against whole words of a subtype, because a Word
// document, for one, has "xml" inside its subtype and is a zip file.
var textFormats = []string{
	"csv", "ecmascript", "graphql", "html", "javascript", "json", "json5", "jsonl", "jsonlines", "markdown",
	"ndjson", "sh", "sql", "svg", "toml", "typescript", "urlencoded", "xml", "yaml", "yml",
}

// IsText reports whether t is a format that people can read.
func (t MediaType) IsText() bool {
	kind, subtype, _ := strings.Cut(string(t), "/")
	words := strings.FieldsFunc(subtype, func(r rune) bool { return r == '+' || r == '-' || r == '.' })
	return kind == "text" || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(textFormats, word) })
}

// LooksLikeText reports whether a body is worth decoding: its type is textual,
// or it has no type and no NUL byte.
func LooksLikeText(body []byte, t MediaType) bool {
	return t.IsText() || t == "" && bytes.IndexByte(body, 0) < 0
}

// IsJSON reports whether t is one JSON value.
func (t MediaType) IsJSON() bool {
	return strings.HasSuffix(string(t), "/json") || strings.HasSuffix(string(t), "+json")
}

// IsHTML reports whether t is a web page.
func (t MediaType) IsHTML() bool { return t == "text/html" || t == "application/xhtml+xml" }

// IsEventStream reports whether t is a stream of server-sent events.
func (t MediaType) IsEventStream() bool { return t == "text/event-stream" }

// IsNDJSON reports whether t is one JSON value a line.
func (t MediaType) IsNDJSON() bool {
	_, subtype, _ := strings.Cut(string(t), "/")
	return slices.Contains([]string{"ndjson", "jsonl", "jsonlines"}, strings.TrimPrefix(subtype, "x-"))
}

// IsUnlabelled reports whether t says nothing of the format.
func (t MediaType) IsUnlabelled() bool {
	return t == "" || strings.HasSuffix(string(t), "/octet-stream")
}

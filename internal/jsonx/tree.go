package jsonx

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// A Tree is a valid JSON value whose objects and arrays have been measured,
// so that going down to a member does not scan the same text at every level.
type Tree struct {
	Raw string
	// spans has the value's own, then those of all that it contains, in the order in which they open.
	spans []span
}

// A span is the size of one object or array: its bytes, and the spans that it takes.
type span struct{ bytes, spans int32 }

// NewTree measures a text of less than 2 GiB. It reports whether [ValidWithin] holds.
func NewTree(text string, depth int) (_ Tree, isValid bool) {
	const usualSpan = 64 // bytes of text for each container
	type opening struct{ at, span int }
	var open []opening
	spans := make([]span, 0, len(text)/usualSpan)
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\n':
			for strings.HasPrefix(text[i+1:], "    ") { // half of a large document is indentation
				i += 4
			}
		case '"':
			i = stringEnd(text, i)
		case '{', '[':
			if len(open) == depth {
				return Tree{}, false
			}
			open, spans = append(open, opening{i, len(spans)}), append(spans, span{})
		case '}', ']':
			if len(open) == 0 {
				return Tree{}, false
			}
			last := open[len(open)-1]
			spans[last.span] = span{int32(i + 1 - last.at), int32(len(spans) - last.span)} //nolint:gosec // the text is under 2 GiB
			open = open[:len(open)-1]
		}
	}
	if !gjson.Valid(text) || !utf8.ValidString(text) {
		return Tree{}, false
	}
	return Tree{strings.TrimSpace(text), spans}, true
}

// Members gives an object's values by their keys, or an array's by their indexes.
func (t Tree) Members() iter.Seq2[string, Tree] {
	return func(yield func(string, Tree) bool) {
		if len(t.spans) == 0 {
			return
		}
		rest := Tree{t.Raw[1:], t.spans[1:]}
		for index := 0; ; index++ {
			value := rest.take()
			if value.Raw == "" {
				return
			}
			var key string
			if t.Raw[0] == '{' {
				key, value = value.Text(), rest.take()
			} else {
				key = strconv.Itoa(index)
			}
			if !yield(key, value) {
				return
			}
		}
	}
}

// take removes the next key or value from what is left of a container. At its end it returns an empty one.
func (t *Tree) take() Tree {
	text := t.Raw
	for text[0] <= ' ' || text[0] == ',' || text[0] == ':' {
		text = text[1:]
	}
	var bytes, spans int
	switch text[0] {
	case '}', ']':
		return Tree{}
	case '{', '[':
		bytes, spans = int(t.spans[0].bytes), int(t.spans[0].spans)
	case '"':
		bytes = stringEnd(text, 0) + 1
	default:
		bytes = strings.IndexAny(text, ",]} \t\r\n")
	}
	taken := Tree{text[:bytes], t.spans[:spans]}
	*t = Tree{text[bytes:], t.spans[spans:]}
	return taken
}

// Text returns a string's content, or any other value as it is written.
func (t Tree) Text() string {
	switch {
	case !strings.HasPrefix(t.Raw, `"`):
		return t.Raw
	case strings.Contains(t.Raw, `\`):
		return gjson.Parse(t.Raw).Str
	}
	return t.Raw[1 : len(t.Raw)-1]
}

package policy

import (
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
)

// maxPathBytes is more than servers accept, and bounds the work of reading a path in every way.
const maxPathBytes = 16 << 10

// A path is decoded segments. A final slash adds none.
type path []string

// rereadings are what servers and their proxies may do to a path, in order. Any of them may be left out.
var rereadings = []func(path) path{
	each(cutParameters),
	splitAt("/"), splitAt(`\`),
	each(func(segment string) string { return unescape(unescape(segment)) }),
	splitAt("/"), splitAt(`\`),
	each(cutParameters),
	each(trimPadding),
	tidy,
}

// readingsOf returns the paths that servers may take an escaped path for, the
// plain one first. It is tangled if it could lead anywhere at all: it hides a
// .. segment or a control character, or starts like a host.
func readingsOf(escaped string) (readings []path, isTangled bool) {
	var plain path
	if inner := strings.TrimSuffix(escaped, "/"); inner != "" {
		plain = each(unescape)(strings.Split(strings.TrimPrefix(inner, "/"), "/"))
	}
	readings = []path{plain}
	if len(escaped) > maxPathBytes {
		return readings, true
	}
	for _, reread := range rereadings {
		for _, known := range readings {
			if other := reread(known); !slices.Equal(other, known) {
				readings = append(readings, other)
			}
		}
	}
	startsLikeHost := len(plain) > 1 && plain[0] == ""
	return readings, startsLikeHost || slices.ContainsFunc(slices.Concat(readings...), mayLeadAnywhere)
}

func mayLeadAnywhere(segment string) bool {
	return segment == ".." || strings.ContainsFunc(segment, unicode.IsControl)
}

func each(change func(segment string) string) func(path) path {
	return func(p path) path {
		changed := make(path, len(p))
		for i, segment := range p {
			changed[i] = change(segment)
		}
		return changed
	}
}

func splitAt(separator string) func(path) path {
	return func(p path) path {
		split := make(path, 0, len(p))
		for _, segment := range p {
			split = slices.AppendSeq(split, strings.SplitSeq(segment, separator))
		}
		return split
	}
}

func cutParameters(segment string) string {
	name, _, _ := strings.Cut(segment, ";")
	return name
}

// trimPadding drops what Windows ignores at the end of a name, and some routers around it.
func trimPadding(segment string) string {
	segment = strings.TrimSpace(segment)
	if name := strings.TrimRight(segment, ". "); name != "" {
		return name
	}
	return segment
}

// tidy merges slashes and resolves dot segments.
func tidy(p path) path {
	tidied := make(path, 0, len(p))
	for _, segment := range p {
		switch segment {
		case "", ".":
		case "..":
			tidied = tidied[:max(len(tidied)-1, 0)]
		default:
			tidied = append(tidied, segment)
		}
	}
	return tidied
}

// unescape decodes the valid escapes and keeps the rest, as lenient servers do.
// Package url gives up at the first bad one.
func unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	decoded := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if longer, err := hex.AppendDecode(decoded, []byte(text[i+1:i+3])); err == nil {
				decoded, i = longer, i+2
				continue
			}
		}
		decoded = append(decoded, text[i])
	}
	return string(decoded)
}

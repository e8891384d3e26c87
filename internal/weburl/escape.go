package weburl

import "strings"

// The punctuation that may stand unescaped in each part of a URL.
const (
	inUser  = "!$&'()*+,;=:"
	inPath  = inUser + "@/[]"
	inQuery = inPath + "?\\^`{|}"
)

// Escape percent-encodes every byte of text but letters, digits and -._~, so
// that text stays one value wherever in a URL it is put.
func Escape(text string) string { return escape(text, "", false) }

// EscapeReserved is [Escape] that leaves escapes and the reserved characters
// that are safe inside one query value: not &, =, + or #.
func EscapeReserved(text string) string { return escape(text, ":/?@!$'()*,;[]", true) }

// escapeReference escapes each part of a URL reference by that part's rules.
// Given a half-escaped path, net/url would decode it and lose its %2F.
func escapeReference(raw string) string {
	rest, fragment, hasFragment := strings.Cut(raw, "#")
	rest, query, hasQuery := strings.Cut(rest, "?")
	var escaped string
	if scheme, after, ok := strings.Cut(rest, "//"); ok && isSchemePrefix(scheme) {
		authority, _, _ := strings.Cut(after, "/")
		rest = after[len(authority):]
		if at := strings.LastIndexByte(authority, '@'); at >= 0 {
			authority = escape(authority[:at], inUser, true) + authority[at:]
		}
		escaped = scheme + "//" + authority
	}
	escaped += escape(rest, inPath, true)
	if hasQuery {
		escaped += "?" + escape(query, inQuery, true)
	}
	if hasFragment {
		escaped += "#" + escape(fragment, inPath+"?", true)
	}
	return escaped
}

func isSchemePrefix(text string) bool {
	return text == "" || strings.HasSuffix(text, ":") && !strings.Contains(text, "/")
}

func escape(text, allowed string, keepEscapes bool) string {
	const hex = "0123456789ABCDEF"
	var escaped strings.Builder
	escaped.Grow(len(text))
	for i := range len(text) {
		c := text[i]
		isPlain := isUnreserved[c] || strings.IndexByte(allowed, c) >= 0
		if isPlain || keepEscapes && startsEscape(text[i:]) {
			escaped.WriteByte(c)
		} else {
			escaped.Write([]byte{'%', hex[c>>4], hex[c&0xf]})
		}
	}
	return escaped.String()
}

var isUnreserved = func() (table [256]bool) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~") {
		table[c] = true
	}
	return table
}()

func startsEscape(text string) bool {
	return len(text) >= 3 && text[0] == '%' && strings.Trim(text[1:3], "0123456789abcdefABCDEF") == ""
}

package dom

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Attr returns the value of an attribute, which is empty if n lacks it.
func Attr(n *html.Node, key string) string {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			return n.Attr[i].Val
		}
	}
	return ""
}

// FirstAttr returns the first of the attributes that is not blank, on one line.
func FirstAttr(n *html.Node, keys ...string) string {
	for _, key := range keys {
		if value := Attr(n, key); strings.TrimSpace(value) != "" {
			return Collapsed(value)
		}
	}
	return ""
}

// Has reports whether n has an attribute.
func Has(n *html.Node, key string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
}

// HasToken reports whether an attribute that is a list, such as rel, has one of the tokens.
func HasToken(n *html.Node, key string, tokens ...string) bool {
	for token := range tokensOf(n, key) {
		if slices.Contains(tokens, token) {
			return true
		}
	}
	return false
}

// Classes yields the classes of n.
func Classes(n *html.Node) iter.Seq[string] { return tokensOf(n, "class") }

// tokensOf splits at ASCII's white space, as HTML does.
func tokensOf(n *html.Node, key string) iter.Seq[string] {
	return func(yield func(string) bool) {
		list, start := Attr(n, key), 0
		for end := range len(list) + 1 {
			if end < len(list) && list[end] > ' ' {
				continue
			}
			if end > start && !yield(list[start:end]) {
				return
			}
			start = end + 1
		}
	}
}

// HasClass reports whether n has one of the classes.
func HasClass(n *html.Node, names ...string) bool { return HasToken(n, "class", names...) }

// ClassHasWord reports whether one of words is among the [Words] of n's classes.
func ClassHasWord(n *html.Node, words ...string) bool { return HasWord(Attr(n, "class"), words...) }

// HasWord reports whether one of words is among the [Words] of name.
func HasWord(name string, words ...string) bool {
	// Few names get past this, which allows for a capital at the start of a word.
	if name == "" || !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word[1:]) }) {
		return false
	}
	for word := range Words(name) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

// Words yields the runs of ASCII letters in a name, in lower case: post_shareBar2 has post, share and bar.
func Words(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := 0; end < len(name); {
			start := end
			for end < len(name) && 'A' <= name[end] && name[end] <= 'Z' {
				end++
			}
			for end < len(name) && 'a' <= name[end] && name[end] <= 'z' {
				end++
			}
			if end == start {
				end++
			} else if !yield(strings.ToLower(name[start:end])) {
				return
			}
		}
	}
}

// Style returns the value, in lower case, that n's style attribute gives a property.
func Style(n *html.Node, property string) (value string) {
	style := Attr(n, "style")
	if style == "" {
		return ""
	}
	for declaration := range strings.SplitSeq(style, ";") {
		if name, v, _ := strings.Cut(declaration, ":"); strings.EqualFold(strings.TrimSpace(name), property) {
			v, _, _ = strings.Cut(v, "!")
			value = strings.ToLower(strings.TrimSpace(v))
		}
	}
	return value
}

// InputType returns the type of an input in lower case.
func InputType(n *html.Node) string { return strings.ToLower(Attr(n, "type")) }

// IsSubmit reports whether n is a button element that submits a form.
func IsSubmit(n *html.Node) bool {
	if n.DataAtom != atom.Button {
		return false
	}
	hasForm := Has(n, "form") || Closest(n, Is(atom.Form)) != nil
	return hasForm && Submits(n)
}

// Submits reports whether a button element is of the kind that submits its form, if it has one.
func Submits(button *html.Node) bool {
	switch InputType(button) {
	case "submit":
		return true
	case "reset", "button":
		return false
	}
	return !Has(button, "command") && !Has(button, "commandfor")
}

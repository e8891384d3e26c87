package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

const (
	styleSimple = "simple"
	styleLabel  = "label"
	styleMatrix = "matrix"
	styleForm   = "form"
	styleCookie = "cookie"
	styleSpaces = "spaceDelimited"
	stylePipes  = "pipeDelimited"
	styleDeep   = "deepObject"
)

var styles = []string{styleSimple, styleLabel, styleMatrix, styleForm, styleCookie, styleSpaces, stylePipes, styleDeep}

// delimiters holds each separator but the comma, by OpenAPI 3's name and by Swagger 2.0's.
var delimiters = map[string]string{styleSpaces: " ", stylePipes: "|", "ssv": " ", "tsv": "\t", "pipes": "|"}

// A style says how an array or object is spread over text.
type style struct {
	name          string
	explode       bool
	delimiter     string // empty means a comma
	allowReserved bool
}

func defaultStyle(in string) style {
	if in == inPath || in == inHeader {
		return style{name: styleSimple}
	}
	return style{name: styleForm, explode: true}
}

// readStyle reads the style of a parameter or of a form field's encoding.
func readStyle(n *node, in string) (style, error) {
	s := style{name: cmp.Or(n.text("style"), defaultStyle(in).name), allowReserved: n.flag("allowReserved")}
	if !slices.Contains(styles, s.name) {
		return style{}, fmt.Errorf("style %q is not one of the specification's", s.name)
	}
	s.explode, s.delimiter = s.name == styleForm || s.name == styleCookie, delimiters[s.name]
	if n.get("explode") != nil {
		s.explode = n.flag("explode")
	}
	return s, nil
}

func swaggerStyle(n *node) style {
	s, format := defaultStyle(n.text("in")), n.text("collectionFormat")
	s.explode, s.delimiter = format == "multi", delimiters[format]
	return s
}

// An escaper makes text safe for one place in a request.
type escaper func(string) string

func verbatim(text string) string { return text }

func (s style) queryEscaper() escaper {
	if s.allowReserved {
		return weburl.EscapeReserved
	}
	return weburl.Escape
}

// textOf writes one value. Null is the empty text, which is how forms clear a field.
func textOf(v gjson.Result) string {
	if v.Type == gjson.Null {
		return ""
	}
	return jsonx.Text(v)
}

// parts returns v's escaped items. An object's are its keys and values, each
// pair joined by link.
func parts(v gjson.Result, link string, escape escaper) []string {
	if v.Type != gjson.JSON {
		return []string{escape(textOf(v))}
	}
	var texts []string
	for key, value := range v.All() {
		text := escape(textOf(value))
		if v.IsObject() {
			text = escape(key.Str) + link + text
		}
		texts = append(texts, text)
	}
	return texts
}

// joined writes v as one delimited text.
func (s style) joined(v gjson.Result, escape escaper) string {
	delimiter := cmp.Or(escape(s.delimiter), ",")
	return strings.Join(parts(v, delimiter, escape), delimiter)
}

// expand writes v for a path or a header.
func (s style) expand(name string, v gjson.Result, escape escaper) string {
	switch {
	case s.name == styleMatrix:
		return ";" + strings.Join(s.pairs(name, v, escape), ";")
	case s.name == styleLabel && s.explode:
		return "." + strings.Join(parts(v, "=", escape), ".")
	case s.name == styleLabel:
		return "." + s.joined(v, escape)
	case s.explode:
		return strings.Join(parts(v, "=", escape), ",")
	}
	return s.joined(v, escape)
}

// pairs writes v as name=value pairs, for a query, a form or cookies.
func (s style) pairs(name string, v gjson.Result, escape escaper) []string {
	switch {
	case s.name == styleDeep:
		return bracketed(nil, name, v, escape)
	case !s.explode || v.Type != gjson.JSON:
		return []string{escape(name) + "=" + s.joined(v, escape)}
	}
	var pairs []string
	for key, value := range v.All() {
		switch {
		case v.IsObject() && value.IsArray():
			pairs = append(pairs, s.pairs(key.Str, value, escape)...)
		case v.IsObject():
			pairs = bracketed(pairs, key.Str, value, escape)
		case value.Type == gjson.JSON:
			pairs = bracketed(pairs, name+"["+key.String()+"]", value, escape)
		default:
			pairs = bracketed(pairs, name, value, escape)
		}
	}
	return pairs
}

// bracketed appends v with its nesting in brackets, as in items[0][price]=1.
// An empty array or object is an empty value.
func bracketed(pairs []string, name string, v gjson.Result, escape escaper) []string {
	if v.Type != gjson.JSON {
		return append(pairs, escape(name)+"="+escape(textOf(v)))
	}
	before := len(pairs)
	for key, value := range v.All() {
		pairs = bracketed(pairs, name+"["+key.String()+"]", value, escape)
	}
	if len(pairs) == before {
		pairs = append(pairs, escape(name)+"=")
	}
	return pairs
}

// escapeCookie escapes only what a cookie cannot hold: many servers do not
// decode, and session values are often base64.
func escapeCookie(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if r <= ' ' || r > '~' || strings.ContainsRune(`",;\`, r) {
			escaped.WriteString(weburl.Escape(string(r)))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

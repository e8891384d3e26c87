package batch

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A Pattern is the arguments in which an item may stand. Any may be left out.
type Pattern struct {
	URL string
	// Base, if not empty, is the URL that an item which is the whole URL is a path on.
	Base   string
	Header http.Header
	// Query and Form are objects whose values are sent as text.
	Query, Form gjson.Result
	// JSON keeps the type of an item that is a whole string of it.
	JSON gjson.Result
	// Code is text in a language of its own, in which SpellCode keeps an item data.
	Code      string
	SpellCode Spelling
}

// Fill returns p with item in place of its placeholders.
func (p Pattern) Fill(item Item) (Pattern, error) {
	var errs [6]error
	p.URL, errs[0] = item.inURL(p.URL, p.Base)
	p.Header, errs[1] = item.inHeader(p.Header)
	p.Query, errs[2] = item.inJSON(p.Query, item.asText)
	p.Form, errs[3] = item.inJSON(p.Form, item.asText)
	p.JSON, errs[4] = item.inBody(p.JSON)
	p.Code, errs[5] = item.Replace(p.Code, p.SpellCode)
	return p, cmp.Or(errs[:]...)
}

func isPlaceholder(text string) bool { return text != "" && placeholder.Get().FindString(text) == text }

// plainText is the [Spelling] of text. Null would drop a parameter, and with it perhaps a filter.
func plainText(before string, value gjson.Result) (string, error) {
	if strings.HasSuffix(before, "{") {
		return "", errors.New("takes single braces")
	}
	if value.Type == gjson.Null || value.Type == gjson.JSON {
		return "", fmt.Errorf("is %s, and stands where text must: name a field that is a string or a number, or make one in each", jsonx.Describe(value))
	}
	return jsonx.Text(value), nil
}

func (item Item) inURL(pattern, base string) (string, error) {
	if !isPlaceholder(strings.TrimSpace(pattern)) {
		return item.Replace(pattern, urlText)
	}
	whole, err := item.Replace(pattern, plainText)
	if err != nil || base == "" || !strings.HasPrefix(whole, "/") {
		return whole, err
	}
	from, err := weburl.Parse(base)
	if err != nil {
		return "", err
	}
	target, err := weburl.Resolve(from, whole)
	if err != nil {
		return "", err
	}
	return target.String(), nil
}

// urlText keeps a value one segment of a path, or one value of a query.
func urlText(before string, value gjson.Result) (string, error) {
	text, err := plainText(before, value)
	afterScheme := before
	if !strings.HasPrefix(before, "/") {
		_, afterScheme, _ = strings.Cut(before, "://")
	}
	switch {
	case err != nil:
		return "", err
	case strings.HasSuffix(before, "$"):
		return "", errors.New("takes no $ before it; write %24 for one that is meant")
	case strings.ContainsAny(afterScheme, "?#"):
	case !strings.Contains(afterScheme, "/"):
		return "", errors.New(`cannot choose a part of the host: make whole URLs in each, as with "https://\(.)/", and give the placeholder alone as url`)
	case text == "" || text == "." || text == "..":
		return "", fmt.Errorf("is %q, which is no segment of a path", text)
	}
	return weburl.Escape(text), nil
}

func (item Item) inHeader(pattern http.Header) (http.Header, error) {
	header := pattern.Clone()
	for name, values := range header {
		for i, value := range values {
			spell := plainText
			if name == "Destination" && !isPlaceholder(value) { // WebDAV's second URL
				spell = urlText
			}
			filled, err := item.Replace(value, spell)
			if err != nil {
				return nil, err
			}
			values[i] = filled
		}
	}
	return header, nil
}

// asText returns the JSON for a string of a pattern, which stays a string.
func (item Item) asText(text string) (string, error) {
	filled, err := item.Replace(text, plainText)
	return jsonx.Quote(filled), err
}

// asValue is [Item.asText], but a string that is just a placeholder takes the item's own type.
func (item Item) asValue(text string) (string, error) {
	if !isPlaceholder(text) {
		return item.asText(text)
	}
	value, err := item.field(text)
	return value.Raw, err
}

// inBody fills a JSON body. Text such as {"id":{item}} is no JSON, so it came as a string, and would go as one.
func (item Item) inBody(pattern gjson.Result) (gjson.Result, error) {
	if HasPlaceholder(pattern.Str) && jsonx.IsContainer(placeholder.Get().ReplaceAllString(pattern.Str, "0")) {
		return pattern, errors.New(`a placeholder in json needs quotes, as in {"id":"{item}"}; the item keeps its own type`)
	}
	return item.inJSON(pattern, item.asValue)
}

// inJSON fills each string of pattern with fill, and each key as text.
func (item Item) inJSON(pattern gjson.Result, fill func(text string) (string, error)) (gjson.Result, error) {
	if !HasPlaceholder(jsonx.Compact(pattern.Raw)) {
		return pattern, nil
	}
	if pattern.Type == gjson.String {
		filled, err := fill(pattern.Str)
		return gjson.Parse(filled), err
	}
	var parts []string
	for key, member := range pattern.All() {
		value, err := item.inJSON(member, fill)
		if err != nil {
			return value, err
		}
		part := value.Raw
		if pattern.IsObject() {
			name, err := item.asText(key.Str)
			if err != nil {
				return value, err
			}
			part = name + ":" + part
		}
		parts = append(parts, part)
	}
	if pattern.IsArray() {
		return gjson.Parse("[" + strings.Join(parts, ",") + "]"), nil
	}
	return gjson.Parse(jsonx.Members(parts).Object()), nil
}

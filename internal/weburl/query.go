package weburl

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// Pairs encodes an object's [jsonx.Fields] for a query or a form.
func Pairs(object gjson.Result) []string {
	var pairs []string
	for name, value := range jsonx.Fields(object) {
		pairs = append(pairs, Escape(name)+"="+Escape(jsonx.Text(value)))
	}
	return pairs
}

// AppendQuery returns a copy of u with the encoded pairs after its own query.
func AppendQuery(u *url.URL, pairs ...string) *url.URL {
	extended := *u
	if u.RawQuery != "" {
		pairs = append([]string{u.RawQuery}, pairs...)
	}
	extended.RawQuery = strings.Join(pairs, "&")
	return &extended
}

// DeleteQuery returns a copy of u without the parameters that unwanted picks by
// their decoded names and values. The others keep their order and spelling.
func DeleteQuery(u *url.URL, unwanted func(name, value string) bool) *url.URL {
	pairs := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return unwanted(decodeOrKeep(name), decodeOrKeep(value))
	})
	without := *u
	without.RawQuery = strings.Join(pairs, "&")
	return &without
}

func decodeOrKeep(text string) string {
	if decoded, err := url.QueryUnescape(text); err == nil {
		return decoded
	}
	return text
}

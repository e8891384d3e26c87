package openapi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// ownMembers returns the keywords of f's schema that are valid for its kind. Real
// documents quote their numbers, and give defaults of the wrong type.
func (f form) ownMembers(maxEnum int) string {
	members := jsonx.Members{`"type":"` + f.kind + `"`}
	if f.binary && f.kind == jsonx.String {
		return members[0] + `,"contentEncoding":"base64"`
	}
	for _, keyword := range f.keywords {
		kind := jsonx.Integer
		switch keyword.key {
		case "default":
			kind = f.kind
		case "format":
			kind = jsonx.String
		case "minimum", "maximum":
			kind = jsonx.Number
		}
		if value, ok := jsonx.As(gjson.Parse(keyword.Raw), kind); ok && len(value.Raw) <= fullDetail.argumentAbout {
			members.Add(keyword.key, jsonx.Compact(value.Raw))
		}
	}
	if len(f.enum) > maxEnum {
		return strings.Join(members, ",")
	}
	var values []string
	for _, raw := range f.enum {
		if value, ok := jsonx.As(gjson.Parse(raw), f.kind); ok && !slices.Contains(values, value.Raw) {
			values = append(values, value.Raw)
		}
	}
	if len(values) > 0 {
		members.Add("enum", "["+strings.Join(values, ",")+"]")
	}
	return strings.Join(members, ",")
}

var repeatedKeywords = map[string]string{"default": "Default", "minimum": "Minimum", "maximum": "Maximum"}

// about returns a description of s without HTML, and with the keywords that some hosts drop.
func (r *renderer) about(s *schema, written string, limit int) string {
	const maxValue = 100
	description, ok := r.prose[written]
	if !ok {
		description = plain(written)
		r.prose[written] = description
	}
	if limit == 0 {
		return ""
	}
	description = content.Abridge(description, limit)
	if s.binary {
		description += " Binary content, given as base64."
	}
	for _, keyword := range s.keywords {
		if label := repeatedKeywords[keyword.key]; label != "" && keyword.Raw != "null" && len(keyword.Raw) <= maxValue {
			description += " " + label + ": " + cmp.Or(keyword.scalar(), jsonx.Compact(keyword.Raw)) + "."
		}
	}
	return strings.TrimSpace(description)
}

func withWrittenName(about, key, name string) string {
	if key == name {
		return about
	}
	return strings.TrimSpace(about + " Sent as " + strconv.Quote(name) + ".")
}

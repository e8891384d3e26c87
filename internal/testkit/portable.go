package testkit

import (
	"regexp"

	"github.com/tidwall/gjson"
)

var portableKey = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)

// Portable reports each way in which an input schema would be refused by some MCP host.
func Portable(t T, schema string) {
	t.Helper()
	root := gjson.Parse(schema)
	if !gjson.Valid(schema) || root.Get("type").Str != "object" || root.Get("anyOf").Exists() {
		t.Fatalf("the root is not a plain object schema: %.500s", schema)
	}
	portableNode(t, root)
}

func portableNode(t T, node gjson.Result) {
	t.Helper()
	keywords := node.Map()
	switch typed, union := keywords["type"].Type == gjson.String, keywords["anyOf"].IsArray(); {
	case typed == union, keywords["$ref"].Exists(), keywords["type"].Str == "array" && !keywords["items"].Exists():
		t.Errorf("not portable: %.500s", node.Raw)
	}
	nested := append(keywords["anyOf"].Array(), keywords["items"], keywords["additionalProperties"])
	seen := map[string]bool{}
	for key, property := range keywords["properties"].All() {
		if !portableKey.MatchString(key.Str) || seen[key.Str] {
			t.Errorf("the key %q is not portable, or not distinct", key.Str)
		}
		seen[key.Str], nested = true, append(nested, property)
	}
	for _, schema := range nested {
		if schema.Exists() {
			portableNode(t, schema)
		}
	}
}

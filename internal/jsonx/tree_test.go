package jsonx

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"
)

func FuzzTree(f *testing.F) {
	for _, seed := range []string{
		`{}`, ` [ ] `, `1`, `"[{"`, "{\r\n        \"a\\\"\" : [1 , true,null,{\"\":\"\"}],\n\t\"b\\\\\":{\"c\":[[]],\"d\":-1e3\n    }}\n",
		`[[[[[1]]]]]`, `[[[[1]]]]`, `{"a":}`, `]`, `[1`, `["`, "[\"\xff\"]", "", "[\n", `["\u00e9",{"k":"]"},2]`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const depth = 4
		tree, isValid := NewTree(text, depth)
		if isValid != ValidWithin(text, depth) {
			t.Fatalf("NewTree(%q) says that it is valid: %t", text, isValid)
		}
		if isValid {
			compareMembers(t, tree)
		}
	})
}

// compareMembers checks that gjson finds the same members, at every level.
func compareMembers(t *testing.T, tree Tree) {
	var got, want []string
	for key, member := range tree.Members() {
		got = append(got, key, member.Raw)
		compareMembers(t, member)
	}
	if OpensContainer(tree.Raw) {
		for key, member := range gjson.Parse(tree.Raw).All() {
			want = append(want, key.String(), member.Raw)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the members of %s are %q, want %q", tree.Raw, got, want)
	}
}

package content

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestIsText(t *testing.T) {
	for contentType, want := range map[string]bool{
		"Text/HTML; charset=x": true, "application/problem+json": true, "image/svg+xml": true,
		"application/x-yaml": true, "application/x-ndjson": true, "application/x-www-form-urlencoded": true,
		"application/pdf": false, "application/octet-stream": false, "": false,
		"application/vnd.openxmlformats-officedocument.wordprocessingml.document": false,
	} {
		if got := TypeOf(contentType).IsText(); got != want {
			t.Errorf("IsText(%q) = %t", contentType, got)
		}
	}
}

func TestDecode(t *testing.T) {
	late := strings.Repeat("a", 2000) + "é"
	for _, c := range []struct {
		body, contentType string
		partial           bool
		want              Text
	}{
		{"caf\xe9", "text/plain; charset=ISO-8859-1", false, Text{"café", "windows-1252", false}},
		{"<meta charset=koi8-r>\xc4\xc1", "text/html", false, Text{"<meta charset=koi8-r>да", "koi8-r", false}},
		{"<meta charset=koi8-r>é", "text/plain", false, Text{"<meta charset=koi8-r>é", UTF8, false}},
		{late, "text/html", false, Text{late, UTF8, false}},
		{"\xef\xbb\xbf{}", "application/json", false, Text{"{}", UTF8, false}},
		{"\xff\xfea\x00", "text/plain", false, Text{"a", "utf-16le", false}},
		{"é", "text/plain; charset=nonsense", false, Text{"é", UTF8, false}},
		{"a\xffb", "text/plain", false, Text{"a\uFFFDb", UTF8, true}},
		{"日\xe6\x9c", "text/plain", true, Text{"日", UTF8, false}},
		{"\x93\xfa\x96", "text/plain; charset=shift_jis", true, Text{"日", "shift_jis", false}},
	} {
		testkit.Equal(t, Decode([]byte(c.body), c.contentType, c.partial), c.want)
	}
}

func TestCutKeepsTheLongestWholePrefix(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		n := rapid.IntRange(0, len(text)+1).Draw(t, "n")
		cut := Cut(text, n)
		_, next := utf8.DecodeRuneInString(text[len(cut):])
		if !strings.HasPrefix(text, cut) || !utf8.ValidString(cut) || len(cut) > n || next > 0 && len(cut)+next <= n {
			t.Fatalf("Cut(%q, %d) = %q", text, n, cut)
		}
	})
}

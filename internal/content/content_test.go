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

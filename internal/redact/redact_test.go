package redact

import (
	"encoding/json"
	"html"
	"io"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func redactor(secrets ...string) *Redactor { return (*Redactor)(nil).With(secrets...) }

func TestString(t *testing.T) {
	r := redactor("ab/cd+ef", "ab/cd+ef-long", "tiny")
	for text, want := range map[string]string{
		"x ab/cd+ef y ab/cd+ef": "x [redacted] y [redacted]",
		"ab/cd+ef-long":         "[redacted]",
		`"ab\/cd\u002Bef"`:      `"[redacted]"`,
		"ab&#x2f;cd&#43;ef":     "[redacted]",
		"ab/cd+e tiny":          "ab/cd+e tiny",
	} {
		testkit.Equal(t, r.String(text), want)
	}
}

func TestUTF16(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		utf16 := unicode.UTF16(order, unicode.IgnoreBOM)
		encoded, err := utf16.NewEncoder().String("<s3cr3t>")
		testkit.Must(t, err)
		decoded, err := utf16.NewDecoder().String(redactor("s3cr3t").String(encoded))
		testkit.Must(t, err)
		testkit.Equal(t, decoded, "<[redacted]>")
	}
}

func TestEveryEscapeIsMaskedHoweverTheStreamIsSplit(t *testing.T) {
	asJSON := func(s string) string {
		quoted, _ := json.Marshal(s)
		return string(quoted[1 : len(quoted)-1])
	}
	escapes := []func(string) string{strings.Clone, url.QueryEscape, url.PathEscape, html.EscapeString, asJSON}
	testkit.Property(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[a-z][a-z0-9/+=&%<"\\é ]{5,20}`).Draw(t, "secret")
		filler := rapid.StringMatching(`[A-Z\n]{0,9}`)
		before, after := filler.Draw(t, "before"), filler.Draw(t, "after")
		text := before + rapid.SampledFrom(escapes).Draw(t, "escape")(secret) + after

		reader := redactor(secret).Reader(iotest.OneByteReader(strings.NewReader(text)))
		streamed, err := io.ReadAll(reader)
		testkit.Must(t, err)
		testkit.Equal(t, string(streamed), before+Mask+after)
		testkit.Equal(t, reader.Masked(), 1)
		testkit.Equal(t, redactor(secret).String(text), before+Mask+after)
	})
}

func TestAFailedStreamDoesNotLeakTheStartOfASecret(t *testing.T) {
	source := io.MultiReader(strings.NewReader("key: s3cr3t-val"), iotest.ErrReader(io.ErrUnexpectedEOF))
	got, err := io.ReadAll(redactor("s3cr3t-value").Reader(source))
	testkit.Fails(t, err, "unexpected EOF")
	testkit.Equal(t, string(got), "key: ")
}

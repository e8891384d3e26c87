package redact

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestString(t *testing.T) {
	r := New("ab/cd+ef", "ab/cd+ef-long", "tiny")
	for text, want := range map[string]string{
		"x ab/cd+ef y ab/cd+ef":  "x [redacted] y [redacted]",
		"ab/cd+ef-long":          "[redacted]",
		`"ab\/cd\u002Bef"`:       `"[redacted]"`,
		"ab&#x2f;cd&#43;ef":      "[redacted]",
		"ab&sol;cd&#0043;ef":     "[redacted]",
		"%3Dab%252Fcd%252Bef":    "%3D[redacted]",
		`\"ab\\\/cd+ef\"`:        `\"[redacted]\"`,
		`100% a&b \q \u12 &#; %`: `100% a&b \q \u12 &#; %`,
		"ab/<b>cd+ef":            "ab/<b>cd+ef",
		"ab/cd+e tiny":           "ab/cd+e tiny",
	} {
		testkit.Equal(t, r.String(text), want)
	}
}

func TestShownTextIsMaskedAcrossWhatSplitsIt(t *testing.T) {
	r := New("ab/cd+e~f")
	for text, want := range map[string]string{
		`<i>ab/</i><i class="x">cd<wbr>+e<!-- -->~f</i>`: "<i>[redacted]</i>",
		"x ab/**cd**+`e~f` y":                            "x [redacted]` y",
		"ab/[cd](https://a.test/)+e~f":                   "[redacted]",
		"ab/cd\n   +e\u00ad~f":                           "[redacted]",
		"ab/cd +e~f":                                     "ab/cd +e~f",
	} {
		testkit.Equal(t, r.Shown(text), want)
		streamed, err := io.ReadAll(r.ShownReader(iotest.OneByteReader(strings.NewReader(text))))
		testkit.Must(t, err)
		testkit.Equal(t, string(streamed), want)
	}
	testkit.Equal(t, New("tea-😀-pot").String(`tea-\ud83d\uDE00-pot`), Mask)
}

func TestASetForgetsOnlyWhatItLearnedLongAgo(t *testing.T) {
	var s Set
	s.Add("for-good")
	s.Learn("expired", "in-use")
	before := s.Redactor()
	for i := range maxTokens {
		s.Learn(fmt.Sprint("token-", i), "in-use")
	}
	const text = "for-good expired in-use token-255"
	testkit.Equal(t, s.Redactor().String(text), "[redacted] expired [redacted] [redacted]")
	testkit.Equal(t, before.String(text), "[redacted] [redacted] [redacted] token-255")
}

func FuzzStream(f *testing.F) {
	f.Add(`ab\\\/cd%252Bef &amp;#97;b/cd+ef \ud83d`)
	f.Add("a<b>b/\u200bc](x)d\n  +ef a\x00b\x00/\x00c\x00d\x00+\x00e\x00f")
	r := New("ab/cd+ef", "ab/cd+ef-long")
	f.Fuzz(func(t *testing.T, text string) {
		streamed, err := io.ReadAll(r.Reader(iotest.OneByteReader(strings.NewReader(text))))
		testkit.Must(t, err)
		testkit.Equal(t, string(streamed), r.String(text))
		streamed, err = io.ReadAll(r.ShownReader(iotest.OneByteReader(strings.NewReader(text))))
		testkit.Must(t, err)
		testkit.Equal(t, string(streamed), r.Shown(text))
		testkit.Lacks(t, r.Shown(text), "ab/cd+ef")
	})
}

func manySecrets(n int) []string {
	secrets := make([]string, n)
	for i := range secrets {
		secrets[i] = fmt.Sprintf("%x", sha256.Sum256([]byte{byte(i), byte(i >> 8)}))
	}
	return secrets
}

func BenchmarkShown(b *testing.B) {
	for name, line := range map[string]string{
		"log":         "GET /teas 200 served in 4 ms\n",
		"html":        `<p class=\"note\">Tea &amp; toast at <a href="/a%20b">the table</a>.</p>`,
		"latin":       `caf\u00e9 th\u00e9 \u003cb\u003e \u00e0\u00e9`,
		"quoted":      `{\"a\":\"b\/c\\n\",`,
		"twice":       `\\u304a\\u8336\\n`,
		"percent":     `%E3%81%8A%E8%8C%B6%20`,
		"entities":    `&#12362;&amp;&lt;`,
		"backslashes": `\\\\\\\\`,
		"escaped":     `\u304a\u8336\u3092\u5165\u308c\u307e\u3057\u3087\u3046`,
	} {
		for _, n := range []int{1, 100, 1000} {
			r, text := New(manySecrets(n)...), strings.Repeat(line, 10_000)
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					r.Shown(text)
				}
			})
		}
	}
}

// Secrets over two letters share prefixes, and begin inside each other.
func TestManySecretsAreMaskedAsByTryingEachInTurn(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		secrets := rapid.SliceOfN(rapid.StringMatching(`[xy]{6,9}`), 1, 30).Draw(t, "secrets")
		text := rapid.StringMatching(`[xy]{0,40}( [xy]{0,12}){0,3}`).Draw(t, "text")
		slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
		var replacements []string
		for _, secret := range secrets {
			replacements = append(replacements, secret, Mask)
		}
		testkit.Equal(t, New(secrets...).String(text), strings.NewReplacer(replacements...).Replace(text))
	})
}

func TestNoNumberOfCookiesPushesOutAToken(t *testing.T) {
	var s Set
	s.Learn("a-token")
	s.LearnCookies("an-old-cookie")
	s.LearnCookies(manySecrets(2 * maxCookies)...)
	s.LearnCookies("a-new-cookie")
	const text = "a-token an-old-cookie a-new-cookie"
	testkit.Equal(t, s.Redactor().String(text), "[redacted] an-old-cookie [redacted]")
	testkit.Equal(t, s.WithoutCookies().String(text), "[redacted] an-old-cookie a-new-cookie")
}

func TestUTF16(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		utf16 := unicode.UTF16(order, unicode.IgnoreBOM)
		encoded, err := utf16.NewEncoder().String("<s3cr3t>")
		testkit.Must(t, err)
		decoded, err := utf16.NewDecoder().String(New("s3cr3t").String(encoded))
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
		inner, outer := rapid.SampledFrom(escapes).Draw(t, "inner"), rapid.SampledFrom(escapes).Draw(t, "outer")
		text := before + outer(inner(secret)) + after

		reader := New(secret).Reader(iotest.OneByteReader(strings.NewReader(text)))
		streamed, err := io.ReadAll(reader)
		testkit.Must(t, err)
		testkit.Equal(t, string(streamed), before+Mask+after)
		testkit.Equal(t, reader.Masked(), 1)
		testkit.Equal(t, New(secret).String(text), before+Mask+after)
	})
}

func TestAFailedStreamDoesNotLeakTheStartOfASecret(t *testing.T) {
	source := io.MultiReader(strings.NewReader("key: s3cr3t-val"), iotest.ErrReader(io.ErrUnexpectedEOF))
	got, err := io.ReadAll(New("s3cr3t-value").Reader(source))
	testkit.Fails(t, err, "unexpected EOF")
	testkit.Equal(t, string(got), "key: ")
}

func TestASecretIsLearnedBesideARepeatedOne(t *testing.T) {
	var set Set
	set.Learn("", "")
	set.Learn("token-1", "")
	testkit.Equal(t, set.Redactor().String("token-1"), Mask)
}

func TestASavedTarStillOpens(t *testing.T) {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for _, text := range []string{"key=a-rather-long-secret;", "pin=123456;"} {
		testkit.Must(t, w.WriteHeader(&tar.Header{Name: "file-" + text[4:], Size: int64(len(text))}))
		_, err := io.WriteString(w, text)
		testkit.Must(t, err)
	}
	testkit.Must(t, w.Close())
	r := New("a-rather-long-secret", "123456")
	members := tar.NewReader(r.FileReader(iotest.OneByteReader(&packed)))
	for _, want := range []string{"key=[redacted]**********;", "pin=[redac;"} {
		header, err := members.Next()
		testkit.Must(t, err)
		testkit.Equal(t, header.Name, "file-"+want[4:])
		text, err := io.ReadAll(members)
		testkit.Must(t, err)
		testkit.Equal(t, string(text), want)
	}
	text, err := io.ReadAll(r.FileReader(strings.NewReader("pin=123456;")))
	testkit.Must(t, err)
	testkit.Equal(t, string(text), "pin=[redacted];")
}

func TestTheFilterPassesOverNoSecret(t *testing.T) {
	spellings := rapid.SampledFrom([]string{
		"a", "a", "a", "é", "é", " ", "+", "%", `\`, "&", "%61", "%2561", "%C3%A9", "%2B", `\u0061`, `\u00e9`, `\\u00E9`, `\u0025`,
		"61", "u0061", `\\`, `\u0075`, "0061", `\n`, `\"`, "&#97;", "&amp;", "*", "<b>", "\n", "\x00", "\u200b",
	})
	r := New("aaaaaa", "éaéa", "a aaé", `a\aaaa`, "%aaaaa", "aa\naaa", `aa"aaa`)
	testkit.Property(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(spellings, 50, 200).Draw(t, "text"), "")
		for at := range len(text) {
			if s := (scanner{redactor: r, text: text, joins: true}); s.secretAt(at).End > 0 {
				testkit.Equal(t, r.filter.next(text, at), at)
			}
		}
	})
}

// A server chooses its cookies, and so may choose a secret with countless near misses in a text.
func TestNoSecretMakesAScanRunAway(t *testing.T) {
	for _, secret := range []string{strings.Repeat(`\`, 60) + "x", strings.Repeat("a", 5000) + "x"} {
		text := strings.Repeat(secret[:1], 20_000)
		s := &scanner{text: text, joins: true}
		New(secret).scan(s)
		testkit.That(t, s.steps < 2*maxStepsPerByte*len(text), "the work is bounded by the text's length")
	}
	text := strings.Repeat("A", 20_000)
	testkit.Equal(t, New(strings.Repeat("A", 30)+"x").String(text), text)
}

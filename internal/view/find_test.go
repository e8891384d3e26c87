package view

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func find(t testing.TB, pattern, text string) string {
	t.Helper()
	found, err := Find(t.Context(), pattern, &document.Document{Text: text}, document.Section{End: len(text)})
	testkit.Must(t, err)
	return found.Text
}

func TestFind(t *testing.T) {
	long := strings.Repeat("é", 50_000) + "needle" + strings.Repeat("x", 50_000)
	token := strings.Repeat("t", 150)
	for _, c := range []struct{ pattern, text, want string }{
		{"oolong", "sencha,2\r\nOolong,3\r\nassam,4\r\n", "1 match:\noffset 10: Oolong,3"},
		{"a", "a a\nb a", "3 matches:\noffset 0: a a\noffset 6: b a"},
		{"^b", "abc", "No matches in 3 bytes."},
		{"needle", long, "1 match:\noffset 100000: …" + strings.Repeat("é", 50) + "needle" + strings.Repeat("x", 100) + "…"},
		{"key=", "key=" + token + strings.Repeat(" pad", 200), "1 match:\noffset 0: key=" + token + "…"},
	} {
		testkit.Equal(t, find(t, c.pattern, c.text), c.want)
	}
	testkit.Has(t, find(t, "x", long), "More than 2000 matches")
}

func TestAPhraseThatSpansLines(t *testing.T) {
	const text = "the Supply\nvoltage is 5 V\n"
	testkit.Has(t, find(t, "supply voltage", text), "No matches", `with \s+ for each space`)
	found, err := Find(t.Context(), "(supply v|x)oltage", &document.Document{Text: text, Wrapped: true}, document.Section{End: len(text)})
	testkit.Must(t, err)
	testkit.Equal(t, found.Text, "1 match:\noffset 4: the Supply\nvoltage is 5 V")
}

func FuzzFind(f *testing.F) {
	f.Add(`a b|^c*$`, "a\nb é\r\nccc", true)
	f.Fuzz(func(t *testing.T, pattern, text string, wrapped bool) {
		found, _ := Find(t.Context(), pattern, &document.Document{Text: text, Wrapped: wrapped}, document.Section{End: len(text)})
		if utf8.ValidString(text) && !utf8.ValidString(found.Text) {
			t.Errorf("a character was split: %q", found.Text)
		}
	})
}

// expressions draws patterns with and without clues, repeats and line ends.
func expressions() *rapid.Generator[string] {
	atom := rapid.SampledFrom([]string{
		"a", "b", "ab", "ks", "É", " ", "a*", "b+", "k?", ".", ".*", `\s+`, `\n`, "^", "$", `\b`, `\B`, `\z`, `\A`, "[ab]", "[^a]", "(a|sk)", "(?-i:B)", "a{2}", "|", strings.Repeat("-", maxLiteral+2),
	})
	return rapid.Map(rapid.SliceOfN(atom, 1, 4), func(atoms []string) string { return strings.Join(atoms, "") })
}

func TestSearchAgreesWithRegexp(t *testing.T) {
	ctx := t.Context()
	words := rapid.SampledFrom([]string{"a", "B", "b", " ", "é", "\n", "k", "\u212a", "ſ", "S", "\xff", strings.Repeat("-", 40)})
	testkit.Property(t, func(t *rapid.T) {
		expression := expressions().Draw(t, "pattern")
		p, err := compilePattern(expression, false)
		testkit.Must(t, err)
		reference := regexp.MustCompile("(?im)" + expression)
		for _, drawn := range rapid.SliceOfN(rapid.SliceOfN(words, 0, 60), 5, 5).Draw(t, "texts") {
			text := strings.Join(drawn, "")
			var want []match
			for _, m := range reference.FindAllStringIndex(text, -1) {
				want = append(want, match{m[0], m[1]})
			}
			s := newSearch(ctx, p, text)
			s.stride = len(text) % 3
			testkit.Equal(t, fmt.Sprint(expression, slices.Collect(s.matches(0))), fmt.Sprint(expression, want))
		}
	})
}

func TestAPatternWithMoreStatesThanAreKept(t *testing.T) {
	var text strings.Builder
	for n := range 4000 {
		fmt.Fprintf(&text, "%b", n*7919)
	}
	testkit.Has(t, find(t, "1[01]{14}x", text.String()+"\n100000000000000x"), "1 match:", ": 100000000000000x")
}

func fileOf(text string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
}

func TestAFileIsSearchedAsItsTextIs(t *testing.T) {
	const seam = "x\néé kettle\nboils kettle\n"
	filler := strings.Repeat("served\n", pieceSize/7+1)
	for shift := 0; shift <= len(seam); shift += 7 {
		for _, tail := range []string{"", "more kettle"} {
			text := "kettle\n" + filler[:pieceSize-7-shift] + seam + tail
			for _, pattern := range []string{"kettle", `kettle\nboils|é`, "^é+ k.*$", "^ettle", `\Akettle`, `kettle\z`} {
				found, err := FindInFile(t.Context(), pattern, fileOf(text))
				testkit.Must(t, err)
				testkit.Equal(t, found.Text, find(t, pattern, text))
			}
		}
	}
}

func TestAFileHasTheWindowsOfItsText(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("aé😀\n"))).Draw(t, "text")
		q := Query{Offset: rapid.IntRange(0, len(text)).Draw(t, "offset"), MaxBytes: rapid.IntRange(1, 20).Draw(t, "size")}
		start, end := q.Window(text)
		got, gotStart, err := q.FileWindow(fileOf(text))
		testkit.Must(t, err)
		testkit.Equal(t, got, text[start:end])
		testkit.Equal(t, gotStart, start)
	})
}

func BenchmarkFindInFile(b *testing.B) {
	log := strings.Repeat("2031-04-05T06:07:08Z INFO request served path=/api/teas status=200 in 4 ms\n", 400_000)
	for _, pattern := range []string{"panic", "error|fatal|timeout", "status=5..", `request.*failed`, `took\s+\d+`, `in \d{3} ms`} {
		b.Run(pattern, func(b *testing.B) {
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				_, err := FindInFile(b.Context(), pattern, fileOf(log))
				testkit.Must(b, err)
			}
		})
	}
}

func TestAPatternThatLooksFarAheadIsShortened(t *testing.T) {
	testkit.Has(t, find(t, "a.*z|b", strings.Repeat("ab", 150_000)), "may be missing", "More than 2000 matches")
}

func TestAPatternTooLargeForItsTextIsRefused(t *testing.T) {
	text := strings.Repeat("a", 2<<20)
	_, err := Find(t.Context(), "a{0,999}b", &document.Document{Text: text}, document.Section{End: len(text)})
	testkit.Fails(t, err, "too large")
}

package text

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

var late = strings.Repeat("a", 2000)

func exact(s, charset string) Decoded { return Decoded{String: s, Charset: charset} }
func lossy(s string) Decoded          { return Decoded{String: s, Charset: "utf-8", Lossy: true} }
func assumed(s string) Decoded        { return Decoded{String: s, Charset: "windows-1252", Assumed: true} }

func TestDecode(t *testing.T) {
	for _, c := range []struct {
		body, contentType string
		partial           bool
		want              Decoded
	}{
		{"caf\xe9", "text/plain; charset=ISO-8859-1", false, exact("café", "windows-1252")},
		{"<meta charset=koi8-r>\xc4\xc1", "text/html", false, exact("<meta charset=koi8-r>да", "koi8-r")},
		{"<meta CHARSET=latin1>\xe9 ", "text/html", false, exact("<meta CHARSET=latin1>é ", "windows-1252")},
		{"<meta charset=koi8-r>é", "text/plain", false, exact("<meta charset=koi8-r>é", "utf-8")},
		{"<p>caf\xe9", "text/html", false, assumed("<p>café")},
		{late + "é", "text/html", false, exact(late+"é", "utf-8")},
		{"\xef\xbb\xbf{}", "application/json", false, exact("{}", "utf-8")},
		{"\xff\xfea\x00", "text/plain", false, exact("a", "utf-16le")},
		{"é", "text/plain; charset=nonsense", false, exact("é", "utf-8")},
		{"a\xff\xfeb", "text/plain", false, lossy("a\uFFFDb")},
		{"日\xe6\x9c", "text/plain", true, exact("日", "utf-8")},
		{"\x93\xfa\x96", "text/plain; charset=shift_jis", true, exact("日", "shift_jis")},
	} {
		testkit.Equal(t, Decode([]byte(c.body), c.contentType, c.partial), c.want)
	}
}

func TestRead(t *testing.T) {
	const cyrillic = `<?xml version="1.0" encoding="windows-1251"?><a>`
	for _, c := range []struct {
		body, contentType string
		want              Decoded
	}{
		{"Gr\xf6\xdfe\r\n", "text/csv", assumed("Größe\r\n")},
		{late + "\xe9\n", "application/octet-stream", assumed(late + "é\n")},
		{"\xe9\n", "application/vnd.ms-excel", assumed("é\n")},
		{late + "é", "text/csv", exact(late+"é", "utf-8")},
		{late + "é \xff", "text/plain", lossy(late + "é \uFFFD")},
		{"caf\xe9", "text/csv; charset=utf-8", lossy("caf\uFFFD")},
		{"\xff\xfea\x00", "", exact("a", "utf-16le")},
		{"\xff\xfea\x00", "application/vnd.ms-excel", exact("a", "utf-16le")},
		{cyrillic + "\xe4\xe0", "text/xml", exact(cyrillic+"да", "windows-1251")},
		{cyrillic + "\xe4\xe0", "text/xml; charset=UTF-8", exact(cyrillic+"да", "windows-1251")},
		{cyrillic + "да", "text/xml; charset=UTF-8", exact(cyrillic+"да", "utf-8")},
		{cyrillic + "\xc4\xc1", "text/xml; charset=koi8-r", exact(cyrillic+"да", "koi8-r")},
	} {
		got, _, isText := Read([]byte(c.body), c.contentType, false)
		testkit.Equal(t, got, c.want)
		testkit.Equal(t, isText, true)
	}
}

func TestWhatIsNotText(t *testing.T) {
	for body, contentType := range map[string]string{
		"\x9f\xe9k": "", "\x01\xe9\n": "", "a\x00b": "application/octet-stream", "\xe9\n": "image/png", "\xe9\x00\n": "text/plain",
	} {
		if _, _, isText := Read([]byte(body), contentType, false); isText {
			t.Errorf("%q as %q is taken for text", body, contentType)
		}
	}
}

func TestNote(t *testing.T) {
	testkit.Has(t, assumed("").Note(), "windows-1252 was assumed")
	testkit.Has(t, lossy("").Note(), "not valid UTF-8")
	testkit.Equal(t, exact("", "koi8-r").Note(), "")
}

func TestAStreamReadsAsItsStartDid(t *testing.T) {
	for _, raw := range []string{"\xef\xbb\xbfthé\n", "\xff\xfet\x00h\x00\xe9\x00\n\x00", "th\xe9\n"} {
		start, _, _ := Read([]byte(raw), "text/plain", true)
		got, err := io.ReadAll(start.Reader(strings.NewReader(raw)))
		testkit.Must(t, err)
		testkit.Equal(t, string(got), "thé\n")
	}
}

func TestXMLReader(t *testing.T) {
	for raw, want := range map[string]string{
		"<a>" + late + "é":                           "<a>" + late + "é",
		"<?xml version='1' encoding='latin1'?>\xe9":  "<?xml version='1' encoding='latin1'?>é",
		"<?xml version='1' encoding='UTF-16'?><a>é<": "<?xml version='1' encoding='UTF-16'?><a>é<",
		"\xff\xfe<\x00\xe9\x00":                      "<é",
	} {
		got, err := io.ReadAll(NewXMLReader(strings.NewReader(raw)))
		testkit.Must(t, err)
		testkit.Equal(t, string(got), want)
	}
}

func TestUTF8StaysAsItIs(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		body := late[:rapid.IntRange(1, len(late)).Draw(t, "lead")] + rapid.String().Draw(t, "text")
		got, _, _ := Read([]byte(body), rapid.SampledFrom([]string{"text/csv", "text/html"}).Draw(t, "type"), false)
		testkit.Equal(t, got, exact(body, "utf-8"))
	})
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("<?xml version='1.0' encoding='gbk'?>\xb2\xe8"), "text/xml", true)
	f.Fuzz(func(t *testing.T, body []byte, contentType string, partial bool) {
		if got, _, _ := Read(body, contentType, partial); !utf8.ValidString(got.String) {
			t.Errorf("the text is not UTF-8: %q", got.String)
		}
	})
}

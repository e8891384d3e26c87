package body

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/dev/sample"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/memory"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/spool"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/view"
	"github.com/fetchmcp/fetchmcp/internal/worker/workertest"
)

// load returns a body as it is made of a response, and unpins it when the test ends.
func load(ctx context.Context, t *testing.T, a Arrival, text string) *Body {
	t.Helper()
	buffer := NewBuffer(ctx)
	_, err := io.WriteString(buffer, text)
	testkit.Must(t, err)
	a.Unmasked = true
	b, err := Load(ctx, workertest.Pool(t), a, buffer)
	testkit.Must(t, err)
	t.Cleanup(b.Unpin)
	return b
}

// filled returns head, then line until there are more than size bytes, then tail.
func filled(head, line string, size int, tail string) string {
	return head + strings.Repeat(line, size/len(line)+1) + tail
}

func TestALargeLogIsReadWhereItLies(t *testing.T) {
	log := filled("start\n", "GET /teas 200\n", spool.InMemory, "panic: caf\xe9\n")
	b := load(t.Context(), t, Arrival{ContentType: "text/plain"}, log)
	testkit.Equal(t, b.Size(), 0)
	at := strings.Index(log, "panic")
	found := show(t, b, view.Selection{Find: "^PANIC"})
	testkit.Equal(t, found.Text, fmt.Sprintf("1 match:\noffset %d: panic: caf\uFFFD", at))
	testkit.Has(t, strings.Join(found.Notes, ""), "not valid UTF-8")

	req := query(view.Selection{})
	req.Offset = at
	end, err := b.View(t.Context(), req)
	testkit.Must(t, err)
	testkit.Equal(t, []int{end.Start, end.End, end.Total}, []int{at, len(log), len(log)})
	testkit.Equal(t, b.Remembered() < 1000, true)
	testkit.Equal(t, show(t, b, view.Selection{JQ: ".[0]"}).Text, `"start"`)
}

func TestALargeTextIsDecodedAndMasked(t *testing.T) {
	redactor := redact.New(secret)
	for name, c := range map[string]struct {
		Arrival
		head, tail, want string
		holdsSecret      bool
	}{
		"no secret":   {Arrival{Redactor: redactor}, "", "key [redacted]", "key [redacted]", false},
		"secret":      {Arrival{Redactor: redactor}, "", "key " + secret + " é", "key [redacted] é", true},
		"split":       {Arrival{Redactor: redactor}, "", "key " + secret[:5] + "\n" + secret[5:], "key [redacted]", true},
		"cut secret":  {Arrival{Redactor: redactor, Partial: true}, "", "key " + secret[:9], "key ", false},
		"Latin-1":     {Arrival{ContentType: "text/plain; charset=latin1"}, "", "key \xe9", "key é", false},
		"with a mark": {Arrival{}, "\uFEFFkey", "", "keyGET /teas 200", false},
	} {
		t.Run(name, func(t *testing.T) {
			text := filled(c.head, "GET /teas 200\n", spool.InMemory, c.tail)
			b := load(t.Context(), t, c.Arrival, text)
			_, got, _ := strings.Cut(show(t, b, view.Selection{Find: "^key"}).Text, ": ")
			testkit.Equal(t, got, c.want)
			testkit.Equal(t, b.HoldsSecret(), c.holdsSecret)
			original, _ := b.Original()
			testkit.Equal(t, original.Size(), int64(len(text)))
		})
	}
}

func TestWhatIsParsedWholeHasItsOwnLimit(t *testing.T) {
	line := `{"note":"` + strings.Repeat("x", 1<<16) + `"}` + "\n"
	lines := load(t.Context(), t, Arrival{ContentType: "application/x-ndjson"}, filled("", line, format.MaxWhole, `{"last":1}`))
	testkit.Has(t, show(t, lines, view.Selection{Find: "last"}).Text, "1 match")
	shape := show(t, lines, view.Selection{View: view.Outline})
	testkit.Has(t, shape.Text+strings.Join(shape.Notes, ""), "511 lines of JSON", "INCOMPLETE", fmt.Sprintf("last %d bytes", len(line)+len(`{"last":1}`)))
	_, err := lines.Values(t.Context())
	testkit.Fails(t, err, "LIMIT_EXCEEDED", "32 MiB")

	array := load(t.Context(), t, Arrival{}, filled("[", line+",", format.MaxWhole, "1]"))
	_, err = array.View(t.Context(), query(view.Selection{JQ: "length"}))
	testkit.Fails(t, err, "LIMIT_EXCEEDED", "32 MiB", "find")
}

func TestASearchOfAPartSaysSoWhenItFindsNothing(t *testing.T) {
	b := load(t.Context(), t, Arrival{Partial: true}, "tea\n")
	testkit.Has(t, show(t, b, view.Selection{Find: "coffee"}).Text, "INCOMPLETE", "No matches")
	testkit.Lacks(t, show(t, b, view.Selection{Find: "tea"}).Text, "INCOMPLETE")
}

func TestADeclaredSizeIsRefusedOnlyIfAPartIsOfNoUse(t *testing.T) {
	for _, c := range []struct {
		contentType, start string
		size               int64
		filter             string
		refused            bool
	}{
		{"application/pdf", "", format.MaxSize + 1, "", true},
		{"text/plain", "%PDF-1.7\n", format.MaxSize + 1, "", true},
		{"", "PK\x03\x04\x00", format.MaxSize, "", false},
		{"application/octet-stream", "a log\n", format.MaxSize + 1, "", false},
		{"application/json", `[{"a":`, format.MaxWhole + 1, "length", true},
		{"application/json", `[{"a":`, format.MaxWhole + 1, "", false},
		{"application/json", "{}\n{", format.MaxWhole + 1, "length", false},
	} {
		err := CheckSize(Arrival{Data: []byte(c.start), ContentType: c.contentType, Partial: true}, c.size, c.filter != "")
		testkit.Equal(t, fmt.Sprint(c, err != nil), fmt.Sprint(c, c.refused))
	}
}

func TestALargeMemberIsAFileThatEndsWithItsArchive(t *testing.T) {
	log := filled("", "GET /teas 200\n", spool.InMemory, "key "+secret)
	b := bodyOf(t, "", string(sample.Zip(map[string]string{"run.log": log})))
	testkit.Has(t, show(t, b, view.Selection{Section: "run.log", Find: "key"}).Text, "key "+redact.Mask)
	testkit.Equal(t, extract(t, b, view.Selection{Section: "run.log"}) == strings.Replace(log, secret, redact.Mask, 1), true)
	inner := b.cache.member.body
	testkit.Equal(t, inner.Size(), 0)

	b.Hold()
	b.Unpin()
	testkit.Equal(t, b.Pin(), true)
	testkit.Has(t, show(t, b, view.Selection{Section: "run.log"}).Text, "GET /teas")
	testkit.Equal(t, b.cache.member.body == inner, true)
	b.Unpin()
	b.Drop()
	testkit.Equal(t, inner.Pin(), false)
}

func TestAnUnpackedMemberCountsAgainstTheBudget(t *testing.T) {
	budget := memory.NewBudget(1 << 30)
	data := filled("[", "1234567,", spool.InMemory, "0]")
	b := bodyOf(t, "", string(sample.Zip(map[string]string{"a.json": data})))
	_, err := b.View(budget.Lend(t.Context()), query(view.Selection{Section: "a.json"}))
	testkit.Must(t, err)
	testkit.Equal(t, budget.Used(), int64(len(data)-memory.Allowance))
	b.Unpin()
	testkit.Equal(t, budget.Used(), 0)
}

func TestAFailureToParseACutTextNamesTheLimit(t *testing.T) {
	b := load(t.Context(), t, Arrival{ContentType: "application/xml"}, filled("<a></b>", "<b>"+strings.Repeat("x", 1<<16)+"</b>\n", format.MaxWhole, "</a>"))
	_, err := b.View(t.Context(), query(view.Selection{JQ: "length"}))
	testkit.Fails(t, err, "LIMIT_EXCEEDED", "32 MiB")
}

func TestAMemberOpensThoughResponsesHaveAllTheirRoom(t *testing.T) {
	usual := responseFiles
	responseFiles = spool.NewSpace(0, 0)
	defer func() { responseFiles = usual }()
	log := filled("", "GET /teas 200\n", spool.InMemory, "panic")
	b := load(t.Context(), t, Arrival{}, string(sample.Zip(map[string]string{"a.log": log})))
	testkit.Has(t, show(t, b, view.Selection{Section: "a.log", Find: "panic"}).Text, "1 match")
}

func TestInvalidJSONIsGivenNoShape(t *testing.T) {
	b := load(t.Context(), t, Arrival{ContentType: "application/json"}, `{"a":`)
	testkit.Equal(t, show(t, b, view.Selection{View: view.Outline}).Text, "There are no headings.")
}

func TestCallsMayShareAnArchiveWhileItForgets(t *testing.T) {
	names := []string{"a.log", "b.log"}
	members := map[string]string{}
	for _, name := range names {
		members[name] = filled("", "GET /teas 200\n", spool.InMemory, "end of "+name)
	}
	b := New(workertest.Pool(t), Arrival{Data: sample.Zip(members)})
	b.Hold()
	defer b.Drop()
	b.Unpin()
	var calls sync.WaitGroup
	for _, name := range slices.Repeat(names, 3) {
		calls.Go(func() {
			b.Pin()
			defer b.Unpin()
			w, err := b.View(t.Context(), query(view.Selection{Section: name, Find: "end of"}))
			b.Forget()
			if err != nil || !strings.HasSuffix(w.Text, name) {
				t.Errorf("%s gave %q, %v", name, w.Text, err)
			}
		})
	}
	calls.Wait()
}

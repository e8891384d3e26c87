package present

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/exchange/exchangetest"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

func showLines(t *testing.T, results ...string) (shown []string, held string) {
	for i, result := range results {
		held += fmt.Sprintf(`{"item":%d,"result":%s}`, i, jsonx.Quote(result)) + "\n"
	}
	x, reply := exchangetest.Begin(t, exchange.Terms{}), &exchange.Reply{}
	x.Load(reply, []byte(held), "application/x-ndjson")
	_, lines, _ := strings.Cut(New().ShowLines(x, reply, view.DefaultBytes).Content[0].Text, "\n\n")
	return strings.Split(lines, "\n"), held
}

func TestOneLongLineDoesNotCrowdOutTheOthers(t *testing.T) {
	short := strings.Repeat("b", 3000)
	shown, _ := showLines(t, strings.Repeat("a\n\"", 20_000), short, "c")
	testkit.Has(t, gjson.Get(shown[0], "result").Str, "a\n\"a", "… (cut from 100002 bytes)")
	testkit.Equal(t, shown[1:], []string{`{"item":1,"result":"` + short + `"}`, `{"item":2,"result":"c"}`})
	size := len(strings.Join(shown, "\n"))
	testkit.That(t, size <= view.DefaultBytes && size > view.DefaultBytes*3/4, "the lines fill the window")
}

func TestTheNextCallGoesOnWithTheFirstLineThatWasNotShown(t *testing.T) {
	shown, held := showLines(t, strings.Split(strings.Repeat(strings.Repeat("a", 500)+" ", 999), " ")...)
	_, arguments, _ := strings.Cut(shown[len(shown)-1], "read_response ")
	rest := held[gjson.Get(arguments, "offset").Int():]
	testkit.That(t, strings.HasPrefix(rest, fmt.Sprintf(`{"item":%d,`, len(shown)-1)), "the offset is that of the next line")
}

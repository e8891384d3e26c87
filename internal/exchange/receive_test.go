package exchange

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/spool"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const logLine = "GET /teas 200\n"

var largeLog = strings.Repeat(logLine, spool.InMemory/len(logLine)+100)

func get(t *testing.T, timeout time.Duration, handler http.HandlerFunc, how Reading) (*Reply, error) {
	return begin(t, Terms{Timeout: timeout}).Send(request(t, http.MethodGet, testkit.NewOrigin(t, handler).URL), how)
}

func TestALargeBodyIsInAFileUntilItsReplyIsReleased(t *testing.T) {
	for _, sent := range []string{largeLog + "no line end", "\x00" + strings.Repeat("tea", spool.InMemory)} {
		service := newService(t)
		origin := testkit.NewOrigin(t, testkit.Reply(200, "application/octet-stream", sent))
		reply, err := service.Begin(t.Context(), Terms{Timeout: time.Minute}).Send(request(t, http.MethodGet, origin.URL), Reading{})
		testkit.Must(t, err)
		testkit.Equal(t, []int64{reply.Size, int64(reply.Body.Size()), service.Memory.Used()}, []int64{int64(len(sent)), 0, 0})
		original, _ := reply.Body.Original()
		got, err := io.ReadAll(original)
		testkit.Must(t, err)
		testkit.Equal(t, string(got) == sent && !reply.Partial, true)
		reply.Release()
		testkit.Equal(t, reply.Body.Pin(), false)
	}
}

func TestALargeStreamLosesOnlyItsUnfinishedLine(t *testing.T) {
	values := strings.Repeat(`{"a":"tick"}`+"\n", spool.InMemory/10)
	cut := testkit.Raw("HTTP/1.1 200 OK\r\nContent-Type: application/x-ndjson\r\nContent-Length: 9999999\r\n\r\n" + values + `{"a":`)
	reply, err := get(t, time.Minute, cut, Reading{})
	testkit.Must(t, err)
	testkit.Has(t, reply.Remarks[0], "PROTOCOL_ERROR", "unfinished line of 5 bytes")
	text, _ := reply.Body.Text()
	testkit.Equal(t, text == values, true)
}

func TestAFileThatIsDeclaredTooLargeIsRefusedAtOnce(t *testing.T) {
	huge := strconv.Itoa(format.MaxSize + 1)
	for _, handler := range []http.HandlerFunc{
		testkit.Stall("application/pdf", "", "Content-Length", huge),
		testkit.Stall("application/octet-stream", "PK\x03\x04\x14\x00", "Content-Length", huge),
		testkit.Stall("application/json", `[{"a":`, "Content-Length", huge),
	} {
		_, err := get(t, time.Minute, handler, Reading{Parses: true})
		testkit.Fails(t, err, "LIMIT_EXCEEDED", "200 OK", huge, " MiB")
	}
}

func TestALimitSaysHowMuchWasNotRead(t *testing.T) {
	reply, err := get(t, time.Minute, testkit.Reply(200, "text/plain", "0123456789"), Reading{Limit: 4})
	testkit.Must(t, err)
	testkit.Has(t, reply.Remarks[0], "first 4 bytes", "last 6 bytes")
}

func TestWithoutADiskOnlyALargeBodyFails(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	_, err := get(t, time.Minute, testkit.Reply(200, "", largeLog), Reading{})
	testkit.Fails(t, err, "200 OK", "temporary file", missing)
	_, err = get(t, time.Minute, testkit.Reply(200, "", largeLog[:spool.InMemory]), Reading{})
	testkit.Must(t, err)
}

func TestAVeryLargeTextIsShownAsFarAsItCameInTime(t *testing.T) {
	declared := strconv.Itoa(len(largeLog) + MaxBody)
	reply, err := get(t, time.Second, testkit.Stall("text/plain", largeLog, "Content-Length", declared), Reading{})
	testkit.Must(t, err)
	testkit.Has(t, reply.Remarks[0], "deadline", fmt.Sprintf("last %d bytes", int64(len(largeLog)+MaxBody)-reply.Size))
}

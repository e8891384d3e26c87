//go:build soak

package soak

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/dev/child"
	"github.com/fetchmcp/fetchmcp/internal/dev/sample"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdftest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// largeFileBound is the peak, in MiB and with the workers, for reading a part of a large file.
const largeFileBound = 150

// A reader is a server over stdio, and an origin that has one body.
type reader struct {
	*child.Server
	t   *testing.T
	url string
}

func newReader(t *testing.T, body []byte) reader {
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
	}))
	t.Cleanup(origin.Close)
	server, err := child.Start(*binary, "--allow-private-host=127.0.0.1")
	testkit.Must(t, err)
	t.Cleanup(server.Stop)
	return reader{server, t, origin.URL}
}

// arguments returns those of read_url, with more members.
func (r reader) arguments(more string) string { return `{"url":"` + r.url + `",` + more + "}" }

func (r reader) read(more string) string {
	text, err := r.Call("read_url", r.arguments(more))
	testkit.Must(r.t, err)
	return text
}

func (r reader) readAtOnce(calls int, more, want string) {
	for range calls {
		testkit.Must(r.t, r.Send("tools/call", child.CallParams("read_url", r.arguments(more))))
	}
	for range calls {
		reply, err := r.Receive()
		testkit.Must(r.t, err)
		testkit.Has(r.t, end(reply), want)
	}
}

func (r reader) checkPeak(bound float64) {
	memory, err := r.Memory()
	testkit.Must(r.t, err)
	checkPeak(r.t, memory, bound)
}

func idIn(result string) string {
	status, _, _ := strings.Cut(result, "\n")
	_, id, _ := strings.Cut(status, "id=")
	return id
}

// started returns the process id of the one server that the test has running.
func started(t *testing.T) int {
	servers := child.ChildrenOf(os.Getpid())
	testkit.Equal(t, len(servers), 1)
	return servers[0]
}

func (r reader) processorTime() time.Duration {
	spent, err := r.ProcessorTime()
	testkit.Must(r.t, err)
	return spent
}

func TestTheEndOfALargeLog(t *testing.T) {
	r := newReader(t, []byte(strings.Repeat("GET /teas 200 served in 4 ms\n", 7_000_000)+"panic: kettle\n"))
	testkit.Has(t, r.read(`"find":"panic"`), "kettle")
	r.checkPeak(largeFileBound)
}

func TestAMemberOfALargeZip(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, text := range map[string]string{"core.bin": strings.Repeat("\x00", 300<<20), "build.log": "FAIL TestPour\n"} {
		member, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		testkit.Must(t, err)
		_, err = io.WriteString(member, text)
		testkit.Must(t, err)
	}
	testkit.Must(t, w.Close())
	r := newReader(t, archive.Bytes())
	testkit.Has(t, r.read(`"section":"build.log","find":"fail"`), "TestPour")
	r.checkPeak(largeFileBound)
}

func TestTurningThePagesOfALargePDF(t *testing.T) {
	const padding, turns = 200 << 20, 20
	var texts []string
	for page := range turns + 1 {
		texts = append(texts, fmt.Sprintf("Leaf %d.", page+1))
	}
	unused := fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", padding, strings.Repeat("\x00", padding))
	r := newReader(t, pdftest.File{Pages: pdftest.Pages(texts...), Objects: []string{unused}}.Bytes())
	id := idIn(r.read(`"section":"page=1","timeout":120`))
	before := r.processorTime()
	for page := 2; page <= turns+1; page++ {
		text, err := r.Call("read_response", fmt.Sprintf(`{"id":%q,"section":"page=%d"}`, id, page))
		testkit.Must(t, err)
		testkit.Has(t, text, texts[page-1])
	}
	spent := r.processorTime() - before
	t.Logf("%d page turns took %v of processor time", turns, spent)
	testkit.That(t, spent < time.Second, "that is under a second")
}

func TestTheFirstPDFGetsThereThoughCallsTimeOut(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	r := newReader(t, pdftest.New("Leaf 1."))
	_, err := r.Call("read_url", r.arguments(`"timeout":1`))
	testkit.Fails(t, err, "TIMEOUT", "again")
	testkit.That(t, eventually(time.Minute, func() bool {
		_, err := r.Call("read_url", r.arguments(`"timeout":1`))
		return err == nil
	}), "it is read in the end")
}

func TestUnpackedMembersCountAgainstTheBound(t *testing.T) {
	record := `{"note":"` + strings.Repeat("request served ", 13) + `"}`
	r := newReader(t, sample.Zip(map[string]string{"a.json": "[" + strings.Repeat(record+",", 144_999) + record + "]"}))
	r.readAtOnce(64, `"section":"a.json","jq":"length","timeout":600`, "145000")
	r.checkPeak(largestCapBound)
}

func TestAFilterThatPassesAlonePassesInCompany(t *testing.T) {
	const trial, aim = 2_000_000, 1500 * time.Millisecond
	r := newReader(t, []byte("{}"))
	count := func(rounds int) string {
		return fmt.Sprintf(`"jq":"reduce range(%d) as $n (0; . + 1)","timeout":300`, rounds)
	}
	r.read(count(trial))
	rounds := int(trial * aim / r.processorTime())
	r.readAtOnce(3*runtime.NumCPU(), count(rounds), strconv.Itoa(rounds))
}

func TestTemporaryFilesKeepTheirBoundAndHaveNoName(t *testing.T) {
	const size, bound = 400 << 20, 2 << 30
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	r := newReader(t, bytes.Repeat([]byte("one line of log\n"), size/16))
	first := idIn(r.read(`"max_bytes":99`))
	r.readAtOnce(8, `"find":"panic","timeout":600`, "No matches")

	var used int64
	descriptors, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", started(t)))
	testkit.Must(t, err)
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, folder) {
			info, err := os.Stat(descriptor)
			testkit.Must(t, err)
			used += info.Size()
		}
	}
	testkit.That(t, size <= used && used <= bound, "the files that are held are within the bound")
	_, err = r.Call("read_response", `{"id":"`+first+`"}`)
	testkit.Fails(t, err, "made room")
	names, err := os.ReadDir(folder)
	testkit.Must(t, err)
	testkit.Equal(t, len(names), 0)
}

package main

import (
	"bytes"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/dev/child"
	"github.com/fetchmcp/fetchmcp/internal/dev/sample"
)

// compareTransports times one large result over HTTP and over stdio.
func (b *bench) compareTransports() error {
	url := b.origin.serve("/large", "text/plain", sample.Records(115_000, lastWords))
	arguments := `{"url":"` + url + `","max_response_bytes":20000000}`
	server, err := b.start()
	if err != nil {
		return err
	}
	defer server.Stop()
	endpoint, stop, err := b.listen()
	if err != nil {
		return err
	}
	defer stop()
	message := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":` + child.CallParams("get", arguments) + "}"
	var reply bytes.Buffer
	return b.compare(row{"A 10 MB result over HTTP, against stdio", "ms", 1.5}, 31, func(side int) (float64, error) {
		if side == peer {
			return timeCalls(server, child.CallParams("get", arguments), 1, lastWords)
		}
		return timePost(endpoint, message, &reply)
	})
}

// listen starts our binary on HTTP, and returns once it takes connections.
func (b *bench) listen() (endpoint string, stop func(), err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	address := free.Addr().(*net.TCPAddr)
	server := exec.Command(b.binary, "--allow-private-network", "--transport=http", "--stateless-http", "--port", strconv.Itoa(address.Port))
	if err := errors.Join(free.Close(), server.Start()); err != nil {
		return "", nil, err
	}
	stop = func() { _, _ = server.Process.Kill(), server.Wait() }
	for range 100 {
		time.Sleep(50 * time.Millisecond)
		if conn, err := net.Dial("tcp", address.String()); err == nil {
			return "http://" + address.String() + "/mcp", stop, conn.Close()
		}
	}
	stop()
	return "", nil, errors.New("the HTTP server did not start")
}

func timePost(endpoint, message string, reply *bytes.Buffer) (float64, error) {
	req, err := http.NewRequest(http.MethodPost, endpoint, strings.NewReader(message))
	if err != nil {
		return 0, err
	}
	req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	began := time.Now()
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	reply.Reset()
	_, err = reply.ReadFrom(response.Body)
	took := milliseconds(time.Since(began))
	if err == nil && !bytes.Contains(reply.Bytes(), []byte(lastWords)) {
		err = fmt.Errorf("a reply lacks %q: %.300s", lastWords, reply)
	}
	return took, err
}

// countHandshakes makes 100 reads at once, and then 50 writes, to an HTTP/2 origin.
func (b *bench) countHandshakes() error {
	const target = 2
	var handshakes atomic.Int32
	origin := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, lastWords) }))
	origin.EnableHTTP2 = true
	origin.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			handshakes.Add(1)
		}
	}
	origin.StartTLS()
	defer origin.Close()
	roots := filepath.Join(b.scratch, "roots.pem")
	if err := os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: origin.Certificate().Raw}), 0o600); err != nil {
		return err
	}
	server, err := b.start("--ca-file", roots)
	if err != nil {
		return err
	}
	defer server.Stop()
	arguments := `{"url":"` + origin.URL + `"}`
	_, err = timeCalls(server, child.CallParams("get", arguments), 100, lastWords)
	for write := 0; write < 50 && err == nil; write++ {
		_, err = timeCalls(server, child.CallParams("post", arguments), 1, lastWords)
	}
	b.printf("Handshakes for 100 reads and 50 writes on HTTP/2\t%d\t\t\t\t%d\t%s\n", handshakes.Load(), target, b.verdict(handshakes.Load() <= target))
	return err
}

package main

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/dev/child"
	"github.com/fetchmcp/fetchmcp/internal/dev/sample"
)

// A rival is a server's command, and its tool that returns a body whole.
type rival struct {
	tool    string
	command []string
	server  *child.Server
}

// sittings is how many fresh pairs of servers are compared, since one process can be quicker than the next for all its life.
const sittings = 15

func (b *bench) compareCalls() error {
	small := b.origin.serve("/small", "application/json", []byte(`{"id":7,"name":"widget","tags":["a","b"],"note":"`+lastWords+`"}`))
	page := b.origin.serve("/page", "text/html; charset=utf-8", sample.Page(1700, lastWords))
	rivals := [2]*rival{
		{tool: "fetch_url_raw", command: []string{b.binary, "--allow-private-network"}},
		{tool: "curl", command: []string{"node", filepath.Join(b.peers, ".bin", "server-curl")}},
	}
	calling := func(url string, atOnce int) measure {
		return func(side int) (float64, error) {
			return timeCalls(rivals[side].server, child.CallParams(rivals[side].tool, `{"url":"`+url+`"}`), atOnce, lastWords)
		}
	}
	steps := []*step{
		{row: row{"Idle memory", "MiB", 0.3}, turns: 1, measure: func(side int) (float64, error) {
			memory, err := rivals[side].server.Memory()
			return memory.Now, err
		}},
		{row: row{"Small JSON call", "ms", 0.45}, turns: 11, measure: repeated(45, calling(small, 1))},
		{row: row{"1 MB HTML page", "ms", 0.6}, turns: 9, measure: repeated(5, calling(page, 1))},
		{row: row{"100 calls at once", "ms", 0.3}, turns: 11, measure: calling(small, 100)},
		{row: row{"Peak memory over those", "MiB", 0.55}, turns: 1, measure: func(side int) (float64, error) {
			memory, err := rivals[side].server.Memory()
			return memory.Peak, err
		}},
	}
	for range sittings {
		if err := sit(rivals, steps); err != nil {
			return err
		}
	}
	for _, s := range steps {
		b.printRow(s.row, s.medians)
	}
	return b.compare(row{"Start to the initialize reply", "ms", 0.07}, 41, func(side int) (float64, error) { return timeStart(rivals[side].command, nil) })
}

// A step is a row that is measured in each sitting.
type step struct {
	row
	turns   int
	measure measure
	medians pairs
}

// sit starts both rivals, and takes them through the steps.
func sit(rivals [2]*rival, steps []*step) (err error) {
	for _, r := range rivals {
		if r.server, err = child.Start(r.command...); err != nil {
			return err
		}
		defer r.server.Stop()
	}
	time.Sleep(time.Second) // until they are idle
	for _, s := range steps {
		p, err := inTurns(s.turns, s.measure)
		if err != nil {
			return fmt.Errorf("%s: %w", s.work, err)
		}
		s.medians.add(middle(p[ours]), middle(p[peer]))
	}
	return nil
}

// compareBatch times 50 reads of a slow origin.
func (b *bench) compareBatch() error {
	const reads, latency = 50, 50 * time.Millisecond
	url := b.origin.handle("/slow/", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(latency)
		fmt.Fprintf(w, `{"path":%q}`, r.URL.Path)
	})
	batch := reading(url+"{item}", fmt.Sprintf(`"each":"range(%d)"`, reads))
	batch.wanted = fmt.Sprint("/slow/", reads-1)
	single, err := b.start()
	if err != nil {
		return err
	}
	defer single.Stop()
	return errors.Join(
		b.compareJob(row{"50 reads with each, against curl --parallel", "ms", 1.2}, 11, batch, func() (float64, error) {
			return timeCommand(batch.wanted, "curl", "-s", "--parallel", "--parallel-max", "8", fmt.Sprintf("%s[0-%d]", url, reads-1))
		}),
		b.compareJob(row{"The same, against 50 calls in a row", "ms", 0.2}, 3, batch, func() (_ float64, err error) {
			began := time.Now()
			for item := 0; item < reads && err == nil; item++ {
				_, err = single.Call("read_url", fmt.Sprintf(`{"url":"%s%d"}`, url, item))
			}
			return milliseconds(time.Since(began)), err
		}),
	)
}

// timeStart times a server from its start until then, if there is one, has returned.
func timeStart(command []string, then func(*child.Server) error) (float64, error) {
	began := time.Now()
	server, err := child.Start(command...)
	if err != nil {
		return 0, err
	}
	defer server.Stop()
	if then != nil {
		err = then(server)
	}
	return milliseconds(time.Since(began)), err
}

// timeCalls sends n calls at once, and checks that each reply has the wanted text.
func timeCalls(server *child.Server, params string, n int, wanted string) (took float64, _ error) {
	began := time.Now()
	for range n {
		if err := server.Send("tools/call", params); err != nil {
			return 0, err
		}
	}
	for range n {
		reply, err := server.Receive()
		if took = milliseconds(time.Since(began)); err != nil {
			return 0, err
		}
		text, err := child.Text(reply)
		if err != nil || !strings.Contains(text, wanted) || strings.Contains(text, "INCOMPLETE") {
			return 0, fmt.Errorf("a reply is incomplete, or lacks %q: %.300s", wanted, reply)
		}
	}
	return took, nil
}

func (b *bench) compareDocuments() error {
	var errs []error
	for _, name := range []string{"GitHub", "Stripe", "Kubernetes"} {
		document := filepath.Join(b.documents, strings.ToLower(name)+".json")
		commands := [2][]string{
			{b.binary, "--openapi", document, "--api-base-url", b.origin.URL},
			{"node", filepath.Join(b.peers, ".bin", "openapi-mcp-server"), "--openapi-spec", document, "--api-base-url", b.origin.URL},
		}
		errs = append(errs, b.compare(row{"Start to tools/list, " + name, "ms", 0.3}, 21, func(side int) (float64, error) { return timeListing(commands[side]) }))
	}
	return errors.Join(errs...)
}

func timeListing(command []string) (float64, error) {
	var reply []byte
	took, err := timeStart(command, func(server *child.Server) (err error) {
		reply, err = server.Request("tools/list", "{}")
		return err
	})
	if err == nil && gjson.GetBytes(reply, "result.tools.#").Int() < 400 {
		err = fmt.Errorf("%s listed too few tools: %.300s", command, reply)
	}
	return took, err
}

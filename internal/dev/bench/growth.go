package main

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/dev/child"
	"github.com/fetchmcp/fetchmcp/internal/dev/sample"
)

// maxGrowth is how many times the time or the memory may grow for ten times the
// input. Caches and the collector take a linear job over ten; a quadratic one reaches a hundred.
const maxGrowth = 20

// A job is a call, and what its reply must hold.
type job struct {
	tool, arguments, wanted string
	// config is the text of the server's config file.
	config string
	// prepare, if not nil, makes a first call and returns the arguments.
	prepare func(*child.Server) (string, error)
	// isCold says that the job's time is the processor's, from the server's start to its first
	// reply. That is for work which is done only once, or which spends the clock's time in waits.
	isCold bool
}

func (j job) time(server *child.Server) (float64, error) {
	return timeCalls(server, child.CallParams(j.tool, j.arguments), 1, j.wanted)
}

// A cost is a median time in milliseconds, and how many MiB the first call added
// to the peak of a fresh server and its workers.
type cost struct{ time, memory float64 }

const (
	// usualTurns is how many fresh servers do a job at each size.
	usualTurns = 3
	timedFor   = 300 * time.Millisecond
)

// grow reports the cost of a job at ten times its usual size, with the usual size as its peer.
func (b *bench) grow(work string, turns int, at func(scale int) job) error {
	usual, large := at(1), at(10)
	var times, memories pairs
	for range turns {
		u, usualErr := b.measure(usual)
		l, largeErr := b.measure(large)
		if err := cmp.Or(usualErr, largeErr); err != nil {
			return fmt.Errorf("%s: %w", work, err)
		}
		times.add(l.time, u.time)
		memories.add(l.memory, u.memory)
	}
	slower, _, _ := times.ratio()
	larger, _, _ := memories.ratio()
	b.printf("%s\t%.1f ms, +%.0f MiB\t%.1f ms, +%.0f MiB\t%.1f× time, %.1f× memory\t%s\n", work,
		middle(times[peer]), middle(memories[peer]), middle(times[ours]), middle(memories[ours]), slower, larger, b.verdict(max(slower, larger) <= maxGrowth))
	return nil
}

// measure starts a server, and times the calls after its first for a while, since quick ones vary most.
func (b *bench) measure(j job) (c cost, err error) {
	config := filepath.Join(b.scratch, "config.yaml")
	if err := os.WriteFile(config, []byte(cmp.Or(j.config, "{}")), 0o600); err != nil {
		return c, err
	}
	server, err := b.start("--config", config)
	if err != nil {
		return c, err
	}
	defer server.Stop()
	idle, err := server.Memory()
	if err != nil {
		return c, err
	}
	if j.prepare != nil {
		if j.arguments, err = j.prepare(server); err != nil {
			return c, err
		}
	}
	if _, err := j.time(server); err != nil {
		return c, err
	}
	after, err := server.Memory()
	if err != nil {
		return c, err
	}
	c.memory = after.Peak - idle.Peak
	if j.isCold {
		spent, err := server.ProcessorTime()
		return cost{milliseconds(spent), c.memory}, err
	}
	var times []float64
	for began := time.Now(); time.Since(began) < timedFor; {
		took, err := j.time(server)
		if err != nil {
			return c, err
		}
		times = append(times, took)
	}
	return cost{middle(times), c.memory}, nil
}

func reading(url, members string) job {
	return job{tool: "read_url", arguments: `{"url":"` + url + `",` + members + "}", wanted: lastWords}
}

func (b *bench) measureFormats() error {
	for i, f := range sample.Formats {
		if err := b.grow(fmt.Sprintf("%s, %d %s", f.Name, f.Usual, f.Unit), usualTurns, func(scale int) job {
			return reading(b.origin.serve(fmt.Sprintf("/format/%d/%d", i, scale), f.Type, f.Make(scale*f.Usual, lastWords)), f.Ask)
		}); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) measureWindow() error {
	return b.grow("The next window of the first HTML", usualTurns, func(scale int) job {
		html := sample.Formats[0]
		url := b.origin.serve(fmt.Sprint("/window/", scale), html.Type, html.Make(scale*html.Usual, lastWords))
		return job{tool: "read_response", wanted: "## Part", prepare: func(server *child.Server) (string, error) {
			text, err := server.Call("read_url", `{"url":"`+url+`"}`)
			return text[strings.LastIndex(text, " ")+1:], err
		}}
	})
}

func (b *bench) measureWalk() error {
	return b.grow("A walk over 10 pages of 1,000 records", usualTurns, func(scale int) job {
		url := b.origin.serve(fmt.Sprintf("/walk/%d/last", scale), "application/json", sample.Records(1000, lastWords))
		for page := range 10*scale - 1 {
			url = b.origin.serve(fmt.Sprintf("/walk/%d/%d", scale, page), "application/json", sample.Records(1000, "more"), "Link", "<"+url+">; rel=next")
		}
		return reading(url, `"max_pages":100,"jq":".items[-1].name"`)
	})
}

func (b *bench) measureItems() error {
	url := b.origin.serve("/item/", "application/json", sample.Records(20, lastWords))
	return b.grow("A batch of 100 items, each filtered", usualTurns, func(scale int) job {
		return reading(url+"{item}", fmt.Sprintf(`"each":"range(%d)","jq":".items[-1].name"`, 100*scale))
	})
}

// measureLooks has one turn, since the pauses between ten looks take 19 seconds.
func (b *bench) measureLooks() error {
	return b.grow("A wait of one look at 50,000 records, in processor time", 1, func(scale int) job {
		answers := append(slices.Repeat([][]byte{sample.Records(50_000, "running")}, scale-1), sample.Records(50_000, lastWords))
		var looks atomic.Int32
		url := b.origin.handle(fmt.Sprint("/job/", scale), func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(answers[int(looks.Add(1)-1)%scale])
		})
		wait := reading(url, `"until":".items[-1].name != \"running\"","timeout":120`)
		wait.wanted, wait.isCold = fmt.Sprint("held at look ", scale, "."), true
		return wait
	})
}

func (b *bench) measureCatalogue() error {
	document, err := filepath.Abs(filepath.Join(b.documents, "github.json"))
	if err != nil {
		return err
	}
	return b.grow("A search of one API as large as GitHub's", usualTurns, func(scale int) job {
		config := []string{"apis:"}
		for api := range scale {
			config = append(config, fmt.Sprintf("  api%d: {base-url: %q, openapi: %q}", api, fmt.Sprint(b.origin.URL, "/api", api), document))
		}
		return job{config: strings.Join(config, "\n"), tool: "search_operations", arguments: `{"query":"create an issue"}`, wanted: "issues"}
	})
}

func (b *bench) measureSchema() error {
	return b.grow("A GraphQL schema of 2,000 types, loaded and searched, in processor time", usualTurns, func(scale int) job {
		schema := b.origin.serve(fmt.Sprint("/schema/", scale), "text/plain", sample.Schema(2000*scale, "trackingNumber"))
		config := fmt.Sprintf("apis: {shop: {base-url: %q, graphql: %q}}", b.origin.URL+"/graphql", schema)
		return job{config: config, tool: "search_operations", arguments: `{"query":"tracking number"}`, wanted: "trackingNumber", isCold: true}
	})
}

package main

import (
	"fmt"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/dev/child"
)

// A viewWork is one use of the views, on a body of the given size in MB.
type viewWork func(server *child.Server, megabytes int) (params, wanted string, err error)

func (b *bench) measureViews() error {
	fetching := func(path, arguments, wanted string) viewWork {
		return func(_ *child.Server, megabytes int) (string, string, error) {
			return child.CallParams("fetch", fmt.Sprintf(`{"url":"%s%s%d"%s}`, b.origin, path, megabytes, arguments)), wanted, nil
		}
	}
	paging := func(server *child.Server, megabytes int) (string, string, error) {
		text, err := server.Call("fetch", fmt.Sprintf(`{"url":"%s/page/%d"}`, b.origin, megabytes))
		return child.CallParams("read_response", text[strings.LastIndex(text, " ")+1:]), "## Part", err
	}
	for _, row := range []struct {
		name string
		work viewWork
	}{
		{"Markdown of a 1 MB page", fetching("/page/", "", "# Reference")},
		{"jq over 1 MB of JSON", fetching("/json/", `,"jq":".items[-1].name"`, lastWords)},
		{"The page's next window", paging},
	} {
		usual, usualMemory, err := b.measureView(row.work, 1)
		if err != nil {
			return err
		}
		large, largeMemory, err := b.measureView(row.work, 10)
		if err != nil {
			return err
		}
		b.printf("%s\t%.1f ms, +%.0f MiB\t%.1f ms, +%.0f MiB\t%.1f× time, %.1f× memory\t\n",
			row.name, usual, usualMemory, large, largeMemory, large/usual, largeMemory/usualMemory)
	}
	return nil
}

// measureView returns the median time, and how far the first call raised a fresh server's peak memory.
func (b *bench) measureView(work viewWork, megabytes int) (took, memory float64, err error) {
	server, err := child.Start(b.binary, "--allow-private-network")
	if err != nil {
		return 0, 0, err
	}
	defer server.Stop()
	idle, err := server.Memory()
	if err != nil {
		return 0, 0, err
	}
	params, wanted, err := work(server, megabytes)
	if err != nil {
		return 0, 0, err
	}
	call := func() (float64, error) { return timeCalls(server, params, 1, wanted) }
	if _, err := call(); err != nil {
		return 0, 0, err
	}
	after, err := server.Memory()
	if err != nil {
		return 0, 0, err
	}
	took, err = median(9, call)
	return took, after.Peak - idle.Peak, err
}

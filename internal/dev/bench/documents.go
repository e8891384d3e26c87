package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/dev/child"
	"github.com/fetchmcp/fetchmcp/internal/dev/sample"
)

// comparePDF times a search of a whole file, fetching included, against extracting its text.
func (b *bench) comparePDF() error {
	search := reading(b.origin.serveFile(b.pdf), `"timeout":600,"find":"`+lastWords+`"`)
	search.wanted = "No matches in "
	return b.compareJob(row{"A whole PDF searched, against pdftotext", "ms", 1.5}, 3, search, func() (float64, error) {
		return timeCommand("", "pdftotext", b.pdf, os.DevNull)
	})
}

// compareTables has two running servers fetch a PDF, and reply with all of its Markdown.
func (b *bench) compareTables() error {
	liteparse, err := child.Start("node", filepath.Join(b.peers, "..", "liteparse.mjs"))
	if err != nil {
		return err
	}
	defer liteparse.Stop()
	whole := reading(b.origin.serveFile(b.tables), `"timeout":600,"section":"page=1-","max_bytes":4194304`)
	whole.wanted = "|\n|" // two rows of a table
	return b.compareJob(row{"A PDF with tables, against LiteParse", "ms", 1}, 7, whole, func() (float64, error) { return whole.time(liteparse) })
}

// compareExtraction times a whole call against the peer's extraction alone.
func (b *bench) compareExtraction() error {
	page := reading(b.origin.serveFile(b.page), `"view":"auto"`)
	page.wanted = "Next: read_response"
	return b.compareJob(row{"A documentation page, against go-trafilatura", "ms", 0.3}, 15, page, func() (float64, error) {
		output, err := exec.Command(b.extractor, b.page).Output()
		if err != nil {
			return 0, err
		}
		return strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	})
}

func (b *bench) compareSearch() error {
	const lines = 2_300_000
	url := b.origin.serve("/log", "text/plain", []byte(sample.Log(lines, lastWords)))
	search := reading(url, `"timeout":600,"find":"`+strings.ToUpper(lastWords)+`"`)
	return b.compareJob(row{"A search of a 200 MB log, against curl and grep", "ms", 2}, 21, search, func() (float64, error) {
		return timeCommand(lastWords, "sh", "-c", `curl -s "$0" | LC_ALL=C grep -i "$1"`, url, strings.ToUpper(lastWords))
	})
}

// compareJob times a job, on a server of its own, against timePeer.
func (b *bench) compareJob(r row, turns int, j job, timePeer func() (float64, error)) error {
	server, err := b.start()
	if err != nil {
		return err
	}
	defer server.Stop()
	return b.compare(r, turns, func(side int) (float64, error) {
		if side == peer {
			return timePeer()
		}
		return j.time(server)
	})
}

// timeCommand runs a command, and checks that it prints the wanted text.
func timeCommand(wanted string, command ...string) (float64, error) {
	began := time.Now()
	output, err := exec.Command(command[0], command[1:]...).Output()
	took := milliseconds(time.Since(began))
	if err == nil && !strings.Contains(string(output), wanted) {
		err = fmt.Errorf("%s did not print %q: %.300s", command, wanted, output)
	}
	return took, err
}

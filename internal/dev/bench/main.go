// Bench measures fetchmcp beside the fastest comparable servers. It drives real
// processes over stdio against a loopback origin, and runs only on Linux.
//
// A call is timed from its first byte sent to the last byte of its reply. Each
// reply is then checked, outside the timing.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"slices"
	"text/tabwriter"
	"time"
)

// A bench holds what every measurement needs.
type bench struct {
	binary, peers, documents string
	origin                   string
	table                    *tabwriter.Writer
	missed                   int
}

func main() {
	b := &bench{table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	flag.StringVar(&b.binary, "binary", "", "the fetchmcp binary")
	flag.StringVar(&b.peers, "peers", "", "the node_modules folder that holds the peers")
	flag.StringVar(&b.documents, "documents", "", "the folder that holds the OpenAPI documents")
	flag.Parse()
	if err := b.run(); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run() error {
	origin := httptest.NewServer(newOrigin())
	defer origin.Close()
	b.origin = origin.URL

	b.printf("Work\tOurs\tPeer\tRatio\tAt most\t\n")
	if err := errors.Join(b.compareCalls(), b.compareDocuments(), b.table.Flush()); err != nil {
		return err
	}
	b.printf("\nView\tUsual size\tTen times\tGrowth\t\n")
	if err := errors.Join(b.measureViews(), b.table.Flush()); err != nil {
		return err
	}
	if b.missed > 0 {
		return fmt.Errorf("%d target(s) missed", b.missed)
	}
	return nil
}

// printf writes to the table, whose Flush reports any error.
func (b *bench) printf(format string, args ...any) { _, _ = fmt.Fprintf(b.table, format, args...) }

func (b *bench) compare(work, unit string, ours, peer, target float64) {
	verdict := ""
	if ours/peer > target {
		verdict = "MISSED"
		b.missed++
	}
	b.printf("%s\t%.2f %s\t%.2f %s\t%.3f\t%.2f\t%s\n", work, ours, unit, peer, unit, ours/peer, target, verdict)
}

func milliseconds(since time.Time) float64 {
	return float64(time.Since(since)) / float64(time.Millisecond)
}

// median runs measure n times.
func median(n int, measure func() (float64, error)) (float64, error) {
	samples := make([]float64, n)
	for i := range samples {
		var err error
		if samples[i], err = measure(); err != nil {
			return 0, err
		}
	}
	slices.Sort(samples)
	return samples[n/2], nil
}

// Bench measures fetchmcp beside the fastest comparable programs. It drives real
// processes against a loopback origin, and runs only on Linux.
//
// A call is timed from its first byte sent to the last byte of its reply. Each
// reply is then checked, outside the timing.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/fetchmcp/fetchmcp/internal/dev/child"
)

// A bench holds what every measurement needs.
type bench struct {
	binary, peers, extractor, documents, page, pdf, tables, only string
	origin                                                       *origin
	scratch                                                      string
	table                                                        *tabwriter.Writer
	missed                                                       int
}

func main() {
	b := &bench{table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	flag.StringVar(&b.binary, "binary", "", "the fetchmcp binary")
	flag.StringVar(&b.peers, "peers", "", "the node_modules folder that holds the peers")
	flag.StringVar(&b.documents, "documents", "", "the folder that holds the OpenAPI documents")
	flag.StringVar(&b.extractor, "extractor", "", "the program that times go-trafilatura")
	flag.StringVar(&b.page, "page", "", "a documentation page")
	flag.StringVar(&b.pdf, "pdf", "", "a PDF to search")
	flag.StringVar(&b.tables, "tables", "", "a PDF with tables")
	flag.StringVar(&b.only, "only", "", "the one part to run, such as calls")
	flag.Parse()
	if err := b.run(); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run() (err error) {
	b.origin = newOrigin()
	defer b.origin.Close()
	if b.scratch, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if err := b.install(); err != nil {
		return err
	}

	if err := errors.Join(b.report("Work\tOurs\tPeer\tRatio\tRange\tAt most", []part{
		{"calls", b.compareCalls}, {"listing", b.compareDocuments}, {"http", b.compareTransports},
		{"pdf", b.comparePDF}, {"tables", b.compareTables}, {"page", b.compareExtraction},
		{"batch", b.compareBatch}, {"log", b.compareSearch}, {"handshakes", b.countHandshakes},
	}), b.report("\nWork\tUsual size\tTen times\tGrowth", []part{
		{"formats", b.measureFormats}, {"window", b.measureWindow}, {"walk", b.measureWalk}, {"items", b.measureItems},
		{"looks", b.measureLooks}, {"catalogue", b.measureCatalogue}, {"schema", b.measureSchema},
	})); err != nil {
		return err
	}
	if b.missed > 0 {
		return fmt.Errorf("%d target(s) missed", b.missed)
	}
	return nil
}

// install copies the binary, as a user would. Linux maps more of a file that the
// linker has just written, which would count against us and not against Node.
func (b *bench) install() error {
	built, err := os.Open(b.binary)
	if err != nil {
		return err
	}
	defer built.Close()
	b.binary = filepath.Join(b.scratch, "fetchmcp")
	installed, err := os.OpenFile(b.binary, os.O_WRONLY|os.O_CREATE, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(installed, built)
	return errors.Join(err, installed.Close())
}

// A part measures some rows of a table.
type part struct {
	name    string
	measure func() error
}

func (b *bench) report(heading string, parts []part) error {
	b.printf("%s\t\n", heading)
	var errs []error
	for _, p := range parts {
		if b.only == "" || b.only == p.name {
			errs = append(errs, p.measure())
		}
	}
	return errors.Join(append(errs, b.table.Flush())...)
}

// printf writes to the table, whose Flush reports any error.
func (b *bench) printf(format string, args ...any) { _, _ = fmt.Fprintf(b.table, format, args...) }

func (b *bench) verdict(met bool) string {
	if met {
		return ""
	}
	b.missed++
	return "MISSED"
}

// start runs our binary, with the origin open to it.
func (b *bench) start(flags ...string) (*child.Server, error) {
	return child.Start(append([]string{b.binary, "--allow-private-network"}, flags...)...)
}

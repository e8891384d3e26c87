package pdf

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdftest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestPagesThatAreSharedOutComeBackInOrder(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(maxReaders))
	var texts []string
	var want strings.Builder
	for number := 1; number <= maxReaders*pagesPerReader+1; number++ {
		texts = append(texts, fmt.Sprint("Leaf ", number))
		fmt.Fprintf(&want, "# Page %d\nLeaf %[1]d\n\n", number)
	}
	got, _ := read(t, Format.Document, pdftest.New(texts...), "")
	testkit.Equal(t, strings.TrimSpace(got), strings.TrimSpace(want.String()))
}

// A meteredFile counts the bytes that are read from it, and fails once it is told to.
type meteredFile struct {
	*bytes.Reader
	read   atomic.Int64
	broken atomic.Bool
}

func (m *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	if m.broken.Load() {
		return 0, errors.New("the disk is gone")
	}
	m.read.Add(int64(len(p)))
	return m.Reader.ReadAt(p, offset)
}

func TestTurningAPageReadsOnlyThatPage(t *testing.T) {
	const pages, padding = 60, 40_000
	page := pdftest.Page{Text: "Leaf", Content: "%" + strings.Repeat("x", padding)}
	data := pdftest.File{Pages: slices.Repeat([]pdftest.Page{page}, pages)}.Bytes()
	file := &meteredFile{Reader: bytes.NewReader(data)}
	turnTo := func(section string) (bytesRead int64, err error) {
		_, err = Format.Section(format.Source{File: io.NewSectionReader(file, 0, file.Size()), ID: 1}, format.Options{Section: section})
		return file.read.Swap(0), err
	}
	for _, turn := range []struct {
		section string
		most    int64
	}{{"page=7", maxPadding + (samplePages+4)*padding}, {"page=8", 2 * padding}} {
		got, err := turnTo(turn.section)
		testkit.Must(t, err)
		if got > turn.most {
			t.Errorf("%s read %d bytes of %d, want at most %d", turn.section, got, len(data), turn.most)
		}
	}
	file.broken.Store(true)
	_, err := turnTo("page=9")
	testkit.Fails(t, err, "the disk is gone")
	testkit.Equal(t, fault.Of(err), fault.System)
}

package pdf

import (
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	// maxText bounds the text of the pages that are read at once.
	maxText = 64 << 20
	// maxReaders bounds the instances of PDFium at work on one file, since each adds to its memory.
	maxReaders = 4
	// pagesPerReader is how many pages repay the start of another instance.
	pagesPerReader = 25
)

// readPages returns a range of pages. PDFium uses one thread, so a long range is
// shared with more instances of it.
func (f *file) readPages(first, last int) ([]page, error) {
	r := &reading{first: first, pages: make([]page, last-first+1)}
	f.pagesRead += len(r.pages)
	var readers errgroup.Group
	for range min(runtime.GOMAXPROCS(0), maxReaders, len(r.pages)/pagesPerReader) - 1 {
		readers.Go(func() error {
			twin, err := openFile(f.src)
			if err != nil {
				return err
			}
			defer twin.close()
			return r.readWith(twin)
		})
	}
	readers.Go(func() error { return r.readWith(f) })
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	return r.pages, nil
}

// A reading hands out the pages of a range in turn. It is safe for concurrent use.
type reading struct {
	first       int
	pages       []page
	taken, size atomic.Int64
}

// readWith reads pages until none is left. A failure ends the others' reading too.
func (r *reading) readWith(f *file) error {
	count := int64(len(r.pages))
	defer r.taken.Store(count)
	for at := r.taken.Add(1) - 1; at < count; at = r.taken.Add(1) - 1 {
		p, err := f.readPage(r.first + int(at))
		if err != nil {
			return err
		}
		for _, l := range p.lines {
			r.size.Add(int64(len(l.text)))
		}
		if r.pages[at] = p; r.size.Load() > maxText {
			return sectionError(fmt.Sprintf(`its text passes the limit of %d MiB on page %d; ask for fewer pages, as in section "page=%d"`, maxText>>20, p.number, r.first))
		}
	}
	return nil
}

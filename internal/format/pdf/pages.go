package pdf

import (
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"
)

const (
	// maxReaders bounds the instances of PDFium at work on one file, since each adds to its memory.
	maxReaders = 4
	// pagesPerReader is how many pages repay the start of another instance, and
	// minShared how many repay that of the second, if they are the whole file.
	pagesPerReader, minShared = 25, 3
	// samplePages is how many pages, spread over a file, tell how its body is set.
	samplePages = 7
)

// readPages returns a range of pages. PDFium uses one thread, so a long range is
// shared with more instances of it.
func (f *file) readPages(first, last int) ([]page, error) {
	q := &queue{first: first, pages: make([]page, last-first+1)}
	var readers errgroup.Group
	for range f.readersFor(len(q.pages)) - 1 {
		src := f.src
		readers.Go(func() error {
			twin, err := newReader(src, false)
			if err != nil {
				return err
			}
			defer twin.close()
			return q.readWith(twin)
		})
	}
	readers.Go(func() error { return q.readWith(f.reader) })
	if err := readers.Wait(); err != nil || f.hasBookmarks {
		return q.pages, err
	}
	return q.pages, f.markHeadings(q.pages)
}

func (f *file) readersFor(pages int) int {
	worthwhile := pages / pagesPerReader
	if pages == f.pageCount && pages >= minShared {
		worthwhile = max(worthwhile, 2)
	}
	return min(worthwhile, runtime.GOMAXPROCS(0), maxReaders)
}

// markHeadings judges by the same sample whatever pages are read, so a page has the same headings alone as in the whole.
func (f *file) markHeadings(pages []page) error {
	if f.norm == nil {
		var sample [][]layout.Block
		count := min(samplePages, f.pageCount)
		for i := range count {
			number := 1 + (2*i+1)*f.pageCount/(2*count)
			if at := number - pages[0].number; 0 <= at && at < len(pages) {
				sample = append(sample, pages[at].blocks)
				continue
			}
			p, err := f.readPage(number)
			if err != nil {
				return err
			}
			sample = append(sample, p.blocks)
		}
		f.norm = new(layout.NormOf(sample))
	}
	var nesting layout.Nesting
	for i := range pages {
		pages[i].blocks = nesting.MarkHeadings(pages[i].blocks, *f.norm)
	}
	return nil
}

// A queue hands out the pages of a range in turn. It is safe for concurrent use.
type queue struct {
	first       int
	pages       []page
	taken, size atomic.Int64
}

// readWith reads pages until none is left. A failure ends the others' reading too.
func (q *queue) readWith(r *reader) error {
	count := int64(len(q.pages))
	defer q.taken.Store(count)
	for at := q.taken.Add(1) - 1; at < count; at = q.taken.Add(1) - 1 {
		p, err := r.readPage(q.first + int(at))
		if err != nil {
			return err
		}
		q.pages[at] = p
		if q.size.Add(int64(p.glyphCount)) > markdown.MaxOutput {
			return tooMuchText(q.first)
		}
	}
	return nil
}

func tooMuchText(firstPage int) error {
	return fault.Limit.Errorf(`%w; ask for fewer pages, as in section "page=%d"`, markdown.ErrTooLarge(), firstPage)
}

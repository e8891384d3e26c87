package pdf

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
)

func (f *file) document(options format.Options) (*document.Document, error) {
	pages, err := f.readPages(1, f.pageCount)
	if err != nil {
		return nil, err
	}
	return f.compose(pages, options, f.describePages())
}

// section converts only the pages that a name picks.
func (f *file) section(options format.Options) (*document.Document, error) {
	s, err := f.resolve(options.Section)
	if err != nil {
		return nil, err
	}
	pages, err := f.readPages(s.from.page, s.lastPage)
	if err != nil {
		return nil, err
	}
	pages = s.cut(pages)
	return f.compose(pages, options, f.describeExtent(s.from.page, pages[len(pages)-1].number, s.heading))
}

// describeExtent says which pages are shown, and what the file calls them if it counts otherwise.
func (f *file) describeExtent(first, last int, heading *document.Section) string {
	subject := "This is"
	if heading != nil {
		subject = fmt.Sprintf("%q is on", content.Abridge(heading.Title, maxTitle))
	}
	extent := fmt.Sprintf("%s %s of %d", subject, pageRange(first, last), f.pageCount)
	switch from, to := f.label(first), f.label(last); {
	case from == strconv.Itoa(first) && to == strconv.Itoa(last):
		return extent + "."
	case first == last:
		return fmt.Sprintf("%s, which the document numbers %s.", extent, from)
	default:
		return fmt.Sprintf("%s, which the document numbers %s to %s.", extent, from, to)
	}
}

// label returns the number that is printed on a page, such as iv.
func (f *file) label(number int) string {
	label := oneLine(f.Text("FPDF_GetPageLabel", f.Document, number-1))
	return cmp.Or(content.Abridge(label, maxTitle), strconv.Itoa(number))
}

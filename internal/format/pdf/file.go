package pdf

import (
	"sync"

	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdfium"
)

// A file is an open PDF, with what has been learnt of it.
type file struct {
	*reader
	pageCount int
	// notes say what every view of the file may lack.
	notes        []string
	hasBookmarks bool
	// contents and norm are nil until they are needed.
	contents *contents
	norm     *layout.Norm
}

// warm keeps the last file open, since a reader of one page often wants the next.
var warm struct {
	sync.Mutex
	file *file
}

// withFile makes a method of file into a hook of a format.
func withFile[T any](read func(*file, format.Options) (*T, error)) func(format.Source, format.Options) (*T, error) {
	return func(src format.Source, options format.Options) (result *T, err error) {
		warm.Lock()
		defer warm.Unlock()
		if warm.file == nil || src.ID == 0 || src.ID != warm.file.src.ID {
			coolDown()
			if warm.file, err = openFile(src); err != nil {
				return nil, err
			}
		}
		options.Section = sectionName(options.Section)
		result, err = read(warm.file, options)
		if broken := warm.file.Err(); broken != nil {
			coolDown()
			if options.Section != "" {
				broken = fault.Part.Assume(broken)
			}
			return nil, broken
		}
		pdfium.KeepSpare()
		return result, err
	}
}

func coolDown() {
	if warm.file != nil {
		warm.file.close()
		warm.file = nil
	}
}

func openFile(src format.Source) (*file, error) {
	const xfaForm = 2
	if err := checkEnds(src); err != nil {
		return nil, err
	}
	r, err := newReader(src, false)
	if err != nil {
		return nil, err
	}
	f := &file{
		reader:       r,
		pageCount:    r.Call("FPDF_GetPageCount", r.Document),
		hasBookmarks: r.Call("FPDFBookmark_GetFirstChild", r.Document, 0) != 0,
	}
	if r.Call("FPDF_DocumentHasValidCrossReferenceTable", r.Document) == 0 {
		f.notes = append(f.notes, "The file's index is damaged and was rebuilt, so parts may be missing.")
	}
	if r.Call("FPDFDoc_GetAttachmentCount", r.Document) > 0 {
		f.notes = append(f.notes, "Files that are attached to the PDF are not shown.")
	}
	if r.Call("FPDF_GetFormType", r.Document) == xfaForm {
		f.notes = append(f.notes, "The file is an XFA form, which is not supported: its pages may only stand in for the form.")
	}
	return f, nil
}

// A reader reads the pages of a file with one instance of PDFium.
type reader struct {
	*pdfium.Instance
	src format.Source
	// withImages is set once a page has been drawn. Text needs none.
	withImages bool
	// form is the FPDF_FORMHANDLE.
	form int
	// keys are C strings.
	keys struct{ contents, name, state int }
	// bytesToOpen is what PDFium had read before any page.
	bytesToOpen int
}

func newReader(src format.Source, withImages bool) (*reader, error) {
	instance, err := pdfium.Open(src, src.Size(), withImages)
	if err != nil {
		return nil, err
	}
	r := &reader{Instance: instance, src: src, withImages: withImages}
	r.keys.contents, r.keys.name, r.keys.state = r.CString("Contents"), r.CString("Name"), r.CString("AS")
	r.openForm()
	r.bytesToOpen = r.BytesRead()
	return r, nil
}

// close closes the instance that r has by then, which Instance.Close would not if it were deferred.
func (r *reader) close() { r.Close() }

// loadPage returns a page, counted from 1, or zero if it is damaged. PDFium keeps
// every image that it has met, so an instance that has read much is replaced first.
func (r *reader) loadPage(number int, withImages bool) (handle int, _ error) {
	const maxKept = 24 << 20
	if r.BytesRead()-r.bytesToOpen > maxKept || withImages && !r.withImages {
		fresh, err := newReader(r.src, withImages)
		if err != nil {
			return 0, err
		}
		r.close()
		*r = *fresh
	}
	return r.Call("FPDF_LoadPage", r.Document, number-1), r.Err()
}

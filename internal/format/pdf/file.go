package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
)

// A file is an open PDF, in an instance of PDFium that has seen no other.
type file struct {
	pdfium pdfium.Pdfium
	doc    references.FPDF_DOCUMENT
	src    format.Source

	pageCount, pagesRead int
	// form is empty unless the file has fields.
	form references.FPDF_FORMHANDLE
	// notes say what every view of the file may lack.
	notes     []string
	bookmarks func() (*bookmarks, error)
}

// maxWarmPages keeps a warm file small: PDFium holds on to what it has parsed.
const maxWarmPages = 300

// warm keeps the engine, and the last file open, since a reader of one page often wants the next.
var warm struct {
	sync.Mutex
	file *file
}

// withFile makes a method of file, which takes a section's name, into a hook of a format.
func withFile[T any](read func(*file, string) (*T, error)) func(format.Source, format.Options) (*T, error) {
	return func(src format.Source, options format.Options) (*T, error) {
		warm.Lock()
		defer warm.Unlock()
		if err := warmUp(src); err != nil {
			return nil, err
		}
		result, err := read(warm.file, sectionName(options.Section))
		if _, missing := errors.AsType[sectionError](err); err != nil && !missing {
			coolDown() // PDFium may have stopped anywhere
			return nil, explain(err)
		}
		if warm.file.pagesRead > maxWarmPages {
			coolDown()
		}
		if err != nil {
			return nil, fault.Argument.Errorf("%w", err)
		}
		return result, nil
	}
}

// warmUp makes data the warm file.
func warmUp(src format.Source) (err error) {
	if warm.file != nil && src.ID != 0 && warm.file.src.ID == src.ID {
		return nil
	}
	coolDown()
	if err := checkEnds(src); err != nil {
		return err
	}
	warm.file, err = openFile(src)
	return err
}

var engine = sync.OnceValues(startEngine)

func prepare() error {
	_, err := engine()
	return err
}

// coolDown discards the warm file with its instance, whose memory never shrinks.
func coolDown() {
	if warm.file != nil {
		warm.file.close()
		warm.file = nil
	}
}

// openFile opens data in a new instance of the warm engine. The caller must close it.
func openFile(src format.Source) (*file, error) {
	pool, err := engine()
	if err != nil {
		return nil, err
	}
	instance, err := pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return nil, fmt.Errorf("the PDF reader cannot start: %w", err)
	}
	f := &file{pdfium: instance, src: src}
	if err := f.open(); err != nil {
		f.close()
		return nil, explain(err)
	}
	return f, nil
}

func (f *file) close() {
	f.closeForm()
	_ = f.pdfium.Close() // the instance is gone whatever this says
}

func (f *file) open() error {
	opened, err := f.pdfium.OpenDocument(&requests.OpenDocument{FileReader: io.NewSectionReader(f.src, 0, f.src.Size()), FileReaderSize: f.src.Size()})
	if err != nil {
		return err
	}
	f.doc, f.bookmarks = opened.Document, sync.OnceValues(f.readBookmarks)
	count, err := f.pdfium.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: f.doc})
	if err != nil {
		return err
	}
	if f.pageCount = count.PageCount; f.pageCount < 1 {
		return pdfiumerrors.ErrFormat
	}
	table, err := f.pdfium.FPDF_DocumentHasValidCrossReferenceTable(&requests.FPDF_DocumentHasValidCrossReferenceTable{Document: f.doc})
	if err != nil {
		return err
	}
	if !table.DocumentHasValidCrossReferenceTable {
		f.notes = append(f.notes, "The file's index is damaged and was rebuilt, so parts may be missing.")
	}
	attached, err := f.pdfium.FPDFDoc_GetAttachmentCount(&requests.FPDFDoc_GetAttachmentCount{Document: f.doc})
	if err != nil {
		return err
	}
	if attached.AttachmentCount > 0 {
		f.notes = append(f.notes, "Files that are attached to the PDF are not shown.")
	}
	return f.openForm()
}

// pageRef names a page, counted from 1, which go-pdfium keeps loaded until another is named.
func (f *file) pageRef(number int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: f.doc, Index: number - 1}}
}

// explain words an error of PDFium as a cause.
func explain(err error) error {
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword):
		return errors.New("it is protected by a password")
	case errors.Is(err, pdfiumerrors.ErrSecurity):
		return errors.New("it is encrypted for a certificate or a rights-management system")
	case errors.Is(err, pdfiumerrors.ErrPage):
		return errors.New("the page is damaged")
	case errors.Is(err, pdfiumerrors.ErrFormat), errors.Is(err, pdfiumerrors.ErrFile):
		return errors.New("it is damaged: its pages cannot be found")
	}
	cause, _, _ := strings.Cut(err.Error(), "\n") // a stack trace follows
	return fmt.Errorf("it is damaged, or needs more than %d MiB to read (%s)", maxMemory>>20, cause)
}

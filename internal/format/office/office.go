// Package office recognises Office files and books. A package below this one converts each.
package office

import (
	"path"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/office/docx"
	"github.com/fetchmcp/fetchmcp/internal/format/office/epub"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
	"github.com/fetchmcp/fetchmcp/internal/format/office/pptx"
	"github.com/fetchmcp/fetchmcp/internal/format/office/xlsx"
)

// The formats are zip files, so they must be tried before archives are.
var (
	// DOCX reads Word documents and templates.
	DOCX = &format.Format{Name: "DOCX", Is: documents.has, Document: docx.Document}
	// PPTX reads PowerPoint presentations, shows and templates.
	PPTX = &format.Format{Name: "PPTX", Is: presentations.has, Document: pptx.Document}
	// XLSX reads Excel workbooks and templates.
	XLSX = &format.Format{Name: "XLSX", Is: workbooks.has, Document: xlsx.Document, JSON: xlsx.JSON}
	// EPUB reads books.
	EPUB = &format.Format{Name: "EPUB", Is: books.has, Document: epub.Document}
)

// A family is the variants of one format.
type family struct {
	// root is the element of its main part, and folder is where that part usually is.
	folder, root string
	// types are parts of its media types.
	types, extensions []string
}

var (
	documents     = &family{"word", "document", []string{"wordprocessingml", "ms-word."}, []string{".docx", ".docm", ".dotx", ".dotm"}}
	presentations = &family{"ppt", "presentation", []string{"presentationml", "ms-powerpoint."}, []string{".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm"}}
	workbooks     = &family{"xl", "workbook", []string{"spreadsheetml", "ms-excel."}, []string{".xlsx", ".xlsm", ".xltx", ".xltm", ".xlam"}}
	books         = &family{types: []string{"epub+zip"}, extensions: []string{".epub"}}
)

// has goes by a zip file's parts, and by its type and name only if it is too damaged to tell.
func (f *family) has(src format.Source) bool {
	if !isZip(src) {
		return false
	}
	archive := parts.Open(src)
	if found := familyOf(archive); found != nil || archive.Err() == nil {
		return found == f
	}
	return f.declares(src)
}

func isZip(src format.Source) bool { return startsWith(src, "PK\x03\x04") }

func startsWith(src format.Source, magic string) bool { return string(src.Head(len(magic))) == magic }

func (f *family) declares(src format.Source) bool {
	return slices.Contains(f.extensions, src.Ext()) ||
		slices.ContainsFunc(f.types, func(part string) bool { return strings.Contains(string(src.Type), part) })
}

func familyOf(archive *parts.Archive) *family {
	if epub.Is(archive) {
		return books
	}
	main := archive.Main()
	if main == "" || isBinaryWorkbook(main) {
		return nil
	}
	root := archive.RootName(main)
	for _, f := range []*family{documents, presentations, workbooks} {
		if root == f.root || root == "" && path.Dir(main) == f.folder {
			return f
		}
	}
	return nil
}

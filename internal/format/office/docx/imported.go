package docx

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/textproto"
	"path"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/html"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
	"github.com/fetchmcp/fetchmcp/internal/text"
)

// maxMultipart is how deep the page of a web archive may lie.
const maxMultipart = 3

var (
	mimeStart = lazy.Regexp(`^[\w-]+:(?s:.*?)(?i:content-type):|^(?i:content-type):`)
	// pageTitle is no part of what Word imports.
	pageTitle = lazy.Regexp(`(?is)<title[\s>].*?</title>`)
)

// imported writes a file that the document holds for Word to import in this place.
func (s *story) imported(name string) {
	var d *document.Document
	err := s.part.Try(func() {
		var err error
		if d, err = s.readImported(name); err != nil {
			s.part.Fail(err)
		}
	})
	if err != nil {
		s.w.Note(fmt.Sprintf("Content that Word would import is marked [Imported], and is not read: %v.", err))
		s.w.Paragraph(markdown.Label("Imported", name))
	}
	if err != nil || d.Text == "" {
		return
	}
	for _, note := range d.Notes {
		s.w.Note("In imported content: " + note)
	}
	writeDocument(s.w, d)
}

func (s *story) readImported(name string) (*document.Document, error) {
	data, contentType := s.part.Bytes(name), "text/html"
	switch bare := bytes.TrimLeft(data, "\uFEFF \r\n"); {
	case bytes.HasPrefix(bare, []byte("PK\x03\x04")), bytes.HasPrefix(bare, []byte(`{\rtf`)):
		return nil, errors.New("it is RTF or another document")
	case strings.EqualFold(path.Ext(name), ".txt"):
		contentType = "text/plain"
	case mimeStart.Get().Match(bare):
		r := textproto.NewReader(bufio.NewReader(bytes.NewReader(bare)))
		header, err := r.ReadMIMEHeader()
		if err == nil {
			data, contentType, err = archivedPage(header, r.R, 0)
		}
		if err != nil {
			return nil, errors.New("its web archive is damaged or has no page")
		}
	}
	decoded, mediaType, _ := text.Read(data, contentType, false)
	d := &document.Document{Text: markdown.Clean(decoded.String)}
	if mediaType.IsHTML() {
		page := format.Source{Data: pageTitle.Get().ReplaceAll([]byte(decoded.String), nil), Type: mediaType}
		var err error
		if d, err = html.Format.Document(page, format.Options{Whole: true, Plain: s.plain}); err != nil {
			return nil, err
		}
	}
	if note := decoded.Note(); note != "" {
		d.Notes = append(d.Notes, note)
	}
	return d, nil
}

// archivedPage returns the first web page in an MHTML file or in a part of one, and io.EOF if there is none.
func archivedPage(header textproto.MIMEHeader, body io.Reader, depth int) (page []byte, contentType string, err error) {
	contentType = header.Get("Content-Type")
	if content.TypeOf(contentType).IsHTML() {
		page, err = transferred(header.Get("Content-Transfer-Encoding"), body)
		return page, contentType, err
	}
	_, parameters, _ := mime.ParseMediaType(contentType) // one that cannot be read has no boundary
	if parameters["boundary"] == "" || depth == maxMultipart {
		return nil, "", io.EOF
	}
	for all := multipart.NewReader(body, parameters["boundary"]); ; {
		part, err := all.NextRawPart()
		if err != nil {
			return nil, "", err
		}
		if page, contentType, err = archivedPage(part.Header, part, depth+1); !errors.Is(err, io.EOF) {
			return page, contentType, err
		}
	}
}

// transferred undoes a transfer encoding.
func transferred(encoding string, body io.Reader) ([]byte, error) {
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	switch strings.ToLower(encoding) {
	case "base64":
		return base64.StdEncoding.AppendDecode(nil, bytes.TrimSpace(data))
	case "quoted-printable": // a line must fit the buffer, and some writers never break one
		return io.ReadAll(quotedprintable.NewReader(bufio.NewReaderSize(bytes.NewReader(data), len(data)+1)))
	}
	return data, nil
}

// writeDocument copies d, whose headings become sections of w.
func writeDocument(w *markdown.Writer, d *document.Document) {
	rest := 0
	for _, heading := range d.Headings {
		start := max(heading.Start, rest)
		w.Paragraph(strings.Trim(d.Text[rest:start], "\n"))
		w.Heading(heading.Level, heading.Title, "")
		_, after, _ := strings.Cut(strings.TrimLeft(d.Text[start:], "\n >"), "\n")
		rest = len(d.Text) - len(after)
	}
	w.Paragraph(strings.Trim(d.Text[rest:], "\n"))
}

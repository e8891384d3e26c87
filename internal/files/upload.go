package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/textproto"
	"os"
	"path/filepath"
)

// A Field is a form field. For a file, Value is its path.
type Field struct{ Name, Value string }

// An Upload is a multipart form whose files stay on disk until they are sent.
type Upload struct {
	ContentType string
	Size        int64

	pieces []*io.SectionReader
	files  []*os.File
}

// Upload returns a form of fields and then files. The caller must close it.
func (f *Folder) Upload(fields, files []Field) (*Upload, error) {
	u := &Upload{}
	if err := u.build(f, fields, files); err != nil {
		u.Close()
		return nil, err
	}
	return u, nil
}

func (u *Upload) build(f *Folder, fields, files []Field) error {
	var framing bytes.Buffer
	form := multipart.NewWriter(&framing)
	flush := func() {
		u.add(bytes.NewReader(bytes.Clone(framing.Bytes())), int64(framing.Len()))
		framing.Reset()
	}
	for _, field := range fields {
		if err := form.WriteField(field.Name, field.Value); err != nil {
			return err
		}
	}
	var total int64
	for _, field := range files {
		file, size, err := f.openRegular(field.Value)
		if err != nil {
			return err
		}
		u.files = append(u.files, file)
		if total += size; total > f.limit {
			return fmt.Errorf("with %q, %w", field.Value, f.tooLarge())
		}
		if _, err := form.CreatePart(textproto.MIMEHeader{
			"Content-Disposition": {multipart.FileContentDisposition(field.Name, filepath.Base(field.Value))},
			"Content-Type":        {cmp.Or(mime.TypeByExtension(filepath.Ext(field.Value)), "application/octet-stream")},
		}); err != nil {
			return err
		}
		flush()
		u.add(file, size)
	}
	err := form.Close()
	flush()
	u.ContentType = form.FormDataContentType()
	return err
}

func (u *Upload) add(piece io.ReaderAt, size int64) {
	u.pieces, u.Size = append(u.pieces, io.NewSectionReader(piece, 0, size)), u.Size+size
}

// openRegular looks before it opens, because opening a named pipe blocks.
func (f *Folder) openRegular(path string) (_ *os.File, size int64, _ error) {
	name, err := f.relative(path)
	if err != nil {
		return nil, 0, err
	}
	info, err := f.root.Stat(name)
	if err != nil {
		return nil, 0, refusal(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, 0, refusal(path, errors.New("it is not a regular file"))
	}
	file, err := f.root.Open(name)
	if err != nil {
		return nil, 0, refusal(path, err)
	}
	return file, info.Size(), nil
}

// Open returns a reader of the whole form. It may be called again.
func (u *Upload) Open() io.Reader {
	readers := make([]io.Reader, len(u.pieces))
	for i, piece := range u.pieces {
		readers[i] = io.NewSectionReader(piece, 0, piece.Size())
	}
	return io.MultiReader(readers...)
}

// Close closes the form's files.
func (u *Upload) Close() {
	for _, file := range u.files {
		_ = file.Close() // it was only read
	}
}

package body

import (
	"bytes"
	"context"
	"io"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// A Request says what to show of a body.
type Request struct {
	view.Query
	// Variables are those of the query's filter.
	Variables jq.Variables
	// MayShape shows JSON that does not fit the window, and has no filter, as its shape.
	MayShape bool
}

// A selection is all of a request that decides its whole result.
type selection struct {
	view.Selection
	variables jq.Variables
}

func (r Request) selection() selection { return selection{r.Selection, r.Variables} }

// Check reports a selection that no body could satisfy.
func Check(s view.Selection) error { return s.Check() }

// Values returns what jq sees of the body, as one or more JSON values.
func (b *Body) Values(ctx context.Context) (string, error) {
	f, err := b.format(ctx)
	if err != nil {
		return "", err
	}
	data, err := b.values(ctx, f, "")
	if err != nil {
		return "", err
	}
	return data.Text, nil
}

// HoldsSecret reports whether a secret is masked in the body.
func (b *Body) HoldsSecret() bool {
	return strings.Contains(b.text, redact.Mask) || bytes.Contains(b.data, []byte(redact.Mask))
}

// Original returns the body as it came.
func (b *Body) Original() (_ *io.SectionReader, contentType string) {
	src := b.source()
	return io.NewSectionReader(src, 0, src.Size()), string(b.mediaType)
}

// A File is the whole result of a selection, to be saved.
type File struct {
	Content io.Reader
	Size    int64
	// Masked counts the masks in it.
	Masked int
	Notes  []string
}

// Extract returns the whole of what req selects.
func (b *Body) Extract(ctx context.Context, req Request) (File, error) {
	data, notes, err := b.Export(ctx, req.Selection)
	return File{bytes.NewReader(data), int64(len(data)), bytes.Count(data, []byte(redact.Mask)), notes}, err
}

func unpacks(f *format.Format) bool { return f.Unpack != nil || f.Member != nil }

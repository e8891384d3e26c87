package body

import (
	"errors"
	"io"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/redact"
)

// errCut ends a text that was cut, for a reader that must hold back what could be the start of a secret.
var errCut = errors.New("the text was cut")

type cutEnd struct{}

func (cutEnd) Read([]byte) (int, error) { return 0, errCut }

// withoutCutSecret drops the end of a partial text, if that could be the start of a secret.
func withoutCutSecret(partial string, r *redact.Redactor) string {
	if r == nil {
		return partial
	}
	kept, _ := io.ReadAll(r.Reader(io.MultiReader(strings.NewReader(partial), cutEnd{}))) // it ends with errCut
	return string(kept)
}

// maskedFile returns content, byte for byte but for its secrets, as a file to save.
func maskedFile(content *io.SectionReader, r *redact.Redactor) (Extraction, error) {
	if r == nil {
		return Extraction{Content: content, Size: content.Size()}, nil
	}
	trial := r.FileReader(sectionOf(content))
	size, err := io.Copy(io.Discard, trial)
	return Extraction{Content: r.FileReader(content), Size: size, Masked: trial.Masked()}, fault.System.Assume(err)
}

func (b *Body) maskedNotes(notes []string) []string {
	masked := make([]string, len(notes))
	for i, note := range notes {
		masked[i] = b.redactor.Shown(note)
	}
	return masked
}

// countMasks counts the masks in a text that has been masked.
func (b *Body) countMasks(masked *io.SectionReader) (int, error) {
	if b.redactor == nil {
		return 0, nil
	}
	masks := redact.New(redact.Mask).Reader(sectionOf(masked))
	_, err := io.Copy(io.Discard, masks)
	return masks.Masked(), fault.System.Assume(err)
}

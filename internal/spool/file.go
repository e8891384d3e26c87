package spool

import (
	"io"
	"os"
)

// A File is the content of a [Buffer] that outgrew memory. It can be read while it is pinned.
type File struct {
	space *Space
	disk  *os.File

	// The space's lock guards these, but size does not change once the file is written.
	size         int64
	pins         int
	closed, gone bool
}

// Reader returns a reader of the whole file.
func (f *File) Reader() *io.SectionReader { return io.NewSectionReader(f.disk, 0, f.size) }

// Pin keeps the file until [File.Unpin]. It reports false if the file is gone.
func (f *File) Pin() bool {
	s := f.space
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.gone {
		return false
	}
	f.pins, s.idle = f.pins+1, without(s.idle, f)
	return true
}

// Unpin undoes one pin. A file with none may have to make room for others.
func (f *File) Unpin() {
	s := f.space
	s.mu.Lock()
	defer s.mu.Unlock()
	f.pins--
	switch {
	case f.pins > 0:
	case f.closed:
		s.remove(f)
	default:
		s.idle = append(s.idle, f)
		s.wake()
	}
}

// Close removes the file as soon as it has no pin.
func (f *File) Close() {
	s := f.space
	s.mu.Lock()
	defer s.mu.Unlock()
	f.closed = true
	if f.pins == 0 && !f.gone {
		s.remove(f)
	}
}

package spool

import (
	"context"
	"errors"
	"os"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fault"
)

// InMemory is the most that a [Buffer] holds without a file.
const InMemory = 4 << 20

// A Buffer gathers bytes in memory, and in a file once they are too many. Its
// user must call Finish or Discard. It is not safe for concurrent use.
type Buffer struct {
	space *Space
	ctx   context.Context
	data  []byte
	file  *File
}

// NewBuffer returns an empty buffer, whose writes wait for room until ctx ends.
func (s *Space) NewBuffer(ctx context.Context) *Buffer { return &Buffer{space: s, ctx: ctx} }

func (b *Buffer) Write(p []byte) (int, error) {
	if b.file == nil && len(b.data)+len(p) <= InMemory {
		b.data = append(b.data, p...)
		return len(p), nil
	}
	if b.file == nil {
		if err := b.spill(); err != nil {
			return 0, err
		}
	}
	if err := b.space.claim(b.ctx, b.file, int64(len(p))); err != nil {
		return 0, err
	}
	n, err := b.file.disk.Write(p)
	if err != nil {
		return n, diskError(err)
	}
	return n, nil
}

func (b *Buffer) spill() error {
	disk, err := create()
	if err != nil {
		return diskError(err)
	}
	b.file = &File{space: b.space, disk: disk, pins: 1}
	b.space.mu.Lock()
	b.space.writing = append(b.space.writing, b.file)
	b.space.mu.Unlock()
	_, err = b.Write(b.data)
	b.data = nil
	return err
}

// Finish returns the content: as data, or else as a file that has one pin and that the caller must close.
func (b *Buffer) Finish() (data []byte, file *File) {
	if b.file != nil {
		s := b.space
		s.mu.Lock()
		defer s.mu.Unlock()
		s.writing = without(s.writing, b.file)
		s.wake()
	}
	data, file = b.data, b.file
	b.data, b.file = nil, nil
	return data, file
}

// Discard drops the content, unless Finish has taken it.
func (b *Buffer) Discard() {
	if _, file := b.Finish(); file != nil {
		file.Close()
		file.Unpin()
	}
}

func diskError(err error) error {
	if failed, ok := errors.AsType[*os.PathError](err); ok {
		err = failed.Err // the file's name says nothing
	}
	return fault.System.Errorf("a body over %s needs a temporary file, and none can be written in %s (%w); "+
		"free some disk space, or start the server with %s set to a writable folder", content.Size(InMemory), os.TempDir(), err, folderVariable)
}

package worker

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"sync"
)

const (
	// blockSize is how much of a file crosses the pipe at a time, and cachedBlocks how much of it a worker keeps.
	blockSize    = 64 << 10
	cachedBlocks = 64
	// secretReach is how far to each side of a cut the server looks for a secret.
	secretReach = 8 << 10
)

// A link is a worker's line to its server. Files are served over it, so a worker opens none.
type link struct {
	sending sync.Mutex
	reports *gob.Encoder

	// asking is held from a question to its answer, and guards the rest.
	asking  sync.Mutex
	answers chan directive
	order   order
	blocks  [cachedBlocks]block
}

type block struct {
	file   uint64
	offset int64
	data   []byte
}

// server is set in a worker process.
var server *link

// send ends the process if it fails, since the server is then gone.
func (l *link) send(values ...any) {
	l.sending.Lock()
	defer l.sending.Unlock()
	for _, value := range values {
		if err := l.reports.Encode(value); err != nil {
			exit(err)
		}
	}
}

func (l *link) begin(o order) {
	l.asking.Lock()
	defer l.asking.Unlock()
	l.order = o
}

func (l *link) ask(question report) directive {
	l.send(question)
	return <-l.answers
}

// safeCut is [content.SafeCut] in a worker.
func (l *link) safeCut(text string, at int) int {
	l.asking.Lock()
	defer l.asking.Unlock()
	if !l.order.HasSecrets {
		return at
	}
	from := max(at-secretReach, 0)
	near := text[from:min(at+secretReach, len(text))]
	return from + l.ask(report{Cut: &cutQuestion{near, at - from}}).Cut
}

// File returns, to a running job, the file of its [Attachments] with its ID.
// It can be read during any job that has the same file.
func File() (_ *io.SectionReader, id uint64) {
	server.asking.Lock()
	defer server.asking.Unlock()
	id = server.order.FileID
	return io.NewSectionReader(servedFile(id), 0, server.order.FileSize), id
}

// A servedFile is the server's file of that ID.
type servedFile uint64

func (f servedFile) ReadAt(p []byte, offset int64) (n int, _ error) {
	server.asking.Lock()
	defer server.asking.Unlock()
	if uint64(f) != server.order.FileID {
		return 0, errors.New("the file is that of an earlier job")
	}
	for n < len(p) {
		at := offset + int64(n)
		n += copy(p[n:], server.block(at / blockSize)[at%blockSize:])
	}
	return n, nil
}

func (l *link) block(number int64) []byte {
	cached, offset := &l.blocks[number%cachedBlocks], number*blockSize
	if cached.file != l.order.FileID || cached.offset != offset {
		question := readQuestion{offset, min(blockSize, l.order.FileSize-offset)}
		*cached = block{l.order.FileID, offset, l.ask(report{Read: &question}).Data}
	}
	return cached.data
}

// Stream sends all of r, from a running job, to the stream of its [Attachments].
func Stream(r io.Reader) error {
	w := bufio.NewWriterSize(streamWriter{}, blockSize)
	if _, err := w.ReadFrom(r); err != nil {
		return err
	}
	return w.Flush()
}

type streamWriter struct{}

func (streamWriter) Write(p []byte) (int, error) {
	server.send(report{Write: p})
	return len(p), nil
}

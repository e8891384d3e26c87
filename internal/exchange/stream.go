package exchange

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
)

// A stream reads a body that may never end. Its events are server-sent events,
// or else its lines.
type stream struct {
	mediaType content.MediaType
	// Reading stops at limit, and at the first event's end after budget.
	maxEvents, limit, budget int

	data    []byte
	events  int
	hasData bool // the server-sent event being read has a data field
}

// read returns what arrives until a limit is reached or body fails.
func (s *stream) read(body io.Reader) download {
	for input := bufio.NewReader(body); ; {
		line, err := s.readLine(input)
		if err != nil {
			return s.end(err)
		}
		switch isBoundary := s.count(line); {
		case s.maxEvents > 0 && s.events == s.maxEvents:
			return s.stopped("max_events was reached")
		case isBoundary && len(s.data) >= s.budget && len(s.data) < s.limit:
			return s.stopped("the max_bytes budget was reached")
		}
	}
}

// replay is read for data that has arrived already, and was ended by err.
func (s *stream) replay(data []byte, err error) download {
	for line := range bytes.Lines(data) {
		if bytes.HasSuffix(line, []byte("\n")) {
			s.count(line)
		}
	}
	s.data = data
	return s.end(err)
}

// readLine adds a line to s.data, and returns it. In an event stream CR ends a
// line too, and waiting for an LF that may never come would hold the event back.
func (s *stream) readLine(input *bufio.Reader) ([]byte, error) {
	endsAtCR := s.mediaType.IsEventStream()
	for start := len(s.data); ; {
		b, err := input.ReadByte()
		if err != nil {
			return nil, err
		}
		endsLastLine := b == '\n' && len(s.data) == start && bytes.HasSuffix(s.data, []byte("\r"))
		s.data = append(s.data, b)
		switch arrived, _ := input.Peek(min(input.Buffered(), 1)); {
		case endsLastLine:
			start++
		case b == '\n', b == '\r' && endsAtCR && string(arrived) != "\n":
			return s.data[start:], nil
		}
	}
}

// count takes in one line, and reports whether the stream is now between events.
func (s *stream) count(line []byte) (isBoundary bool) {
	blank := len(bytes.TrimSpace(line)) == 0
	if s.mediaType.IsEventStream() {
		if blank && s.hasData {
			s.events++
		}
		s.hasData = !blank && (s.hasData || bytes.HasPrefix(line, []byte("data")))
		return blank
	}
	if !s.mediaType.IsText() && bytes.IndexByte(line, 0) >= 0 {
		s.maxEvents = 0 // binary data has no lines
	}
	if !blank {
		s.events++
	}
	return true
}

// end settles a stream that was ended by err.
func (s *stream) end(err error) download {
	var reason string
	switch cause := errclass.Of(err); {
	case len(s.data) >= s.limit:
		reason, err = "the limit of "+content.Size(int64(s.limit))+" was reached", nil
	case errors.Is(err, io.EOF):
		return inMemory(s.data)
	case cause.Type == errclass.Timeout:
		reason = "the deadline (timeout) passed"
	default:
		reason = cause.Error()
	}
	got := s.stopped(reason)
	got.cause = err
	return got
}

func (s *stream) stopped(reason string) download {
	return download{data: s.data, size: int64(len(s.data)), ending: fmt.Sprintf("The stream was stopped after %d event(s): %s", s.events, reason)}
}

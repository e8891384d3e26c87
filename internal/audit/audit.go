// Package audit keeps a file with one line for each request that was sent or refused.
package audit

import (
	"errors"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/redact"
)

// An Entry is one line. Fields may be added, and none may change: programs read them.
type Entry struct {
	// Time is when the hop began.
	Time   time.Time `json:"time"`
	Tool   string    `json:"tool"`
	API    string    `json:"api"`
	Method string    `json:"method"`
	URL    string    `json:"url"`
	// Status is zero if no response arrived.
	Status int `json:"status"`
	// Bytes is how much of the response's body was read.
	Bytes int64 `json:"bytes"`
	// Ask is empty unless an ask rule matched.
	Ask   Answer `json:"ask,omitempty"`
	Error string `json:"error,omitempty"`
}

// An Answer is what came of asking the person.
type Answer string

// The answers. To dismiss the question is to decline.
const (
	Accepted   Answer = "accepted"
	Declined   Answer = "declined"
	Unanswered Answer = "unanswered"
)

// A Log appends to a file, which other processes may share. It opens the file
// for each line, so the file can be rotated. It is safe for concurrent use.
type Log struct {
	path string

	mu sync.Mutex
	// unwritten is what the file has not taken yet.
	unwritten []byte
}

// Open makes the file at path if there is none, readable by its owner only.
func Open(path string) (*Log, error) {
	l := &Log{path: path}
	file, err := l.open()
	if err != nil {
		return nil, err
	}
	return l, file.Close()
}

func (l *Log) open() (*os.File, error) {
	return os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
}

// Ready returns an error unless the file can be written and has every line so far.
// While it does, the caller must send nothing, and so append nothing new.
func (l *Log) Ready() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.flush()
}

// Append writes e, or keeps it until [Log.Ready] can. The caller has masked the secrets that it knows.
func (l *Log) Append(e Entry) {
	e.Time, e.URL = e.Time.UTC().Truncate(time.Millisecond), maskQuery(e.URL)
	line := jsonx.Encode(e) + "\n"
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unwritten = append(l.unwritten, line...)
	_ = l.flush() // the request has been made; Ready refuses the next
}

func (l *Log) flush() error {
	file, err := l.open()
	if err != nil {
		return err
	}
	n, err := file.Write(l.unwritten)
	l.unwritten = l.unwritten[n:]
	return errors.Join(err, file.Close())
}

// maskQuery drops the fragment, and masks what a caller or a redirect put under a name such as token.
func maskQuery(location string) string {
	location, _, _ = strings.Cut(location, "#")
	path, query, hasQuery := strings.Cut(location, "?")
	if !hasQuery {
		return location
	}
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		name, _, hasValue := strings.Cut(pair, "=")
		if decoded, _ := url.QueryUnescape(name); hasValue && policy.NamesASecret(decoded) {
			pairs[i] = name + "=" + redact.Mask
		}
	}
	return path + "?" + strings.Join(pairs, "&")
}

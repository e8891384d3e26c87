// Package archive lists zip and tar files, and unpacks one member of them, or
// what a compressed file holds.
package archive

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
)

const (
	maxMembers = 100_000
	// maxNames bounds a listing: in a tar, each name can unpack to a mebibyte.
	maxNames = 16 << 20
)

var (
	errTooLarge = fault.Limit.Errorf("it unpacks to more than the limit of %d MiB", format.MaxSize>>20)
	errTooMany  = fault.Limit.Errorf("it has more than the limit of %d files", maxMembers)
)

// A member is a file in an archive. Folders are not members.
type member struct {
	// path is as [cleanPath] spells it.
	path string
	size uint64
	// obstacle says what the member is, if that keeps it from being opened.
	obstacle string
	open     func() (io.Reader, error)
}

// An index is the members of an archive, in its order.
type index struct {
	// source is the ID of the archive.
	source  uint64
	members []member
	names   int // bytes
}

func (x *index) add(m member) error {
	x.members, x.names = append(x.members, m), x.names+len(m.path)+len(m.obstacle)
	switch {
	case len(x.members) > maxMembers:
		return errTooMany
	case x.names > maxNames:
		return fault.Limit.Errorf("the names of its files come to more than the limit of %s", content.Size(maxNames))
	}
	return nil
}

// A lister reads the index of one kind of archive.
type lister func(format.Source) (*index, error)

// lastIndex is kept, so that a second member costs no second reading of the archive.
var lastIndex atomic.Pointer[index]

func (list lister) index(src format.Source) (*index, error) {
	if x := lastIndex.Load(); x != nil && x.source == src.ID {
		return x, nil
	}
	x, err := list(src)
	if err == nil && src.ID != 0 {
		x.source = src.ID
		lastIndex.Store(x)
	}
	return x, err
}

func (list lister) document(src format.Source, _ format.Options) (*document.Document, error) {
	x, err := list.index(src)
	if err != nil {
		return nil, err
	}
	if len(x.members) == 0 {
		return &document.Document{Text: "The archive has no files."}, nil
	}
	lines := make([]string, len(x.members))
	for i, m := range x.members {
		if m.obstacle != "" {
			lines[i] = fmt.Sprintf("%s (%s)", m.path, m.obstacle)
		} else {
			lines[i] = fmt.Sprintf("%s (%d bytes)", m.path, m.size)
		}
	}
	count := fmt.Sprintf("%d files", len(lines))
	if len(lines) == 1 {
		count = "1 file"
	}
	note := "The archive has " + count + `, and find sees only this list. To read or search a file, give section "path", or "path#section" for a part of it.`
	return &document.Document{Text: strings.Join(lines, "\n"), Notes: []string{note}}, nil
}

func (list lister) unpack(src format.Source, name string) (*format.Member, error) {
	x, err := list.index(src)
	if err != nil {
		return nil, err
	}
	m, rest, err := x.pick(name)
	if err != nil {
		return nil, fault.Argument.Assume(err)
	}
	r, err := m.content()
	if err != nil {
		return nil, m.failure(err)
	}
	u := location(src)
	u.Path = strings.TrimSuffix(u.Path, "/") + "/" + m.path
	explain := func(err error) error { return m.failure(damaged(err)) }
	return &format.Member{Content: explained{r, explain}, URL: u.String(), Rest: rest}, nil
}

func (m member) content() (io.Reader, error) {
	switch {
	case m.obstacle != "":
		return nil, errors.New("it is " + m.obstacle)
	case m.size > format.MaxSize:
		return nil, errTooLarge
	}
	r, err := m.open()
	if err != nil {
		return nil, damaged(err)
	}
	return r, nil
}

// failure is the member's alone: the others can still be read.
func (m member) failure(cause error) error {
	return fault.Part.Assume(fmt.Errorf("%s cannot be opened: %w", m.path, cause))
}

// An explained is a decoder whose failures are put into words.
type explained struct {
	decoder io.Reader
	explain func(error) error
}

func (e explained) Read(p []byte) (int, error) {
	n, err := e.decoder.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = e.explain(err)
	}
	return n, err
}

// damaged words a decoder's error as a cause, unless it is that of a limit.
func damaged(err error) error {
	switch {
	case fault.Of(err) == fault.Limit:
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it is cut short or damaged: its end is missing")
	}
	return fmt.Errorf("it is damaged (%w)", err)
}

// location returns where src is. A query or a password is no part of a member's name.
func location(src format.Source) url.URL {
	u, err := url.Parse(src.URL)
	if err != nil {
		return url.URL{}
	}
	return url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}
}

// cleanPath spells a path so that a reader can send it back.
func cleanPath(path string) string {
	for strings.HasPrefix(path, "./") || strings.HasPrefix(path, "/") {
		_, path, _ = strings.Cut(path, "/")
	}
	return printable(path)
}

// printable escapes a name that is not one line of UTF-8.
func printable(name string) string {
	if utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl) {
		return name
	}
	quoted := strconv.Quote(name)
	return quoted[1 : len(quoted)-1]
}

func linkTo(target string) string { return "a link to " + printable(target) }

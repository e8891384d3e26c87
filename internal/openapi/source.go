package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/text"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
	"github.com/fetchmcp/fetchmcp/internal/yamlx"
)

const (
	// MaxSize is the most that a document and the files it refers to may hold.
	MaxSize = 64 << 20

	maxFiles   = 5000
	maxRefHops = 64
)

// ErrTooLarge refuses a document past [MaxSize].
var ErrTooLarge = fmt.Errorf("it is larger than the limit of %s", content.Size(MaxSize))

var (
	errTooManyFiles = fmt.Errorf("it has more files than the limit of %d", maxFiles)
	errAlone        = errors.New("it is in another file, which is not fetched here")
)

// A Locator says where a document is: at Path, or at URL.
type Locator struct {
	Path string
	URL  *url.URL
	// Fetch returns what is at URL, or at another URL of the same origin. A
	// file that only a response refers to is fetched when that is first described.
	Fetch func(*url.URL) ([]byte, error)
	// Data, if not nil, is the document at URL, which is then read alone. What
	// it leaves to other files is marked as missing, and breaks no operation.
	Data []byte
}

func (s Locator) location() string {
	if s.URL != nil {
		return s.URL.String()
	}
	return filepath.Clean(s.Path)
}

// A file is one loaded part of a document, or the reason why it is missing.
type file struct {
	location string
	root     *node
	err      error
}

// A loader reads each file of a document once, within the limits on all of them.
type loader struct {
	source Locator
	loaded map[string]*file
	size   int
	// exceeded is the first limit that a file passed, which stops the whole document.
	exceeded error
	// unfetched is the first other file that a document which is read alone refers to.
	unfetched string
}

func (l *loader) load(location string) *file {
	if f, ok := l.loaded[location]; ok {
		return f
	}
	if len(l.loaded) >= maxFiles {
		l.exceeded = cmp.Or(l.exceeded, errTooManyFiles)
		return &file{err: errTooManyFiles}
	}
	f := &file{location: location}
	l.loaded[location] = f
	f.root = &node{file: f}
	f.root.Tree, f.err = l.parse(location)
	if errors.Is(f.err, ErrTooLarge) || errors.Is(f.err, yamlx.ErrTooDeep) || errors.Is(f.err, yamlx.ErrAliases) {
		l.exceeded = cmp.Or(l.exceeded, f.err)
	}
	return f
}

func (l *loader) parse(location string) (jsonx.Tree, error) {
	if l.size > MaxSize {
		return jsonx.Tree{}, ErrTooLarge
	}
	written, err := l.read(location)
	l.size += len(written)
	switch {
	case l.size > MaxSize:
		return jsonx.Tree{}, ErrTooLarge
	case err != nil:
		return jsonx.Tree{}, err
	}
	return toJSON(written)
}

func (l *loader) read(location string) (string, error) {
	if l.source.Data != nil {
		return string(l.source.Data), nil
	}
	if l.source.URL == nil {
		return ReadFile(location)
	}
	u, err := weburl.Parse(location)
	if err != nil {
		return "", err
	}
	data, err := l.source.Fetch(u)
	return string(data), err
}

// ReadFile reads a local document of up to [MaxSize], which may be a pipe.
func ReadFile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	if info.Size() > MaxSize {
		return "", ErrTooLarge
	}
	var written strings.Builder
	written.Grow(int(info.Size()))
	_, err = io.Copy(&written, io.LimitReader(f, MaxSize+1))
	if written.Len() > MaxSize {
		return "", ErrTooLarge
	}
	return written.String(), err
}

// toJSON reads a file of JSON or YAML.
func toJSON(written string) (jsonx.Tree, error) {
	if tree, isJSON := jsonx.NewTree(written, yamlx.MaxNesting); isJSON {
		return tree, nil
	}
	decoded := text.Decode([]byte(written), "", false)
	written = decoded.String
	var err error
	switch {
	case decoded.Lossy:
		line := strings.Count(written[:strings.IndexRune(written, '\uFFFD')], "\n") + 1
		err = fmt.Errorf("line %d is not UTF-8; save the file as UTF-8", line)
	case jsonx.TooDeep(written, yamlx.MaxNesting):
		err = yamlx.ErrTooDeep
	case !jsonx.Valid(written): // or else it was JSON after a byte order mark
		written, err = yamlx.ToJSON(written)
	}
	if err != nil {
		return jsonx.Tree{}, err
	}
	tree, _ := jsonx.NewTree(written, jsonx.MaxDepth) // it is valid by now
	return tree, nil
}

// resolve follows n's $ref, and the target's in turn, to a node that has none.
func (l *loader) resolve(n *node) (*node, error) {
	for range maxRefHops {
		reference := n.text("$ref")
		if reference == "" {
			return n, nil
		}
		var err error
		if n, err = l.target(n.file, reference); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("$ref %q leads in a circle", n.text("$ref"))
}

// target returns the node that a $ref in from points at.
func (l *loader) target(from *file, reference string) (*node, error) {
	path, pointer, _ := strings.Cut(reference, "#")
	if path != "" {
		location, err := l.locate(from, path)
		if err == nil {
			from = l.load(location)
			err = from.err
		}
		if err != nil {
			return nil, fmt.Errorf("$ref %q cannot be read: %w", reference, err)
		}
	}
	n := from.root.at(pointer)
	if n == nil {
		return nil, fmt.Errorf("$ref %q points at nothing", reference)
	}
	return n, nil
}

// locate keeps a remote document on its own origin, and a local one on disk.
func (l *loader) locate(from *file, path string) (string, error) {
	if l.source.Data != nil {
		l.unfetched = cmp.Or(l.unfetched, path)
		return "", errAlone
	}
	if l.source.URL == nil {
		if strings.Contains(path, ":") || strings.HasPrefix(path, "/") || strings.HasPrefix(path, `\\`) {
			return "", errors.New("a local document can refer only to files by relative path")
		}
		return filepath.Join(filepath.Dir(from.location), filepath.FromSlash(unescaped(path))), nil
	}
	base, err := weburl.Parse(from.location)
	if err != nil {
		return "", err
	}
	target, err := weburl.Resolve(base, path)
	if err != nil || weburl.OriginOf(target) != weburl.OriginOf(base) {
		return "", errors.New("a remote document can refer only to its own origin")
	}
	return target.String(), nil
}

// unescaped undoes percent-encoding, which many documents leave out of their references.
func unescaped(reference string) string {
	if decoded, err := url.PathUnescape(reference); err == nil {
		return decoded
	}
	return reference
}

// Package openapi turns a Swagger 2.0 or OpenAPI 3 document into operations,
// and an operation's arguments into a request. It uses no network of its own.
package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A Document is an opened API description. It and its operations are safe for concurrent use.
type Document struct {
	// Title is the API's name, if the document gives one.
	Title string

	// mu guards what is read on demand. A request uses only what was linked
	// beforehand, and so never waits for it.
	mu      sync.Mutex
	root    *node
	files   *loader
	schemas compiler
	swagger bool // version 2.0
}

// Open reads the document at source. Its errors give the cause but not the location.
func Open(source Locator) (*Document, error) {
	files := &loader{source: source, loaded: map[string]*file{}}
	main := files.load(source.location())
	if main.err != nil {
		return nil, main.err
	}
	d := &Document{root: main.root, files: files, schemas: compiler{files: files, children: map[*file]map[*node][]*node{}}}
	d.Title = strings.TrimSpace(d.root.get("info").text("title"))
	switch version, swagger := d.root.text("openapi"), d.root.text("swagger"); {
	case version == "3" || strings.HasPrefix(version, "3."):
	case swagger == "2" || strings.HasPrefix(swagger, "2."):
		d.swagger = true
	case version+swagger == "":
		return nil, errors.New(`it is not an OpenAPI document: it has no "openapi" or "swagger" field`)
	default:
		return nil, fmt.Errorf("version %s is not supported; convert it to Swagger 2.0 or OpenAPI 3", version+swagger)
	}
	if paths := d.root.get("paths"); paths != nil && !paths.isObject() {
		return nil, errors.New(`its "paths" field is not an object`)
	}
	return d, nil
}

// HasPaths reports whether the document describes any path, and so needs a base URL.
func (d *Document) HasPaths() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.root.get("paths").members()) > 0
}

// Unfetched names a file that was needed so far, and left out because the document is read alone.
func (d *Document) Unfetched() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.files.unfetched
}

// BaseURL returns the document's first server. A remote document that names none is served from its own origin.
func (d *Document) BaseURL() (*url.URL, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	server := firstServer(d.root)
	if d.swagger {
		server = d.swaggerServer()
	}
	if server == "" && d.files.source.URL == nil {
		return nil, errors.New("it names no server")
	}
	return d.resolveServer(cmp.Or(server, "/"))
}

// firstServer returns the first of owner's servers, with its variables at their defaults.
func firstServer(owner *node) string {
	servers := owner.get("servers").members()
	if len(servers) == 0 {
		return ""
	}
	server := servers[0].text("url")
	for _, variable := range servers[0].get("variables").members() {
		server = strings.ReplaceAll(server, "{"+variable.key+"}", variable.text("default"))
	}
	return server
}

// resolveServer reads a relative server against a remote document's URL.
func (d *Document) resolveServer(server string) (*url.URL, error) {
	if strings.Contains(server, "{") {
		return nil, fmt.Errorf("its server %q has a variable with no default", server)
	}
	base := &url.URL{}
	if remote := d.files.source.URL; remote != nil { // its user and its query are for the document alone
		base = &url.URL{Scheme: remote.Scheme, Host: remote.Host, Path: remote.Path, RawPath: remote.RawPath}
	}
	resolved, err := weburl.Resolve(base, server)
	if err != nil {
		return nil, fmt.Errorf("its server %q is not an absolute URL: %w", server, err)
	}
	return resolved, nil
}

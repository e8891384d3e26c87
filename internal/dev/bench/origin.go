package main

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
)

// lastWords ends every body, so that a reply shows that it is whole.
const lastWords = "the-very-end"

// An origin serves bodies on loopback.
type origin struct {
	*httptest.Server
	mux *http.ServeMux
}

func newOrigin() *origin {
	mux := http.NewServeMux()
	return &origin{httptest.NewServer(mux), mux}
}

// serve returns the URL at which body is served from now on.
func (o *origin) serve(path, contentType string, body []byte, header ...string) string {
	return o.handle(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		_, _ = w.Write(body)
	})
}

// serveFile returns the URL of a file. If that cannot be read, the job that reads it fails.
func (o *origin) serveFile(path string) string {
	return o.handle("/file/"+filepath.Base(path), func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) })
}

func (o *origin) handle(path string, handler http.HandlerFunc) (url string) {
	o.mux.Handle(path, handler)
	return o.URL + path
}

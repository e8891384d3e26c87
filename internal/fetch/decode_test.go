package fetch

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func compressed(t *testing.T, format, text string) string {
	var out strings.Builder
	var w io.WriteCloser
	var err error
	switch format {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "flate":
		w, err = flate.NewWriter(&out, flate.BestSpeed)
	case "br":
		w = brotli.NewWriter(&out)
	case "zstd":
		w, err = zstd.NewWriter(&out)
	}
	testkit.Must(t, err)
	_, err = io.WriteString(w, text)
	testkit.Must(t, err)
	testkit.Must(t, w.Close())
	return out.String()
}

func TestContentCodings(t *testing.T) {
	text := strings.Repeat("abc", 1000)
	for _, c := range []struct{ coding, wire, want string }{
		{"GZIP", compressed(t, "gzip", text), text},
		{"deflate", compressed(t, "zlib", text), text},
		{"deflate", compressed(t, "flate", text), text},
		{"br", compressed(t, "br", text), text},
		{"zstd", compressed(t, "zstd", text), text},
		{"gzip, br", compressed(t, "br", compressed(t, "gzip", text)), text},
		{"gzip", compressed(t, "gzip", text) + "\r\n", text},
		{"gzip", compressed(t, "gzip", "a") + compressed(t, "gzip", "b") + "\x00", "ab"},
		{"identity", text, text},
		{"gzip", "", ""},
	} {
		origin := testkit.NewOrigin(t, testkit.Reply(200, "", c.wire, "Content-Encoding", c.coding))
		head, body := mustSend(t, newClient(t), newRequest(t, "GET", origin.URL))
		testkit.Equal(t, body, c.want)
		testkit.Equal(t, head.Header.Get("Content-Encoding"), c.coding)
	}
}

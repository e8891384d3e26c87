package body

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"image"
	"image/png"
	"io"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/dev/sample"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdftest"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/view"
	"github.com/fetchmcp/fetchmcp/internal/worker/workertest"
)

func TestAContainerThatHoldsASecretOpens(t *testing.T) {
	const text = "key " + secret + " end"
	var tarred, stored bytes.Buffer
	tw := tar.NewWriter(&tarred)
	testkit.Must(t, tw.WriteHeader(&tar.Header{Name: "a.txt", Size: int64(len(text))}))
	_, err := io.WriteString(tw, text)
	testkit.Must(t, errors.Join(err, tw.Close()))
	zw := zip.NewWriter(&stored)
	w, err := zw.CreateHeader(&zip.FileHeader{Name: "a.txt", Method: zip.Store})
	testkit.Must(t, err)
	_, err = io.WriteString(w, text)
	testkit.Must(t, errors.Join(err, zw.Close()))

	for _, container := range []string{tarred.String(), stored.String()} {
		b := bodyOf(t, "", container)
		testkit.Equal(t, show(t, b, view.Selection{Section: "a.txt"}).Text, "key [redacted] end")
		testkit.Equal(t, extract(t, b, view.Selection{Section: "a.txt"}), "key [redacted] end")
		testkit.Lacks(t, show(t, b, view.Selection{View: view.Raw}).Text, "sha256")
		testkit.Equal(t, b.HoldsSecret(), true)
	}
}

func TestNoImageGivesASecretAway(t *testing.T) {
	var file bytes.Buffer
	testkit.Must(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 2, 2))))
	shown := show(t, bodyOf(t, "image/png", file.String()+secret), view.Selection{})
	testkit.Lacks(t, string(shown.Image.Data), secret)

	_, err := bodyOf(t, "", string(pdftest.New("Key "+secret))).View(t.Context(), query(view.Selection{View: view.Image}))
	testkit.Fails(t, err, "holds a secret")
}

func TestANoteThatAbridgesShowsNoPartOfASecret(t *testing.T) {
	pool := workertest.Pool(t)
	for padding := 180; padding < 200; padding += 3 {
		packed := sample.Zip(map[string]string{strings.Repeat("-", 100+padding) + secret + ", and so on and so forth": ""})
		b := New(pool, Arrival{Data: packed, Redactor: redact.New(secret)})
		_, err := b.View(t.Context(), query(view.Selection{Section: "missing"}))
		testkit.Fails(t, err, "…")
		testkit.Lacks(t, err.Error(), "-"+secret[:1])
	}
}

func TestOnlyARealSecretCountsAsHeld(t *testing.T) {
	testkit.Equal(t, bodyOf(t, "", "key "+secret).HoldsSecret(), true)
	testkit.Equal(t, bodyOf(t, "", "key "+redact.Mask).HoldsSecret(), false)
	joined := New(nil, Arrival{Data: []byte("key " + redact.Mask), Redactor: redact.New(secret)})
	testkit.Equal(t, joined.HoldsSecret(), true)
}

func TestACutTextKeepsNoStartOfASecret(t *testing.T) {
	b := New(nil, Arrival{Data: []byte("key " + secret[:9]), Partial: true, Unmasked: true, Redactor: redact.New(secret)})
	testkit.Equal(t, show(t, b, view.Selection{}).Text, "key ")
}

func TestTheOriginalIsAsItCame(t *testing.T) {
	const sent = "\xff\xfet\x00e\x00a\x00"
	original, contentType := bodyOf(t, "text/plain; charset=utf-16", sent).Original()
	got, err := io.ReadAll(original)
	testkit.Must(t, err)
	testkit.Equal(t, string(got)+contentType, sent+"text/plain; charset=utf-16")
}

func TestASecretIsMaskedThoughItsCharsetIsWrong(t *testing.T) {
	testkit.Equal(t, bodyOf(t, "text/plain; charset=utf-16", "key "+secret+".").HoldsSecret(), true)
}

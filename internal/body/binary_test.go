package body

import (
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/dev/sample"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdftest"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/view"
	"github.com/fetchmcp/fetchmcp/internal/worker/workertest"
)

func TestAPDFKeepsItsDigestAndItsRawView(t *testing.T) {
	data := pdftest.New("First page", "Key "+secret[:6]+"\n"+secret[6:])
	b := bodyOf(t, "text/plain", string(data))
	page := show(t, b, view.Selection{Section: "page=2"})
	testkit.Has(t, page.Text, "Key "+redact.Mask)
	testkit.Lacks(t, page.Text, "First")
	digest := fmt.Sprintf("%d bytes, sha256 %x", len(data), sha256.Sum256(data))
	testkit.Equal(t, page.Notes[0], "PDF, "+digest)
	testkit.Equal(t, show(t, b, view.Selection{View: view.Raw}).Text, "Binary content, not shown: "+digest)
	testkit.Has(t, show(t, b, view.Selection{Find: "first page # page 2"}).Text, "1 match")
	image := show(t, b, view.Selection{View: view.Image})
	testkit.Has(t, image.Image.MediaType+strings.Join(image.Notes, ""), "image/png", "page 1 of 2")

	_, err := b.View(t.Context(), query(view.Selection{Section: "page=3"}))
	testkit.Fails(t, err, "2 pages")
}

func TestADamagedFileIsDescribedWithItsCause(t *testing.T) {
	cut := sample.Zip(map[string]string{"a": "tea"})[:40]
	for _, s := range []view.Selection{{}, {Section: "a"}, {Find: "tea"}} {
		w := show(t, bodyOf(t, "application/zip", string(cut)), s)
		testkit.Has(t, w.Text+strings.Join(w.Notes, ""), "Binary content", "cannot be read: ")
	}
	start := New(workertest.Pool(t), Arrival{Data: cut, Partial: true})
	testkit.Has(t, strings.Join(show(t, start, view.Selection{}).Notes, ""), "only its start was received")
}

func TestAMemberIsReadAsWhatItIs(t *testing.T) {
	inner := sample.Zip(map[string]string{"run.json": `{"key":"` + secret + `"}`, "guide.html": guide, "old.txt": "caf\xe9 " + secret})
	b := bodyOf(t, "", string(sample.Zip(map[string]string{"in.zip": string(inner)})))
	testkit.Equal(t, show(t, b, view.Selection{Section: "in.zip#run.json", JQ: ".key"}).Text, `"[redacted]"`)
	testkit.Has(t, show(t, b, view.Selection{Section: "in.zip#guide.html#limits"}).Text, "## Limits")

	testkit.Equal(t, extract(t, b, view.Selection{Section: "in.zip#old.txt"}), "caf\xe9 "+redact.Mask)
}

func TestAFragmentReachesIntoAGzipFile(t *testing.T) {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	_, err := w.Write(pdftest.New("One", "Two"))
	testkit.Must(t, errors.Join(err, w.Close()))
	b := bodyOf(t, "application/gzip", packed.String())
	page := show(t, b, view.Selection{Section: b.Locate(t.Context(), "page=2", view.Selection{View: view.Auto})})
	testkit.Equal(t, strings.TrimSpace(page.Text), "# Page 2\nTwo")
}

func TestArchivesAreOpenedOnlySoDeep(t *testing.T) {
	data := "tea"
	for range maxNesting + 1 {
		data = string(sample.Zip(map[string]string{"a.zip": data}))
	}
	_, err := bodyOf(t, "", data).View(t.Context(), query(view.Selection{Section: strings.Repeat("a.zip#", maxNesting) + "a.zip"}))
	testkit.Fails(t, err, "only 3 deep")
}

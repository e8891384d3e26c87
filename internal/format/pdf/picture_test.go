package pdf

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdftest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestPictureShowsTheChosenPageOnWhite(t *testing.T) {
	src := format.Source{Data: pdftest.File{Pages: []pdftest.Page{
		{},
		{Content: "1 0 0 rg 0 0 100 100 re f", Entries: "/MediaBox[0 0 200 100]/Group<</S/Transparency>>"},
	}}.Bytes()}
	got, err := Format.Picture(src, format.Options{Section: "page=2"})
	testkit.Must(t, err)
	testkit.Equal(t, got.Size, image.Pt(longSide, longSide/2))
	img, err := png.Decode(bytes.NewReader(got.Data))
	testkit.Must(t, err)
	testkit.Equal[color.Color](t, img.At(10, 10), color.RGBA{R: 255, A: 255})
	testkit.Equal[color.Color](t, img.At(longSide-10, 10), color.RGBA{R: 255, G: 255, B: 255, A: 255})

	_, err = Format.Picture(src, format.Options{Section: "page=1-2"})
	testkit.Fails(t, err, "one page")
}

func TestOnlyAPictureReadsAPagesImages(t *testing.T) {
	const side = 1500
	pixels := strings.Repeat("\x40", side*side)
	file := &meteredFile{Reader: bytes.NewReader(pdftest.File{
		Objects:   []string{fmt.Sprintf("<</Subtype /Image/Width %d/Height %[1]d/BitsPerComponent 8/ColorSpace/DeviceGray/Length %d>>\nstream\n%s\nendstream", side, len(pixels), pixels)},
		Resources: "/XObject<</Scan 1 0 R>>",
		Pages:     []pdftest.Page{{Text: "Filed", Content: "612 0 0 792 0 0 cm /Scan Do"}},
	}.Bytes())}
	src := format.Source{File: io.NewSectionReader(file, 0, file.Size()), ID: 2}
	doc, err := Format.Document(src, format.Options{})
	testkit.Must(t, err)
	testkit.Has(t, doc.Text, "Filed")
	if got := file.read.Load(); got > maxPadding+side*side/10 {
		t.Errorf("the text took %d bytes of %d", got, file.Size())
	}
	drawn, err := Format.Picture(src, format.Options{})
	testkit.Must(t, err)
	img, _, err := image.Decode(bytes.NewReader(drawn.Data))
	testkit.Must(t, err)
	testkit.Equal(t, color.GrayModel.Convert(img.At(99, 999)), color.Color(color.Gray{Y: 0x40}))
}

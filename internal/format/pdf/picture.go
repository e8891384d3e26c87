package pdf

import (
	"bytes"
	"cmp"
	"image"
	"image/png"
	"math"

	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/picture"
)

// longSide is in pixels. It keeps the small print of an A4 page legible.
const longSide = 1600

// picture renders the page that a section picks, or on which its bookmark starts.
func (f *file) picture(options format.Options) (*format.Picture, error) {
	s, err := f.resolve(cmp.Or(options.Section, "page=1"))
	if err != nil {
		return nil, err
	}
	if s.heading == nil && s.lastPage > s.from.page {
		return nil, fault.Argument.Errorf(`an image shows one page: ask for each in turn, from section "page=%d"`, s.from.page)
	}
	drawn, err := f.drawPage(s.from.page)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, drawn); err != nil {
		return nil, err
	}
	fitted, err := picture.Fit(encoded.Bytes())
	if err != nil {
		return nil, err
	}
	fitted.Notes = []string{f.describeExtent(s.from.page, s.from.page, nil)}
	return fitted, nil
}

func (r *reader) drawPage(number int) (image.Image, error) {
	handle, err := r.loadPage(number, true)
	if handle == 0 {
		return nil, cmp.Or(err, fault.Part.Errorf("page %d is damaged", number))
	}
	defer r.Call("FPDF_ClosePage", handle)
	paper := rectOf(r.Struct("FPDF_GetPageBoundingBox", handle))
	scale := longSide / max(paper.Width(), paper.Height())
	width, height := pixels(paper.Width()*scale), pixels(paper.Height()*scale)
	if r.Call("FPDFPage_GetRotation", handle)%2 == 1 {
		width, height = height, width
	}
	// Without paper, hosts would show a page that has any transparency as black on black.
	drawn := r.render(handle, frame{paper: white, width: width, height: height, pageWidth: width, pageHeight: height, annotated: true})
	if len(drawn) == 0 {
		return nil, fault.Part.Errorf("page %d cannot be drawn", number)
	}
	return &image.RGBA{Pix: drawn, Stride: bytesPerPixel * width, Rect: image.Rect(0, 0, width, height)}, nil
}

func pixels(length float32) int { return min(max(int(math.Round(float64(length))), 1), longSide) }

// The colours of paper, as PDFium spells them.
const transparent, white = 0, -1

const bytesPerPixel = 4

// A frame is the part of a page to render, in pixels.
type frame struct {
	paper                    int
	left, top, width, height int
	pageWidth, pageHeight    int
	quarterTurns             int
	annotated                bool
}

// render returns red, green, blue and opacity for each pixel.
func (r *reader) render(page int, f frame) []byte {
	const withAlpha, withAnnotations, redFirst = 1, 0x01, 0x10
	bitmap := r.Call("FPDFBitmap_Create", f.width, f.height, withAlpha)
	if bitmap == 0 {
		return nil
	}
	defer r.Call("FPDFBitmap_Destroy", bitmap)
	flags := redFirst
	if f.annotated {
		flags |= withAnnotations
	}
	r.Call("FPDFBitmap_FillRect", bitmap, 0, 0, f.width, f.height, f.paper)
	r.Call("FPDF_RenderPageBitmap", bitmap, page, -f.left, -f.top, f.pageWidth, f.pageHeight, f.quarterTurns, flags)
	return bytes.Clone(r.Memory(r.Call("FPDFBitmap_GetBuffer", bitmap), bytesPerPixel*f.width*f.height))
}

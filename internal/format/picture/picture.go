// Package picture fits images into what MCP hosts accept. An image that is too
// large, mislabelled or corrupt can break a whole conversation.
package picture

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // decoded, never written
	"image/jpeg"
	"image/png"
	"net/http"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // decoded, never written

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
)

const (
	maxSide  = 2000
	maxBytes = 700_000
	// maxPixels bounds the memory of decoding, at up to eight bytes a pixel.
	maxPixels = 40_000_000
)

// Format reads the images that hosts can show.
var Format = &format.Format{
	Name:    "image",
	Is:      is,
	Picture: read,
}

// is reports whether a source starts as a PNG, JPEG, GIF or WebP image does.
func is(src format.Source) bool {
	const signatureSize = 16
	switch http.DetectContentType(src.Head(signatureSize)) {
	case "image/png", "image/jpeg", "image/gif", "image/webp":
		return true
	}
	return false
}

func read(src format.Source, options format.Options) (*format.Picture, error) {
	if src.Size() > format.MaxWhole {
		return nil, fault.Limit.Errorf("it is over the limit of %s for an image", content.Size(format.MaxWhole))
	}
	return fit(src.Head(format.MaxWhole), options.PixelsOnly)
}

// Fit returns the image in data, unchanged if hosts accept it, and otherwise scaled down.
func Fit(data []byte) (*format.Picture, error) { return fit(data, false) }

func fit(data []byte, pixelsOnly bool) (*format.Picture, error) {
	config, encoding, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("it cannot be decoded: %w", err)
	}
	if pixels := int64(config.Width) * int64(config.Height); pixels == 0 || pixels > maxPixels {
		return nil, fault.Limit.Errorf("it is %d×%d, and the limit is %d million pixels", config.Width, config.Height, maxPixels/1_000_000)
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("it cannot be decoded: %w", err)
	}
	original := image.Pt(config.Width, config.Height)
	p := &format.Picture{MediaType: "image/" + encoding, Data: data, Size: original, Original: original}
	if pixelsOnly {
		if err := encode(p, decoded); err != nil {
			return nil, err
		}
	}
	for side := min(longest(original), maxSide); longest(p.Size) > maxSide || len(p.Data) > maxBytes; side = side * 3 / 4 {
		p.Size = image.Pt(max(original.X*side/longest(original), 1), max(original.Y*side/longest(original), 1))
		decoded = shrink(decoded, p.Size)
		if err := encode(p, decoded); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func longest(size image.Point) int { return max(size.X, size.Y) }

// shrink at most halves the image in each step. The cheap scaler then averages
// every pixel, and needs none of the memory of a wider kernel.
func shrink(img image.Image, size image.Point) image.Image {
	for {
		from := img.Bounds()
		smaller := image.NewRGBA(image.Rect(0, 0, max(from.Dx()/2, size.X), max(from.Dy()/2, size.Y)))
		draw.ApproxBiLinear.Scale(smaller, smaller.Rect, img, from, draw.Src, nil)
		if smaller.Rect.Size() == size {
			return smaller
		}
		img = smaller
	}
}

// encode keeps drawings and screenshots lossless while they fit.
func encode(p *format.Picture, img image.Image) error {
	var out bytes.Buffer
	if p.MediaType != "image/jpeg" {
		err := png.Encode(&out, img)
		p.MediaType, p.Data = "image/png", out.Bytes()
		if err != nil || out.Len() <= maxBytes {
			return err
		}
		out.Reset()
	}
	onWhite := image.NewRGBA(img.Bounds()) // JPEG has no transparency
	draw.Draw(onWhite, onWhite.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(onWhite, onWhite.Rect, img, image.Point{}, draw.Over)
	err := jpeg.Encode(&out, onWhite, &jpeg.Options{Quality: 80})
	p.MediaType, p.Data = "image/jpeg", out.Bytes()
	return err
}

package picture

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"image"
	"image/gif"
	"image/png"
	"math/rand/v2"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func encodePNG(t *testing.T, img image.Image) []byte {
	var out bytes.Buffer
	testkit.Must(t, png.Encode(&out, img))
	return out.Bytes()
}

func TestASmallImageIsUnchanged(t *testing.T) {
	webp, err := base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
	testkit.Must(t, err)
	for mediaType, data := range map[string][]byte{"image/png": encodePNG(t, image.NewGray(image.Rect(0, 0, 1, 1))), "image/webp": webp} {
		testkit.That(t, Format.Is(format.Source{Data: data}), "the image is recognised")
		p, err := Fit(data)
		testkit.Must(t, err)
		testkit.Equal(t, *p, format.Picture{MediaType: mediaType, Data: data, Size: image.Pt(1, 1), Original: image.Pt(1, 1)})
	}
}

func TestALargeImageIsMadeToFit(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 1000, 800))
	_, err := rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	testkit.Must(t, err)
	for _, c := range []struct {
		img    image.Image
		format string
		size   image.Point
	}{
		{image.NewGray(image.Rect(0, 0, 9000, 90)), "png", image.Pt(2000, 20)},
		{noise, "jpeg", image.Pt(1000, 800)},
	} {
		p, err := Fit(encodePNG(t, c.img))
		testkit.Must(t, err)
		config, format, err := image.DecodeConfig(bytes.NewReader(p.Data))
		testkit.Must(t, err)
		testkit.Equal(t, []string{format, p.MediaType}, []string{c.format, "image/" + c.format})
		testkit.Equal(t, image.Pt(config.Width, config.Height), c.size)
		testkit.That(t, len(p.Data) <= maxBytes, "the image fits the limit on bytes")
	}
}

func TestBadImagesAreRefused(t *testing.T) {
	var bomb bytes.Buffer
	testkit.Must(t, gif.Encode(&bomb, image.NewGray(image.Rect(0, 0, 1, 1)), nil))
	binary.LittleEndian.PutUint32(bomb.Bytes()[6:], 0xffffffff)
	_, err := Fit(bomb.Bytes())
	testkit.Fails(t, err, "65535×65535")

	whole := encodePNG(t, image.NewGray(image.Rect(0, 0, 9, 9)))
	_, err = Fit(whole[:len(whole)-20])
	testkit.Fails(t, err, "cannot be decoded")
}

package convert

import (
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/apidoc"
	"github.com/fetchmcp/fetchmcp/internal/format/archive"
	"github.com/fetchmcp/fetchmcp/internal/format/events"
	"github.com/fetchmcp/fetchmcp/internal/format/html"
	"github.com/fetchmcp/fetchmcp/internal/format/office"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf"
	"github.com/fetchmcp/fetchmcp/internal/format/picture"
	"github.com/fetchmcp/fetchmcp/internal/format/plain"
	"github.com/fetchmcp/fetchmcp/internal/format/table"
	"github.com/fetchmcp/fetchmcp/internal/format/xml"
	"github.com/fetchmcp/fetchmcp/internal/format/yaml"
)

// Formats are tried in order, so one that is a special case of another comes first, and the last takes anything.
var (
	binary = []*format.Format{
		picture.Format,
		pdf.Format,
		office.DOCX,
		office.PPTX,
		office.XLSX,
		office.EPUB,
		office.Binary,
		archive.Zip,
		archive.Tar,
		archive.Gzip,
		archive.XZ,
		archive.Bzip2,
		archive.Zstd,
		plain.Binary,
	}
	textual = []*format.Format{
		apidoc.JSON,
		plain.JSON,
		plain.JSONLines,
		html.Format,
		xml.Feed,
		xml.Format,
		apidoc.YAML,
		yaml.Format,
		events.Format,
		table.Format,
		plain.Markdown,
		plain.BrokenJSON,
		plain.Text,
	}
	formats = slices.Concat(binary, textual)
)

// OfText returns the format of a text.
func OfText(src format.Source) *format.Format {
	return first(textual, func(f *format.Format) bool { return f.Is(src) })
}

// OfBinary returns the format of bytes as they came.
func OfBinary(src format.Source) *format.Format {
	return first(binary, func(f *format.Format) bool { return f.Is(src) })
}

// Named returns the format with the given name, or nil.
func Named(name string) *format.Format {
	return first(formats, func(f *format.Format) bool { return f.Name == name })
}

func first(among []*format.Format, fits func(*format.Format) bool) *format.Format {
	if at := slices.IndexFunc(among, fits); at >= 0 {
		return among[at]
	}
	return nil
}

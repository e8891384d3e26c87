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

// formats are tried in order, so one that is a special case of another comes first, and the last of each kind takes anything.
var formats = []*format.Format{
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
	plain.Scalar,
	plain.Text,
}

// OfText returns the format of a text.
func OfText(src format.Source) *format.Format {
	return first(func(f *format.Format) bool { return f.Textual && f.Is(src) })
}

// OfBinary returns the format of bytes as they came.
func OfBinary(src format.Source) *format.Format {
	return first(func(f *format.Format) bool { return !f.Textual && f.Is(src) })
}

// Named returns the format with the given name, or nil.
func Named(name string) *format.Format {
	return first(func(f *format.Format) bool { return f.Name == name })
}

func first(fits func(*format.Format) bool) *format.Format {
	if at := slices.IndexFunc(formats, fits); at >= 0 {
		return formats[at]
	}
	return nil
}

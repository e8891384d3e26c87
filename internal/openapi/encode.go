package openapi

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/textproto"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// encode returns v as request content, with its Content-Type. Errors call v by name.
func (b *body) encode(v gjson.Result, name string) (payload, contentType string, err error) {
	switch {
	case b.format == formatJSON:
		return v.Raw, b.contentType, nil
	case b.format == formatBinary:
		payload, err = decodeBase64(v.Str, name)
		return payload, b.contentType, err
	case b.format == formatText || b.format == formatForm && v.Type == gjson.String:
		return v.Str, b.contentType, nil
	case !v.IsObject():
		return "", "", fmt.Errorf("%s must be an object of form fields, not %s", name, jsonx.Describe(v))
	case b.format == formatForm:
		return strings.Join(formPairs(v, b.encodings), "&"), b.contentType, nil
	}
	return b.multipart(v)
}

// formPairs writes an object as form fields. Where the document gives no
// style, a nested object goes in brackets, which is what form APIs parse.
func formPairs(object gjson.Result, encodings map[string]encoding) []string {
	var pairs []string
	for key, value := range object.All() {
		e, s := encodings[key.Str], defaultStyle(inQuery)
		switch {
		case e.style != nil:
			s = *e.style
		case content.TypeOf(e.contentType).IsJSON():
			value = gjson.Parse(jsonx.Quote(value.Raw))
		case value.IsObject():
			s = style{name: styleDeep}
		}
		pairs = append(pairs, s.pairs(key.Str, value, s.queryEscaper())...)
	}
	return pairs
}

func (b *body) multipart(object gjson.Result) (payload, contentType string, err error) {
	var out strings.Builder
	form := multipart.NewWriter(&out)
	for key, value := range object.All() {
		if err := b.writeField(form, key.Str, value); err != nil {
			return "", "", err
		}
	}
	if err := form.Close(); err != nil {
		return "", "", err
	}
	return out.String(), string(content.TypeOf(b.contentType)) + "; boundary=" + form.Boundary(), nil
}

// writeField writes one part for a field, or one for each of its items, or those that its style gives.
func (b *body) writeField(form *multipart.Writer, name string, v gjson.Result) error {
	e, s := b.encodings[name], b.fieldSchema(name)
	binary := s.binary || s.items.compiled().binary
	if e.style != nil && !binary {
		for _, pair := range e.style.pairs(name, v, weburl.Escape) {
			key, value, _ := strings.Cut(pair, "=")
			if err := form.WriteField(unescaped(key), unescaped(value)); err != nil {
				return err
			}
		}
		return nil
	}
	values := []gjson.Result{v}
	if v.IsArray() && (binary || !content.TypeOf(e.contentType).IsJSON()) {
		values = v.Array()
	}
	for _, value := range values {
		if err := writePart(form, name, value, binary, e.contentType); err != nil {
			return err
		}
	}
	return nil
}

// fieldSchema finds a field's schema in whichever variant of the body has it.
func (b *body) fieldSchema(name string) *schema {
	for _, f := range b.schema.forms() {
		if p := f.property(name); p != nil {
			return p.node.schema
		}
	}
	return b.schema.extra.compiled()
}

func writePart(form *multipart.Writer, name string, v gjson.Result, binary bool, contentTypes string) error {
	// A document may list several types, or a range; a part needs one.
	contentType, _, _ := strings.Cut(contentTypes, ",")
	if strings.Contains(contentType, "*") {
		contentType = ""
	}
	text, header := textOf(v), textproto.MIMEHeader{}
	disposition := multipart.FileContentDisposition(name, name)
	switch {
	case binary:
		var err error
		if text, err = decodeBase64(text, name); err != nil {
			return err
		}
		contentType = cmp.Or(contentType, typeBinary)
	case v.Type == gjson.JSON:
		contentType = cmp.Or(contentType, typeJSON)
		fallthrough
	default:
		disposition, _, _ = strings.Cut(disposition, "; filename=")
	}
	header.Set("Content-Disposition", disposition)
	if mediaType, parameters, err := mime.ParseMediaType(contentType); err == nil {
		header.Set("Content-Type", mime.FormatMediaType(mediaType, parameters))
	}
	part, err := form.CreatePart(header)
	if err == nil {
		_, err = io.WriteString(part, text)
	}
	return err
}

func decodeBase64(text, name string) (string, error) {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=\r\n"))
	if err != nil {
		return "", fmt.Errorf("%s must be binary content as base64: %w", name, err)
	}
	return string(decoded), nil
}

// queryString writes an OpenAPI 3.2 parameter that is the whole query.
func queryString(v gjson.Result, mediaType content.MediaType) []string {
	if mediaType == typeForm && v.IsObject() {
		return formPairs(v, nil)
	}
	return []string{weburl.Escape(textOf(v))}
}

package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

const (
	typeJSON      = "application/json"
	typeForm      = "application/x-www-form-urlencoded"
	typeMultipart = "multipart/form-data"
	typeBinary    = "application/octet-stream"

	// maxFields is the number of fields past which a body is one argument.
	maxFields = 1000
)

// A format is a way to encode a body. Of those on offer, the first here is used.
type format int

const (
	formatJSON format = iota
	formatForm
	formatMultipart
	formatText
	formatBinary
)

// A body is what an operation takes as request content.
type body struct {
	contentType string
	// isDeclared is false if the document gives a range of types, and contentType is one of them.
	isDeclared  bool
	format      format
	schema      *schema
	description string
	required    bool
	// encodings holds what the document says of single fields of a form.
	encodings map[string]encoding
	// asMultipart, if not nil, is how the body is sent when a field is a file.
	asMultipart *body
}

// An encoding says how one field of a form is written.
type encoding struct {
	style       *style // nil if the document gives none
	contentType string
}

func formatOf(contentType string) format {
	switch t := content.TypeOf(contentType); {
	case t.IsJSON() || t == "*/*" || t == "application/*":
		return formatJSON
	case t == typeForm:
		return formatForm
	case strings.HasPrefix(string(t), "multipart/"):
		return formatMultipart
	case t.IsText():
		return formatText
	}
	return formatBinary
}

// preferredType picks the media type that loses least of a JSON argument.
// JSON Patch comes late: documents list it beside merge patches under one
// object schema, which it does not fit.
func preferredType(offered []string) string {
	rank := func(contentType string) int {
		switch content.TypeOf(contentType) {
		case typeJSON:
			return -2
		case "application/json-patch+json", "*/*":
			return int(formatJSON)
		}
		return 2*int(formatOf(contentType)) - 1
	}
	return slices.MinFunc(offered, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
}

func (d *Document) requestBody(written *node) (*body, error) {
	written, err := d.files.resolve(written)
	if err != nil {
		return nil, err
	}
	var offered []string
	for _, media := range written.get("content").members() {
		offered = append(offered, media.key)
	}
	if len(offered) == 0 {
		return nil, nil
	}
	contentType := preferredType(offered)
	media, err := d.files.resolve(written.get("content").get(contentType))
	if err != nil {
		return nil, err
	}
	b, err := d.newBody(contentType, media.get("schema"), written)
	if err != nil {
		return nil, err
	}
	hasFileField := slices.ContainsFunc(b.schema.properties, func(p property) bool { return p.schema.holdsBinary() })
	if hasFileField && b.format < formatMultipart && slices.Contains(offered, typeMultipart) {
		b.asMultipart = &body{contentType: typeMultipart, format: formatMultipart, schema: b.schema}
	}
	hasStyles := b.format == formatForm || !strings.HasPrefix(d.root.text("openapi"), "3.0") // multipart has them from 3.1
	for _, field := range media.get("encoding").members() {
		e := encoding{contentType: field.text("contentType")}
		if hasStyles && cmp.Or(field.get("style"), field.get("explode"), field.get("allowReserved")) != nil {
			s, err := readStyle(field, inQuery)
			if err != nil {
				return nil, fmt.Errorf("form field %q: %w", field.key, err)
			}
			e.style = &s
		}
		b.encodings[field.key] = e
	}
	return b, nil
}

// newBody returns a body of the given type. Its owner says whether it is required.
func (d *Document) newBody(contentType string, schemaNode, owner *node) (*body, error) {
	s, err := d.schemas.link(schemaNode)
	if err != nil {
		return nil, fmt.Errorf("request body: %w", err)
	}
	b := &body{
		contentType: contentType, format: formatOf(contentType), schema: s, encodings: map[string]encoding{},
		description: cmp.Or(owner.text("description"), s.description), required: owner.flag("required"),
	}
	if s.binary && !content.TypeOf(contentType).IsJSON() {
		b.format = formatBinary
	}
	b.isDeclared = !strings.Contains(contentType, "*")
	if !b.isDeclared && b.format != formatBinary {
		b.contentType = [...]string{typeJSON, typeForm, typeMultipart, "text/plain"}[b.format]
	}
	switch b.format {
	case formatText, formatBinary:
		b.schema = &schema{kinds: []string{jsonx.String}, title: s.title, binary: b.format == formatBinary}
		b.description = strings.TrimSpace(b.description + " Sent as " + b.contentType + ".")
	case formatForm, formatMultipart:
		if len(s.forms()) == 0 {
			b.schema = &schema{kinds: []string{jsonx.Object}}
		}
	case formatJSON:
	}
	return b, nil
}

// flattened returns the object whose fields are arguments, or nil if the body
// is one argument or there is none.
func (b *body) flattened() *schema {
	if b == nil || !b.schema.is(jsonx.Object) || len(b.schema.properties) > maxFields {
		return nil
	}
	if len(b.schema.properties) > 0 || b.schema.hasProperties && b.schema.closed {
		return b.schema
	}
	return nil
}

// name is what the body is called when it is one argument.
func (b *body) name() string { return cmp.Or(snakeCase(b.schema.title), "body") }

// takesFiles reports whether the body is a file, or has fields that can be.
func (b *body) takesFiles() bool {
	if b == nil {
		return false
	}
	return b.format == formatMultipart || b.format == formatBinary || b.asMultipart != nil
}

func (b *body) arguments() []*argument {
	if b == nil {
		return nil
	}
	object := b.flattened()
	if object == nil {
		return []*argument{{
			name: b.name(), description: b.description, schema: b.schema, required: b.required,
		}}
	}
	return fieldArguments(object, b.required)
}

// fieldArguments returns the fields that can be sent in a linked object. None is required unless it is.
func fieldArguments(object *schema, required bool) []*argument {
	var fields []*argument
	for _, p := range object.properties {
		if s := p.schema; !s.readOnly {
			fields = append(fields, &argument{
				key: p.key, name: p.name, fullName: p.name, description: s.description, schema: s,
				required: required && slices.Contains(object.required, p.name),
			})
		}
	}
	return fields
}

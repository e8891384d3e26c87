package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// swaggerServer joins Swagger 2.0's scheme, host and base path.
func (d *Document) swaggerServer() string {
	host, basePath := d.root.text("host"), d.root.text("basePath")
	if basePath != "" {
		basePath = "/" + strings.TrimLeft(basePath, "/")
	}
	if host == "" {
		return basePath
	}
	scheme := "https"
	if schemes := d.root.texts("schemes"); slices.Contains(schemes, "http") && !slices.Contains(schemes, scheme) {
		scheme = "http"
	} else if remote := d.files.source.URL; len(schemes) == 0 && remote != nil {
		scheme = remote.Scheme
	}
	return scheme + "://" + host + basePath
}

// swaggerBody gathers Swagger 2.0's body or formData parameters.
func (d *Document) swaggerBody(operation *node, declared []*node) (*body, error) {
	consumes := cmp.Or(operation.get("consumes"), d.root.get("consumes")).members()
	offered := make([]string, len(consumes))
	for i, contentType := range consumes {
		offered[i] = contentType.scalar()
	}
	form := &body{
		contentType: typeForm, isDeclared: true, format: formatForm, encodings: map[string]encoding{},
		schema: &schema{kinds: []string{jsonx.Object}},
	}
	multipart := slices.Contains(offered, typeMultipart) && !slices.Contains(offered, typeForm)
	for _, n := range declared {
		switch name := n.text("name"); n.text("in") {
		case inBody:
			if len(offered) == 0 {
				offered = []string{typeJSON}
			}
			return d.newBody(preferredType(offered), n.get("schema"), n)
		case inForm:
			s, err := d.schemas.link(n)
			if err != nil {
				return nil, fmt.Errorf("parameter %q: %w", name, err)
			}
			multipart = multipart || s.holdsBinary()
			form.schema.properties = append(form.schema.properties, property{name: name, node: n, schema: s})
			form.encodings[name] = encoding{style: new(swaggerStyle(n))}
			if n.flag("required") {
				form.required, form.schema.required = true, append(form.schema.required, name)
			}
		}
	}
	if len(form.schema.properties) == 0 {
		return nil, nil
	}
	if multipart {
		form.contentType, form.format = typeMultipart, formatMultipart
	}
	return form, nil
}

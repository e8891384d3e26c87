// Package xml reads XML as JSON, and lists the entries of RSS and Atom feeds.
// It opens nothing that a document refers to.
package xml

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format"
)

// headBytes is how much of a source is looked at to recognise it.
const headBytes = 16 << 10

// Format gives jq objects, with @name for an attribute, #text for text beside
// attributes or elements, and an array for an element that repeats.
var Format = &format.Format{Name: "XML", Textual: true, Is: isXML, JSON: toJSON}

func isXML(src format.Source) bool {
	data := bytes.TrimSpace(src.Data)
	if !bytes.HasPrefix(data, []byte("<")) {
		return false
	}
	if bytes.HasPrefix(data, []byte("<?xml")) || strings.HasSuffix(string(src.Type), "xml") ||
		slices.Contains([]string{".xml", ".rss", ".atom", ".svg"}, src.Ext()) {
		return true
	}
	root := rootTag(src)
	name := spell(root.Name)
	isClosed := name != "" && bytes.HasSuffix(data, []byte("</"+name+">"))
	return isClosed && name != "html" && !src.IsProse()
}

// rootTag returns the first start tag, or an empty one if text comes first.
func rootTag(src format.Source) xml.StartElement {
	d := newDecoder(src.Data[:min(len(src.Data), headBytes)])
	d.Strict = false
	for {
		token, err := d.RawToken()
		if text, _ := token.(xml.CharData); err != nil || len(bytes.TrimSpace(text)) > 0 {
			return xml.StartElement{}
		}
		if start, ok := token.(xml.StartElement); ok {
			return start
		}
	}
}

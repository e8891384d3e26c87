package xml

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fault"
)

const (
	maxDepth = 256
	maxNodes = 2_000_000
	// maxQuoted is how much of a document one message may repeat.
	maxQuoted = 120
)

// A tree is a document that has been read.
type tree struct {
	// top has the root element as its child.
	top *node
	// flaw is the first fault that was read past.
	flaw *xml.SyntaxError
	// mixed is the first element with both text and elements, and shuffled the
	// first whose children of one name do not stand together.
	mixed, shuffled tag
}

// A tag is an element, and the line on which it starts.
type tag struct {
	*node
	line int
}

func (t tag) String() string {
	return fmt.Sprintf("<%s> on line %d", content.Abridge(t.name, maxQuoted), t.line)
}

// parse reads past a bare &, an unknown entity or a control character, as real
// feeds and test reports need, but not past tags that do not match.
func parse(data []byte) (*tree, error) {
	t, err := parseWith(newDecoder(data), data)
	if flaw, ok := errors.AsType[*xml.SyntaxError](err); ok {
		lenient := newDecoder(withoutForbidden(data))
		lenient.Strict = false
		t, err = parseWith(lenient, data)
		t.flaw = flaw
	}
	if fault, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = fmt.Errorf("it is not well-formed XML (%s)", describe(fault))
	}
	if err != nil {
		return nil, fmt.Errorf("%w; find still reads it as text", err)
	}
	return t, nil
}

func describe(fault *xml.SyntaxError) string {
	return fmt.Sprintf("line %d: %s", fault.Line, content.Abridge(fault.Msg, maxQuoted))
}

// newDecoder hides the declaration from package xml, which would decode the
// text a second time, and refuses version 1.1.
func newDecoder(data []byte) *xml.Decoder {
	var lineEnds []byte
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("<?xml")) {
		if declaration, rest, ok := bytes.Cut(data, []byte("?>")); ok {
			lineEnds, data = bytes.Repeat([]byte("\n"), bytes.Count(declaration, []byte("\n"))), rest
		}
	}
	d := xml.NewDecoder(io.MultiReader(bytes.NewReader(lineEnds), bytes.NewReader(data)))
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // for documents that were joined
	d.Entity = xml.HTMLEntity
	return d
}

type parser struct {
	tree
	// open is the document and the elements that have not ended.
	open  []tag
	nodes int
	// text is what has come since the last tag.
	text []byte
}

func parseWith(d *xml.Decoder, data []byte) (*tree, error) {
	p := parser{tree: tree{top: &node{place: &place{}}}}
	p.open = []tag{{node: p.top}}
	for {
		line, _ := d.InputPos()
		token, err := d.RawToken() // Token would lose the prefixes
		switch token := token.(type) {
		case xml.StartElement:
			err = p.start(token, line)
		case xml.EndElement:
			err = p.end(spell(token.Name), line)
		case xml.CharData:
			p.text = append(p.text, token...)
		case xml.Directive:
			if p.nodes == 0 && bytes.HasPrefix(token, []byte("DOCTYPE")) {
				d.Entity, err = entities(token, data)
			}
		}
		if errors.Is(err, io.EOF) {
			return &p.tree, p.finish()
		} else if err != nil {
			return &p.tree, err
		}
	}
}

// settle puts the pending text into the innermost open element, which it returns.
func (p *parser) settle() tag {
	parent, text := p.open[len(p.open)-1], string(p.text)
	p.text = p.text[:0]
	if last := len(parent.children) - 1; last >= 0 && !parent.children[last].isAttribute() {
		parent.children[last].tail = text
	} else {
		parent.text = text
	}
	return parent
}

func (p *parser) start(start xml.StartElement, line int) error {
	p.nodes += 1 + len(start.Attr)
	switch {
	case len(p.open) > maxDepth:
		return fault.Limit.Errorf("it is nested deeper than the limit of %d levels", maxDepth)
	case p.nodes > maxNodes:
		return fault.Limit.Errorf("it has more than the limit of %d elements and attributes", maxNodes)
	}
	parent := p.settle()
	element, parted := parent.add(spell(start.Name))
	if parted && p.shuffled.node == nil && parent.node != p.top {
		p.shuffled = parent
	}
	for _, attr := range start.Attr {
		attribute, _ := element.add("@" + spell(attr.Name))
		attribute.text = attr.Value
	}
	p.open = append(p.open, tag{element, line})
	return nil
}

func (p *parser) end(name string, line int) error {
	element := p.settle()
	switch closer := content.Abridge(name, maxQuoted); {
	case element.node == p.top:
		return fmt.Errorf("it is not well-formed XML (</%s> on line %d closes nothing)", closer, line)
	case element.name != name:
		return fmt.Errorf("it is not well-formed XML (%s is closed by </%s> on line %d)", element, closer, line)
	}
	if p.mixed.node == nil && element.hasElements() && element.ownText() != "" {
		p.mixed = element
	}
	p.open = p.open[:len(p.open)-1]
	return nil
}

func (p *parser) finish() error {
	switch last := p.settle(); {
	case last.node != p.top:
		return fmt.Errorf("its XML is cut short: %s is not closed", last)
	case p.nodes == 0:
		return errors.New("it has no XML element")
	}
	return nil
}

// flaws returns a note on what was read past, if anything was.
func (t *tree) flaws() []string {
	if t.flaw == nil {
		return nil
	}
	return []string{fmt.Sprintf("Faults in the XML were read past (%s): an unknown entity stays as written, "+
		"and a forbidden character is \uFFFD. No DTD or external entity is read.", describe(t.flaw))}
}

package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// The parts of a description, by which a reader asks for more.
const (
	partProse     = "description"
	partArguments = "arguments"
	partResponse  = "response"
)

const (
	// maxDescription and maxLines leave room, in a window of 16,000 bytes and 1,800 lines, for a heading and a note.
	maxDescription = 14_500
	maxLines       = 1700
	// maxProse and maxShape are the shares of a description that is not of one part.
	maxProse    = 2500
	maxShape    = 4000
	maxHeadline = 120
)

// A Description tells a model how to use an operation.
type Description struct {
	Text string
	// Folded is one of the parts that Text does not show in full, or empty.
	Folded string
}

// Headline says in one line what op does.
func (op *Operation) Headline() string {
	line, _, _ := strings.Cut(cmp.Or(op.Summary, op.Description, op.Method+" "+op.Path), "\n")
	return content.Abridge(strings.TrimSpace(line), maxHeadline)
}

// Prose returns all that the document says of op in words.
func (op *Operation) Prose() string {
	prose := cmp.Or(op.Description, op.Summary, op.Method+" "+op.Path)
	if !strings.HasPrefix(prose, op.Summary) {
		prose = op.Summary + "\n\n" + prose
	}
	if op.Deprecated {
		prose = "Deprecated. " + prose
	}
	return prose
}

// IsPart reports whether text starts as the name of a part does.
func IsPart(text string) bool {
	root, _ := cutRoot(text)
	return root != ""
}

func cutRoot(path string) (root, steps string) {
	if path == partProse {
		return partProse, ""
	}
	for _, root := range []string{partArguments, partResponse} {
		if steps, ok := cutStep(path, root); ok {
			return root, steps
		}
	}
	return "", path
}

// Describe gives op's prose, its arguments and its response, or else just the
// part at path, such as "response.items.owner". It reads no more of the
// document than it shows.
func (op *Operation) Describe(path string) (Description, error) {
	op.document.mu.Lock()
	defer op.document.mu.Unlock()
	switch root, steps := cutRoot(strings.TrimSpace(path)); {
	case root == partProse:
		return Description{Text: shortened(op.Prose(), maxDescription)}, nil
	case root == partResponse:
		return op.describeResponse(steps, maxDescription)
	case root == partArguments || steps != "":
		return op.describeArguments(steps, maxDescription)
	}
	whole := Description{Text: shortened(op.Prose(), maxProse)}
	response, _ := op.describeResponse("", maxShape) // only steps can be wrong
	arguments, _ := op.describeArguments("", maxDescription-len(whole.Text)-len(response.Text))
	if whole.Text != op.Prose() {
		whole.Text += fmt.Sprintf(" (the rest is part %q)", partProse)
	}
	whole.Text = strings.TrimSpace(whole.Text + "\n\n" + arguments.Text + "\n\n" + response.Text)
	whole.Folded = cmp.Or(arguments.Folded, response.Folded)
	return whole, nil
}

// shortened cuts prose to size bytes, and to [maxLines].
func shortened(prose string, size int) string {
	prose = content.Abridge(prose, size)
	if lines := strings.Split(prose, "\n"); len(lines) > maxLines {
		return strings.Join(lines[:maxLines], "\n") + "…"
	}
	return prose
}

// introduction gives the prose of a part, and its enum, which is too long to be shown elsewhere.
func (c *compiler) introduction(p part, budget int) (d Description, isAll bool) {
	if prose := shortened(plain(p.schema.description), maxProse); prose != "" && p.skip == 0 {
		d.Text = prose + "\n\n"
	}
	leaves := c.leaves(p.schema)
	var values []string
	for _, f := range leaves {
		if f.kind == jsonx.Object {
			return d, false
		}
		if len(values) == 0 || len(f.kinds) == 1 {
			values = append(values, f.enum...)
		}
	}
	if len(values) <= briefDetail.enum && len(strings.Join(values, "|")) <= maxShapeEnum {
		return d, false
	}
	values = values[min(p.skip, len(values)):]
	d.Text += "Values of " + p.path + ":"
	var listed strings.Builder
	for i, value := range values {
		value = content.Abridge(value, maxProse)
		if len(d.Text)+listed.Len()+len(value) > budget {
			fmt.Fprintf(&listed, " … %d more", len(values)-i)
			d.Folded = p.continued(i)
			break
		}
		listed.WriteString(" " + value)
	}
	d.Text += listed.String()
	return d, true
}

func (op *Operation) describeResponse(steps string, budget int) (Description, error) {
	const maxNote = 200
	c, replies := &op.document.schemas, op.document.replies(op.written.unsplit())
	if len(replies) == 0 {
		return Description{Text: "Response: the document does not say."}, nil
	}
	first := replies[0]
	p, err := c.descend(part{path: partResponse, schema: c.compile(first.schema, 0)}, steps)
	if err != nil {
		return Description{}, err
	}
	if p.path != partResponse {
		d, isAll := c.introduction(p, budget)
		if !isAll {
			var shape string
			shape, d.Folded = c.shapeOf(p, budget-len(d.Text))
			d.Text += p.path + ": " + content.Abridge(shape, budget)
		}
		return d, nil
	}
	var d Description
	var others []string
	for _, other := range replies[1:] {
		others = append(others, other.label())
	}
	var also string
	if len(others) > 0 {
		also = "\nAlso: " + content.Abridge(strings.Join(slices.Compact(others), ", "), maxNote)
	}
	d.Text = "Response " + content.Abridge(first.label(), maxNote) + ": "
	budget -= len(d.Text) + len(also)
	switch err := cmp.Or(first.err, p.schema.err); {
	case err != nil:
		d.Text += "its schema cannot be read: " + content.Abridge(err.Error(), maxNote)
	case len(c.objectsIn(p.schema)) == 0 && first.example != nil:
		d.Text += "for example " + content.Abridge(jsonx.Compact(first.example.Raw), budget)
	case len(p.schema.forms()) == 0:
		d.Text += content.Abridge(cmp.Or(content.OneLine(plain(first.about)), "the document gives no shape"), maxNote)
	default:
		var shape string
		shape, d.Folded = c.shapeOf(p, budget)
		d.Text += content.Abridge(shape, budget+maxNote)
	}
	d.Text += also
	return d, nil
}

func (r reply) label() string { return strings.TrimSpace(r.status + " " + r.mediaType) }

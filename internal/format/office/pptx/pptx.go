// Package pptx turns a presentation into Markdown, with a section for each slide.
package pptx

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/drawing"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// A converter writes one presentation.
type converter struct {
	archive *parts.Archive
	w       *markdown.Writer
	whole   bool
	layouts map[string]*layout
	// authors are the names of those who commented, by id.
	authors map[string]string
}

// Document converts a presentation. Its slides are in the order of its list, whatever their files are called.
func Document(src format.Source, options format.Options) (*document.Document, error) {
	archive := parts.Open(src)
	main := archive.Part(archive.Main())
	c := &converter{
		archive: archive, w: markdown.NewWriter(options.Plain, archive.Fail), whole: options.Whole,
		layouts: map[string]*layout{}, authors: map[string]string{},
	}
	for _, author := range cmp.Or(main.Related("authors"), main.Related("commentAuthors")).Children() {
		c.authors[author.Attr("id")] = author.Attr("name")
	}
	var titles []string
	for entry := range archive.Tree(main.Name).Child("sldIdLst").All("sldId") {
		titles = append(titles, c.slide(len(titles)+1, archive.Part(main.Target(entry.Ref("id")))))
	}
	if err := archive.Err(); err != nil {
		return nil, err
	}
	d := c.w.Document()
	// A slide's own title outranks the words of others, and its number outranks any title.
	for i, title := range slices.Backward(titles) {
		if title != "" {
			d.Anchors[title] = d.Headings[i]
		}
	}
	for i, heading := range d.Headings {
		for _, prefix := range []string{"", "slide-", "slide=", "page="} {
			d.Anchors[prefix+strconv.Itoa(i+1)] = heading
		}
	}
	return d, nil
}

// slide writes a slide, and returns its title.
func (c *converter) slide(number int, part *parts.Part) string {
	root := c.archive.Tree(part.Name)
	s := slide{converter: c, part: part, layout: c.layout(part.OfKind("slideLayout"))}
	for shape := range root.All("sp") {
		if kind := placeholder(shape).Attr("type"); s.title == nil && (kind == "title" || kind == "ctrTitle") {
			s.title = shape
		}
	}
	heading, title := "Slide "+strconv.Itoa(number), drawing.Words(s.title)
	if root.Attr("show") != "" && !root.Flag("show") {
		heading += " (hidden)"
	}
	if title != "" {
		heading += ": " + title
	}
	c.w.Heading(1, heading, "slide-"+strconv.Itoa(number))
	for link := range s.title.Child("txBody").All("hlinkClick") {
		if part.Link(link.Ref("id")) != "" {
			s.title = nil // a heading has no links, so it is written again
		}
	}
	s.shapes(root.Child("cSld", "spTree"))
	if name := part.OfKind("notesSlide"); name != "" {
		c.speakerNotes(c.archive.Part(name))
	}
	c.comments(part.Related("comments"))
	return title
}

func (c *converter) speakerNotes(part *parts.Part) {
	text := c.w.Nested(func(w *markdown.Writer) {
		for shape := range c.archive.Tree(part.Name).All("sp") {
			if !isFurniture(shape) {
				drawing.Text(w, part, shape.Child("txBody"))
			}
		}
	})
	if text != "" {
		c.w.Paragraph("Speaker notes:\n" + text)
	}
}

func (c *converter) comments(list *parts.Node) {
	for comment := range list.All("cm") {
		for _, n := range slices.AppendSeq([]*parts.Node{comment}, comment.All("reply")) {
			c.w.Paragraph(markdown.Comment(c.authors[n.Attr("authorId")], cmp.Or(n.Child("text").Text(), drawing.Words(n.Child("txBody")))))
		}
	}
}

package docx

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// A field is an instruction and then its saved result, which is what is shown.
// Both may hold other fields, and run across paragraphs.
type field struct {
	instruction []byte
	// form holds the state of a check box or a drop-down list.
	form *parts.Node
	// silent is set while text is not shown.
	silent, shown bool
	link          string
}

// fields are those that have begun and not ended, from the outermost.
type fields []field

func (f fields) innermost() field {
	if len(f) == 0 {
		return field{}
	}
	return f[len(f)-1]
}

func (f *fields) begin(form *parts.Node) { *f = append(*f, field{form: form, silent: true}) }

func (f fields) instruct(text string) {
	if len(f) > 0 {
		f[len(f)-1].instruction = append(f[len(f)-1].instruction, text...)
	}
}

func (s *story) fieldMark(n *parts.Node) {
	switch n.Attr("fldCharType") {
	case "begin":
		s.fields.begin(n.Child("ffData"))
	case "separate":
		s.showField()
	case "end":
		s.endField()
	}
}

// showField ends the instruction of the innermost field, and writes the results that are not saved as text.
func (s *story) showField() {
	last := len(s.fields) - 1
	if last < 0 || s.fields[last].shown {
		return
	}
	f, outer := &s.fields[last], s.fields[:last].innermost()
	f.shown, f.silent, f.link = true, outer.silent, outer.link
	name, arguments, _ := strings.Cut(strings.TrimSpace(string(f.instruction)), " ")
	switch name = strings.ToUpper(name); name {
	case "HYPERLINK":
		f.link = hyperlink(arguments)
	case "PAGE", "NUMPAGES", "SECTIONPAGES":
		f.silent = f.silent || s.inMargin
	case "EQ":
		s.add("{EQ "+arguments+"}", runStyle{})
	case "FORMCHECKBOX", "FORMDROPDOWN":
		s.add(answer(f.form), runStyle{})
	}
}

func (s *story) endField() {
	s.showField()
	s.fields = s.fields[:max(len(s.fields)-1, 0)]
}

// hyperlink reads arguments such as "https://example.com" \l "place" \o "tip".
func hyperlink(arguments string) string {
	var words []string
	for i, piece := range strings.Split(arguments, `"`) {
		if quoted := i%2 == 1; quoted {
			words = append(words, piece)
		} else {
			words = append(words, strings.Fields(piece)...)
		}
	}
	var link, fragment string
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case word == `\l` && i+1 < len(words):
			i++
			fragment = words[i]
		case word == `\o` || word == `\t` || word == `\*`:
			i++
		case len(word) != 2 || word[0] != '\\':
			link = cmp.Or(link, word)
		}
	}
	return markdown.WithFragment(link, fragment)
}

// answer returns what was ticked or chosen in a form.
func answer(form *parts.Node) string {
	if box := form.Child("checkBox"); box != nil {
		if cmp.Or(box.Child("checked"), box.Child("default")).On() {
			return "☒"
		}
		return "☐"
	}
	list := form.Child("ddList")
	entries := slices.Collect(list.All("listEntry"))
	if at := cmp.Or(list.Child("result"), list.Child("default")).Int("val", 0); 0 <= at && at < len(entries) {
		return entries[at].Val()
	}
	return ""
}

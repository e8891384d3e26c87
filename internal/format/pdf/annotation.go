package pdf

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"
)

// The kinds of annotation that are not comments, or not only that.
const (
	linkAnnotation      = 2
	lineAnnotation      = 4
	strikeOutAnnotation = 12
	popupAnnotation     = 16
	widgetAnnotation    = 20
)

// readAnnotations reads what lies on top of a page: links, fields, strokes and comments.
func (s *scene) readAnnotations() {
	const hidden, notOnScreen = 1 << 1, 1 << 5
	for i := range s.Call("FPDFPage_GetAnnotCount", s.handle) {
		annotation := s.Call("FPDFPage_GetAnnot", s.handle, i)
		if annotation != 0 && s.Call("FPDFAnnot_GetFlags", annotation)&(hidden|notOnScreen) == 0 {
			s.readAnnotation(annotation)
		}
		s.Call("FPDFPage_CloseAnnot", annotation)
	}
}

func (s *scene) readAnnotation(annotation int) {
	switch s.Call("FPDFAnnot_GetSubtype", annotation) {
	case popupAnnotation:
		return
	case widgetAnnotation:
		s.readField(annotation)
		return
	case linkAnnotation:
		s.readLink(annotation)
		return
	case strikeOutAnnotation:
		s.drawn.Struck = append(s.drawn.Struck, s.areasOf(annotation)...)
	case lineAnnotation:
		const pointSize = 8
		if s.Call("FPDFAnnot_GetLine", annotation, s.Scratch(), s.Scratch()+pointSize) != 0 {
			s.drawn.Slants = append(s.drawn.Slants, rectOf(s.Results()))
		}
	}
	if comment := oneLine(s.Text("FPDFAnnot_GetStringValue", annotation, s.keys.contents)); comment != "" {
		s.remarks = append(s.remarks, markdown.Label("Comment", comment))
	}
}

// readLink keeps only a link that leads out of the file.
func (s *scene) readLink(annotation int) {
	action := s.Call("FPDFLink_GetAction", s.Call("FPDFAnnot_GetLink", annotation))
	address, otherFile := s.Bytes("FPDFAction_GetURIPath", s.Document, action), s.Bytes("FPDFAction_GetFilePath", action)
	if target := oneLine(cmp.Or(address, otherFile)); target != "" {
		for _, area := range s.areasOf(annotation) {
			s.drawn.Links = append(s.drawn.Links, layout.Link{Box: area, Target: target})
		}
	}
}

// areasOf returns the stretches of text that an annotation marks, or else its whole rectangle.
func (s *scene) areasOf(annotation int) (areas []layout.Box) {
	for i := range s.Call("FPDFAnnot_CountAttachmentPoints", annotation) {
		corners := s.Struct("FPDFAnnot_GetAttachmentPoints", annotation, i)
		area := rectOf(corners)
		copy(corners[:4], corners[4:])
		areas = append(areas, area.Union(rectOf(corners)))
	}
	if len(areas) == 0 {
		areas = append(areas, rectOf(s.Struct("FPDFAnnot_GetRect", annotation)))
	}
	return areas
}

// oneLine makes a title, a label or a comment fit on one line.
func oneLine(text string) string {
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), isBreak), " ")
}

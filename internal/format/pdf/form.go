package pdf

import (
	"cmp"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"
)

// The kinds of field that have something to say.
const (
	checkBox = 2 + iota
	radioButton
	comboBox
	listBox
	textField
)

const passwordFlag = 1 << 13

// openForm gives PDFium a viewer that has a version and none of the callbacks.
func (r *reader) openForm() {
	viewer := r.Call("calloc", r.Call("FPDF_FORMFILLINFO_Size"), 1)
	r.Memory(viewer, 1)[0] = 1
	r.form = r.Call("FPDFDOC_InitFormFillEnvironment", r.Document, viewer)
}

func (s *scene) readField(annotation int) {
	if s.Call("FPDFAnnot_GetFormFieldType", s.form, annotation) < 0 {
		// The file does not list the field, as when its page was taken from another. This adds it.
		s.Call("FORM_OnAfterLoadPage", s.handle, s.form)
	}
	field := layout.Field{Box: rectOf(s.Struct("FPDFAnnot_GetRect", annotation))}
	switch s.Call("FPDFAnnot_GetFormFieldType", s.form, annotation) {
	case checkBox, radioButton:
		field.Value = layout.Unticked
		if s.isTicked(annotation) {
			field.Value = layout.Ticked
		}
	case comboBox, listBox:
		field.Value = cmp.Or(s.chosen(annotation), s.fieldText("FPDFAnnot_GetFormFieldValue", annotation))
	case textField:
		field.Value = s.fieldText("FPDFAnnot_GetFormFieldValue", annotation)
		if field.Value != "" && s.Call("FPDFAnnot_GetFormFieldFlags", s.form, annotation)&passwordFlag != 0 {
			field.Value = "••••" // as a viewer shows it
		}
	}
	if field.Value != "" {
		field.Name = cmp.Or(s.fieldText("FPDFAnnot_GetFormFieldAlternateName", annotation), s.fieldText("FPDFAnnot_GetFormFieldName", annotation))
		s.drawn.Fields = append(s.drawn.Fields, field)
	}
}

// isTicked goes by the state that a box is drawn in or, if it has none, by its field's value.
func (s *scene) isTicked(annotation int) bool {
	state := s.Text("FPDFAnnot_GetStringValue", annotation, s.keys.state)
	if state == "" {
		value := s.fieldText("FPDFAnnot_GetFormFieldValue", annotation)
		isAlone := s.Call("FPDFAnnot_GetFormControlCount", s.form, annotation) == 1
		if isAlone || value == s.fieldText("FPDFAnnot_GetFormFieldExportValue", annotation) {
			state = value
		}
	}
	return state != "" && state != "Off"
}

func (s *scene) fieldText(function string, annotation int) string {
	return oneLine(s.Text(function, s.form, annotation))
}

// chosen returns the labels of the options that are selected.
func (s *scene) chosen(annotation int) string {
	var labels []string
	for i := range s.Call("FPDFAnnot_GetOptionCount", s.form, annotation) {
		if s.Call("FPDFAnnot_IsOptionSelected", s.form, annotation, i) != 0 {
			labels = append(labels, oneLine(s.Text("FPDFAnnot_GetOptionLabel", s.form, annotation, i)))
		}
	}
	return strings.Join(labels, ", ")
}

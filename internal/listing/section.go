package listing

import "slices"

var (
	// pagingSections hold nothing but the paging, and aboutSections whatever a body says of itself.
	pagingSections = []string{"links", "link", "paging", "pagination", "pager", "page", "pages", "pageinfo", "pageable", "cursor", "cursors"}
	aboutSections  = []string{"meta", "metadata", "responsemetadata", "info", "resultinfo", "view", "d", "searchinformation"}
)

func isSection(name string) bool {
	return slices.Contains(pagingSections, name) || slices.Contains(aboutSections, name)
}

// readsAsSection reports whether an object of any name speaks of the list beside it. It must be
// no thing and have no list of its own, and must tell of a next page, or of a position and a count.
func readsAsSection(f field) bool {
	members := fieldsOf(f.value, f.path)
	isOwnData := func(m field) bool { return m.value.IsArray() || isRecordKey(m) }
	if slices.ContainsFunc(members, isOwnData) {
		return false
	}
	var hasPosition, hasCount bool
	for _, m := range members {
		if m.value.IsObject() && slices.Contains([]string{"paging", "pagination"}, m.name) {
			return true
		}
		switch sign, isSign := m.asSign(); {
		case !isSign:
		case sign.role == itemCount, sign.role == pageCount:
			hasCount = true
		case sign.isVague:
		case sign.role == offset, sign.role == pageNumber:
			hasPosition = true
		case sign.role == pointer, sign.role == moreFlag, sign.role == lastFlag:
			return true
		}
	}
	return hasPosition && hasCount
}

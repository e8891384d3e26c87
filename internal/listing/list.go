package listing

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"
)

// isList reports whether f is an array of items, and not one that only stands beside them.
func isList(f field, siblings []field) bool {
	if !f.value.IsArray() || isLinkList(f) || slices.Contains(troubles, f.name) {
		return false
	}
	mayHoldItems := func(other field) bool {
		isBeside := slices.Contains(asides, other.name) || slices.Contains(troubles, other.name) || isSection(other.name)
		return other.value.Type == gjson.JSON && !isBeside
	}
	return !slices.Contains(asides, f.name) || !slices.ContainsFunc(siblings, mayHoldItems)
}

// isItemMap reports whether f holds items by their names: it has several objects, which all begin alike.
func isItemMap(f field) bool {
	if !f.value.IsObject() || isSection(f.name) {
		return false
	}
	items, first := 0, ""
	for item := range f.value.Values() {
		first = cmp.Or(first, firstKey(item))
		if !item.IsObject() || firstKey(item) != first {
			return false
		}
		items++
	}
	return items > 1
}

func firstKey(object gjson.Result) string {
	for key := range object.All() {
		return key.Str
	}
	return ""
}

func (f field) firstItem() gjson.Result {
	for item := range f.value.Values() {
		return item
	}
	return gjson.Result{}
}

func (f field) length() (n int) {
	for range f.value.Values() {
		n++
	}
	return n
}

func isJustAList(f field) bool { return slices.Contains(listKeys, f.name) }

func listsUnder(lists []field, holder string) []field {
	return keep(lists, func(f field) bool { return isWithin(f.path, holder) })
}

// mainList returns the list that holder is about. One of its own with a name such as "items"
// comes first, then one of objects, and then the longest.
func mainList(lists []field, holder string) (main field, found bool) {
	lists = listsUnder(lists, holder)
	isNamed := func(f field) bool { return isJustAList(f) && f.holder == holder }
	holdsObjects := func(f field) bool { return f.firstItem().Type == gjson.JSON }
	for _, isLikelier := range []func(field) bool{isNamed, holdsObjects} {
		if likelier := keep(lists, isLikelier); len(likelier) > 0 {
			lists = likelier
		}
	}
	most := -1
	for _, list := range lists {
		if n := list.length(); n > most {
			main, most = list, n
		}
	}
	return main, len(lists) > 0
}

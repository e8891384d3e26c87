package listing

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"
)

// isList reports whether f is an array of items, and not one that only stands beside them.
func isList(f field, siblings []field) bool {
	if !f.value.IsArray() || isLinkList(f) || troubles[f.name] {
		return false
	}
	mayHoldItems := func(other field) bool {
		isBeside := asides[other.name] || troubles[other.name] || isSection(other.name)
		return other.value.Type == gjson.JSON && !isBeside
	}
	return !asides[f.name] || !slices.ContainsFunc(siblings, mayHoldItems)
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

func isJustAList(f field) bool { return listKeys[f.name] }

func listsUnder(lists []field, holder string) []field {
	return keep(lists, func(f field) bool { return isWithin(f.path, holder) })
}

// mainList returns the list that holder is about: the longest of its own that has a name such as "items", or else the longest.
func mainList(lists []field, holder string) (_ field, found bool) {
	lists = listsUnder(lists, holder)
	if named := keep(lists, func(f field) bool { return isJustAList(f) && f.holder == holder }); len(named) > 0 {
		lists = named
	}
	if len(lists) == 0 {
		return field{}, false
	}
	return slices.MaxFunc(lists, func(a, b field) int { return a.length() - b.length() }), true
}

package listing

import (
	"math"
	"slices"

	"github.com/tidwall/gjson"
)

// An envelope is an object that may speak of a list.
type envelope struct {
	path    string
	members []field
	// lists are those in it or under it.
	lists []field
	// candidates are the members, its own and its sections', whose names have a role.
	candidates []field
}

// bearsOut reports whether the envelope shows that f speaks of the list. An
// order's total does not, and neither does a package called next.
func (e envelope) bearsOut(f field) bool {
	if e.speaksOfPagesBeside(f) {
		return !f.isVague || len(e.lists) > 0 || linkIn(f) != ""
	}
	isRecord := slices.ContainsFunc(e.members, func(m field) bool { return recordKeys[m.name] })
	switch {
	case f.role == itemCount && e.addsUpTo(f):
		return false
	case !f.isVague:
		return true
	case f.role == pointer && linkIn(f) != "":
		return e.path == "" || f.inSection || !isRecord
	case isRecord || len(e.lists) == 0:
		return false
	case f.inSection || slices.ContainsFunc(e.candidates, func(other field) bool { return other.role != f.role }):
		return true
	case f.name == "count" && len(e.members) > 2 && !slices.ContainsFunc(e.lists, isJustAList):
		return false
	case f.role == itemCount:
		return !slices.ContainsFunc(e.members, isFigure)
	}
	return f.role == pointer || f.role == moreFlag || f.role == lastFlag
}

func (e envelope) speaksOfPagesBeside(f field) bool {
	return slices.ContainsFunc(e.candidates, func(other field) bool { return !other.isVague && other.role != f.role })
}

func isJustAList(f field) bool { return listKeys[f.name] }

// isFigure reports whether f is a number of the data, among which a total is one more.
func isFigure(f field) bool {
	return f.value.Type == gjson.Number && !statusKeys[f.name] && !isBookkeeping(f.name)
}

// addsUpTo reports whether count is the sum of some amount that each item of a list has.
func (e envelope) addsUpTo(count field) bool {
	total, _ := count.number()
	for _, list := range e.lists {
		for _, amount := range fieldsOf(list.value.Get("0"), "") {
			if !amountKeys[amount.name] {
				continue
			}
			var once, byQuantity float64
			for item := range list.value.Values() {
				value := member(item, amount.name).Float()
				once += value
				byQuantity += value * member(item, "quantity", "qty").Float()
			}
			if math.Round(once) == float64(total) || math.Round(byQuantity) == float64(total) {
				return true
			}
		}
	}
	return false
}

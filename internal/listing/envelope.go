package listing

import (
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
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
	company := keep(e.candidates, func(other field) bool { return other.role != f.role })
	isLink, isOutermost := f.role == pointer && linkIn(f) != "", e.path == "" || f.inSection
	switch {
	case f.isVague && f.role == pointer && f.value.IsObject():
		return isOutermost && (isLink || len(e.lists) > 0) // further in, it is an item of that name
	case slices.ContainsFunc(company, isSure):
		return isSure(f) || len(e.lists) > 0 || isLink
	case f.role == itemCount && slices.ContainsFunc(e.lists, f.isSumOf):
		return false
	case isSure(f):
		return true
	case isLink:
		return isOutermost || !e.isRecord() || slices.ContainsFunc(e.lists, isJustAList)
	case e.isRecord() || len(e.lists) == 0:
		return false
	case f.inSection || len(company) > 0:
		return true
	case f.role == itemCount || f.role == pageCount:
		return !e.hasDataBeside(f)
	}
	return f.role == pointer || f.role == moreFlag || f.role == lastFlag
}

func isSure(f field) bool { return !f.isVague }

// isRecord reports whether the envelope is a thing, such as an order, and no mere wrapper of a list.
func (e envelope) isRecord() bool {
	holdsResults := slices.ContainsFunc(e.lists, func(f field) bool { return slices.Contains(resultKeys, f.name) })
	return !holdsResults && slices.ContainsFunc(e.members, isRecordKey)
}

func isRecordKey(f field) bool { return slices.Contains(recordKeys, f.name) }

// hasDataBeside reports whether count is just one of several facts, such as the total among passed and failed.
func (e envelope) hasDataBeside(count field) bool {
	holdsWords := e.lists[0].firstItem().Type == gjson.String
	textIsData := (holdsWords || count.name == "count") && !slices.ContainsFunc(e.lists, isJustAList)
	return slices.ContainsFunc(e.members, func(f field) bool {
		isData := f.value.Type == gjson.Number || f.value.Type == gjson.String && textIsData
		return isData && !slices.Contains(statusKeys, f.name) && !isBookkeeping(f.name)
	})
}

// isSumOf reports whether f is the sum of some amount that each item of list has.
func (f field) isSumOf(list field) bool {
	const maxSummed = 64 << 10 // an order is short, and each amount costs a pass
	if len(list.value.Raw) > maxSummed {
		return false
	}
	total, _ := f.number()
	var amounts []string // as gjson paths
	for _, amount := range fieldsOf(list.firstItem(), "") {
		if amount.value.Float() != 0 && !slices.Contains(recordKeys, amount.name) {
			amounts = append(amounts, gjson.Escape(amount.key))
		}
	}
	if list.firstItem().Type == gjson.Number && !isJustAList(list) {
		amounts = []string{"@this"}
	}
	for _, amount := range amounts {
		var once, byQuantity float64
		place, isSerial := 0.0, true
		for item := range list.value.Values() {
			value := item.Get(amount).Float()
			once += value
			byQuantity += value * member(item, "quantity", "qty").Float()
			place++
			isSerial = isSerial && value == place // 1, 2 and 3 add up to a total of 6 by chance
		}
		if !isSerial && (math.Round(once) == float64(total) || math.Round(byQuantity) == float64(total)) {
			return true
		}
	}
	return false
}

var namedCount = lazy.Regexp(`^(?:total|numberof|num)(.+?)(?:count)?$|^(.+)(?:count|total)$`)

// namedCounts returns the counts that name their list, as total_users and user_count do beside users.
func (e envelope) namedCounts() (counts []field) {
	isThing := slices.ContainsFunc(e.members, isRecordKey)
	for _, f := range e.members {
		if _, isNumber := f.number(); !isNumber || meaningOf(f.name).role != noRole {
			continue
		}
		parts := namedCount.Get().FindStringSubmatch(f.name)
		if parts == nil {
			continue
		}
		noun := parts[1] + parts[2]
		at := slices.IndexFunc(e.lists, func(list field) bool { return list.name == noun || list.name == noun+"s" })
		// A post may show a few of its comments, and is no page of them.
		isPreview := isThing && !strings.HasPrefix(f.name, "total")
		if at >= 0 && !isPreview && !f.isSumOf(e.lists[at]) {
			f.role, f.holder = itemCount, e.lists[at].path
			counts = append(counts, f)
		}
	}
	return counts
}

// loneItem returns, as a list, the element that is all that an XML envelope holds of one.
func (e envelope) loneItem() (_ field, found bool) {
	elements := keep(e.members, func(f field) bool { return f.value.IsObject() && !isSection(f.name) })
	if len(e.lists) > 0 || len(elements) != 1 || !slices.ContainsFunc(e.candidates, isSure) {
		return field{}, false
	}
	item := elements[0]
	item.value = gjson.Parse("[" + item.value.Raw + "]")
	return item, true
}

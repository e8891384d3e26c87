package listing

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// A Doubt is what speaks against the end of a list. The zero value is for when nothing does.
type Doubt struct {
	// Evidence is a clause.
	Evidence string
	// CountKey is the key of the count, if that is the evidence.
	CountKey string
	// Next is a filter that may lead to the next page, or "" if the page has a link that needs none.
	Next string
}

// Unfollowed returns the sign by which the last of pages points on: a link, a cursor or a flag.
func Unfollowed(pages []*Page) Doubt {
	p := pages[len(pages)-1]
	// A feed points on even when it has run dry, for a later call.
	ranDry := len(pages) > 1 && length(p.lists, "") == 0
	if !ranDry && linkHeader(p.Header["Link"], "next") != "" {
		return Doubt{Evidence: "the Link header names a next page"}
	}
	cursors := slices.DeleteFunc(p.all(pointer), func(f field) bool { return ranDry || !p.leadsOn(f) })
	if f, found := p.bodyLink(); found && len(cursors) > 0 {
		return Doubt{Evidence: f.evidence()}
	}
	if len(cursors) > 0 {
		// A name such as "cursor" may be this page's own, so one such as "nextCursor" comes first.
		f := cursors[max(slices.IndexFunc(cursors, func(f field) bool { return !f.isVague }), 0)]
		return Doubt{Evidence: f.evidence(), Next: p.nextByPointer(f)}
	}
	for _, f := range p.signs {
		if f.isFlagOf(true) {
			return Doubt{Evidence: f.evidence(), Next: p.nextByFlag(f)}
		}
	}
	return Doubt{}
}

// isFlagOf reports whether f is a flag that says just that about a next page.
func (f field) isFlagOf(more bool) bool {
	isTrue, _ := f.flag()
	if f.role == lastFlag {
		return isTrue != more
	}
	return f.role == moreFlag && isTrue == more
}

func (f field) pointsNowhere() bool { return f.role == pointer && f.isBlank() }

func (f field) isBlank() bool { return jsonx.IsEmpty(f.value) || f.value.Str == "0" }

// leadsOn reports whether a pointer is to a page that was not read.
func (p *Page) leadsOn(f field) bool {
	deniesIt := func(other field) bool {
		outranks := other.isFlagOf(false) || f.isVague && other.pointsNowhere()
		return outranks && other.holder == f.holder
	}
	isEcho := f.value.Type == gjson.String && p.wasSent(f.value) && !strings.HasPrefix(f.name, "next")
	return !f.isBlank() && !isEcho && !slices.ContainsFunc(p.signs, deniesIt)
}

// saysLast reports whether the page states that none follows.
func (p *Page) saysLast() bool {
	isEnd := func(f field) bool { return f.isFlagOf(false) || f.pointsNowhere() }
	return len(p.Header["Link"]) > 0 || slices.ContainsFunc(p.signs, isEnd)
}

func (f field) evidence() string {
	const maxValue = 60
	if f.isHeader {
		return fmt.Sprintf("the headers have %s: %s", f.key, content.Abridge(f.value.Str, maxValue))
	}
	return fmt.Sprintf("the body has %s:%s", jsonx.Quote(f.key), content.Abridge(jsonx.Compact(f.value.Raw), maxValue))
}

// Uncounted returns the count by which pages, joined as whole, are less than their list.
// If the count is explained by where they began, it returns that as a sentence instead.
func Uncounted(pages []*Page, whole *Page) (_ Doubt, lateStart string) {
	first, last := pages[0], pages[len(pages)-1]
	if size, known := first.setting(pageSize); known && size == 0 {
		return Doubt{}, "" // only the count was asked for
	}
	counts := slices.Concat(last.all(itemCount), first.all(itemCount))
	for _, f := range counts {
		total, _ := f.number()
		read := length(whole.lists, f.holder)
		if read < 0 || total <= read {
			continue
		}
		skipped, isLate := first.skipped()
		skippedUnknown := isLate && skipped == 0
		if skipped+read >= total || skippedUnknown && last.saysLast() {
			lateStart = fmt.Sprintf("They are the last %d of %d items, since the first request began inside the list.", read, total)
			continue
		}
		evidence := fmt.Sprintf("%s, and %d item(s) were read", f.evidence(), read)
		return Doubt{evidence, f.key, last.nextByPosition(f.holder, total)}, ""
	}
	if lateStart != "" || len(whole.lists) == 0 {
		return Doubt{}, lateStart
	}
	for _, f := range last.all(pageCount) {
		total, _ := f.number()
		start, known := first.setting(pageNumber)
		reached := max(start, 1) + len(pages) - 1
		mayCountFromZero := known && start > 0 && last.saysLast()
		if reached < total && !mayCountFromZero {
			evidence := fmt.Sprintf("%s, and the last page read was number %d", f.evidence(), reached)
			return Doubt{evidence, f.key, last.nextByPosition(f.holder, 0)}, ""
		}
	}
	return Doubt{}, ""
}

// longest returns the longest of the lists under holder, and its length, which is -1 if there is none.
func longest(lists []field, holder string) (list field, length int) {
	length = -1
	for _, f := range lists {
		if !isWithin(f.path, holder) {
			continue
		}
		if n := int(f.value.Get("#").Int()); n > length {
			list, length = f, n
		}
	}
	return list, length
}

func length(lists []field, holder string) int {
	_, n := longest(lists, holder)
	return n
}

// setting returns the number that the page gives in a role, or else that its request did.
func (p *Page) setting(r role) (n int, known bool) {
	if signs := p.all(r); len(signs) > 0 {
		return signs[0].number()
	}
	return p.argument(r).number()
}

func (p *Page) argument(r role) field {
	for _, key := range slices.Sorted(maps.Keys(p.Arguments)) {
		if meaningOf(plain(key[strings.LastIndexByte(key, '[')+1:])).role == r {
			return field{key: key, value: gjson.Parse(jsonx.Quote(p.Arguments.Get(key)))}
		}
	}
	return field{}
}

// skipped reports whether items come before the page, and how many if it can tell.
func (p *Page) skipped() (items int, isLate bool) {
	if start, _ := p.setting(offset); start > 1 || start == 1 && !p.countsFromOne() {
		return start, true
	}
	if number, _ := p.setting(pageNumber); number > 1 {
		size, _ := p.setting(pageSize)
		if p.saysLast() {
			size = 0 // the numbers may start at 0
		}
		return (number - 1) * size, true
	}
	isLate = linkHeader(p.Header["Link"], "prev") != "" || slices.ContainsFunc(p.all(backPointer), func(f field) bool { return !f.isBlank() })
	for key := range p.Arguments {
		isLate = isLate || cursorName.MatchString(plain(key)) && p.Arguments.Get(key) != ""
	}
	return 0, isLate
}

// countsFromOne reports whether the page's offset is the number of its first item.
func (p *Page) countsFromOne() bool {
	return slices.ContainsFunc(p.all(offset), func(f field) bool { return f.name == "startindex" })
}

var cursorName = regexp.MustCompile(`cursor$|(?:page|next|continuation)token$|marker$|^(?:starting)?after$|^before$|^continue$`)

package listing

import (
	"fmt"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

var namesFiltered = lazy.Regexp(filteredCount)

// Uncounted returns the count by which pages, joined as whole, are less than their list.
// If the count is explained by where they began, it returns that as a sentence instead.
func Uncounted(pages []*Page, whole *Page) (_ Doubt, lateStart string) {
	first, last := pages[0], pages[len(pages)-1]
	size, known := first.setting(pageSize)
	if wantsOnlyCount := known && size == 0; wantsOnlyCount || len(whole.lists) == 0 {
		return Doubt{}, ""
	}
	counts := slices.Concat(last.all(itemCount), first.all(itemCount))
	if filtered := keep(counts, func(f field) bool { return namesFiltered.MatchString(f.name) }); len(filtered) > 0 {
		counts = filtered
	}
	for _, f := range counts {
		total, _ := f.number()
		read, fallsShort := whole.itemsAgainst(total, f.holder)
		if !fallsShort {
			continue
		}
		skipped, isLate := first.skipped()
		skippedUnknown := isLate && skipped == 0
		if skipped+read >= total || skippedUnknown && last.saysLast() {
			return Doubt{}, fmt.Sprintf("They are the last %d of %d items, since the first request began inside the list.", read, total)
		}
		evidence := fmt.Sprintf("%s, and %d item(s) were read", f.evidence(), read)
		return Doubt{evidence, f.key, last.nextByPosition(f.holder, total)}, ""
	}
	start, known := first.setting(pageNumber)
	reached := max(start, 1) + len(pages) - 1
	mayCountFromZero := known && start > 0 && last.saysLast()
	for _, f := range last.all(pageCount) {
		if total, _ := f.number(); reached < total && !mayCountFromZero {
			evidence := fmt.Sprintf("%s, and the last page read was number %d", f.evidence(), reached)
			return Doubt{evidence, f.key, last.nextByPosition(f.holder, 0)}, ""
		}
	}
	return Doubt{}, ""
}

// Full returns a doubt if p has all the items that its size allows, and says nothing of where its list ends.
func Full(p *Page) Doubt {
	size, _ := p.setting(pageSize)
	saysEnd := p.saysLast() || len(p.all(itemCount)) > 0 || len(p.all(pageCount)) > 0
	// A lone "size" may only count what the page has.
	isLimit := slices.ContainsFunc(p.all(pageSize), isSure) || p.argument(pageSize).key != ""
	if saysEnd || !isLimit || size <= 0 {
		return Doubt{}
	}
	if list, hasList := mainList(p.lists, ""); !hasList || list.length() != size {
		return Doubt{}
	}
	evidence := fmt.Sprintf("the page is full, with %d item(s), and does not say that it is the last", size)
	return Doubt{Evidence: evidence, Next: p.nextByPosition("", 0)}
}

// itemsAgainst counts the items under holder, and reports whether they are fewer than total, which may be that of any list there, or of all.
func (p *Page) itemsAgainst(total int, holder string) (items int, fallsShort bool) {
	inAll := 0
	for _, list := range listsUnder(p.lists, holder) {
		if list.length() == total {
			return total, false
		}
		inAll += list.length()
	}
	list, found := mainList(p.lists, holder)
	items = list.length()
	return items, found && items < total && inAll != total
}

var cursorArgument = lazy.Regexp(`cursor$|(?:page|next|continuation)token$|marker$|^(?:starting)?after$|^before$|^continue$`)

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
	for key := range p.Arguments {
		if cursorArgument.MatchString(plain(key)) && p.Arguments.Get(key) != "" {
			return 0, true
		}
	}
	pointsBack := slices.ContainsFunc(p.all(backPointer), func(f field) bool { return !f.isBlank() })
	return 0, pointsBack || linkHeader(p.Header["Link"], "prev") != ""
}

// countsFromOne reports whether the page's offset is the number of its first item.
func (p *Page) countsFromOne() bool {
	return slices.ContainsFunc(p.all(offset), func(f field) bool { return f.name == "startindex" || f.name == "startposition" })
}

package listing

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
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

// Unfollowed returns the sign by which the last of pages points on: a link, a cursor
// or a flag. next is the caller's filter that found no way on, if there is one.
func Unfollowed(pages []*Page, next string) Doubt {
	p := pages[len(pages)-1]
	// A feed links on even when it has run dry, for a later call. But an empty page with a new cursor is only sparse.
	ranDry := len(pages) > 1 && p.isEmpty()
	if !ranDry && linkHeader(p.Header["Link"], "next") != "" {
		return Doubt{Evidence: "the Link header names a next page"}
	}
	cursors := keep(p.all(pointer), p.leadsOn)
	if ranDry {
		cursors = keep(cursors, p.isNewCursor)
	}
	if f, found := p.bodyLink(); found && len(cursors) > 0 {
		return Doubt{Evidence: f.evidence()}
	}
	if len(cursors) > 0 {
		// A name such as "cursor" may be this page's own, so one such as "nextCursor" comes first.
		f := cursors[max(slices.IndexFunc(cursors, isSure), 0)]
		return Doubt{Evidence: f.evidence(), Next: p.nextByPointer(f)}
	}
	if flags := keep(p.signs, field.saysMore); len(flags) > 0 {
		return Doubt{Evidence: flags[0].evidence(), Next: p.nextByFlag(flags[0])}
	}
	// A caller who gave next expects pages. If it led to none, a weaker sign will do.
	ledNowhere := next != "" && len(pages) == 1
	if ledNowhere && !p.saysLast() {
		for _, f := range p.others {
			if mayBeCursor(f) && !p.wasSent(f.value) && !strings.Contains(next, f.key) {
				return Doubt{Evidence: f.evidence() + ", which may be a cursor", Next: p.nextByPointer(f)}
			}
		}
	}
	return Doubt{}
}

var (
	cursorLike    = lazy.Regexp(`^next|cursor|token|mark|scroll|continu|resum|forward`)
	notCursorLike = lazy.Regexp(`prev|sync|^start|^before`)
	opaqueText    = lazy.Regexp(`^[\w+/=-]*[a-z][\w+/=-]*\d[\w+/=-]{8,}$`)
	identifier    = lazy.Regexp(`(?:id|tag|version|sha|hash|name)$`)
)

// mayBeCursor reports whether f's name hints at a cursor, or its value is a token that nothing explains.
func mayBeCursor(f field) bool {
	if f.value.Str == "" || wordsOrVersion.MatchString(f.value.Str) || notCursorLike.MatchString(f.name) {
		return false
	}
	return cursorLike.MatchString(f.name) || opaqueText.MatchString(f.value.Str) && !identifier.MatchString(f.name)
}

// leadsOn reports whether a pointer is to a page that was not read.
func (p *Page) leadsOn(f field) bool {
	deniesIt := func(other field) bool {
		outranks := other.saysNoMore() || f.isVague && other.pointsNowhere()
		return outranks && other.holder == f.holder
	}
	isEcho := f.value.Type == gjson.String && p.wasSent(f.value) && !strings.HasPrefix(f.name, "next")
	return !f.isBlank() && !isEcho && !slices.ContainsFunc(p.signs, deniesIt)
}

func (p *Page) isEmpty() bool {
	list, found := mainList(p.lists, "")
	return found && !hasMembers(list.value)
}

func (p *Page) isNewCursor(f field) bool {
	_, isNumber := f.number()
	isOpaque := !isNumber && linkIn(f) == ""
	return isOpaque && isSure(f) && !p.wasSent(f.value)
}

// saysLast reports whether the page states that none follows.
func (p *Page) saysLast() bool {
	isEnd := func(f field) bool { return f.saysNoMore() || f.pointsNowhere() }
	return len(p.Header["Link"]) > 0 || slices.ContainsFunc(p.signs, isEnd)
}

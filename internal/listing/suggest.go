package listing

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

var (
	nextPrefix = regexp.MustCompile(`(?i)^(?:x-)?next[-_]?`)
	innerUpper = regexp.MustCompile(`\B[A-Z]`)
)

// nextByPointer guesses that the argument for a cursor is named as the cursor is, without its "next".
func (p *Page) nextByPointer(f field) string {
	if linkIn(f) != "" && !f.value.IsObject() {
		return f.path
	}
	if f.value.IsObject() && f.isVague {
		return f.path + " | del(.link, .href, .url, .uri)"
	}
	name := nextPrefix.ReplaceAllString(f.key, "")
	switch _, isNumber := f.number(); {
	case name == "" && isNumber:
		name = "page"
	case name == "":
		name = "cursor"
	case f.name == "nexttoken", name == f.key:
		name = f.key
	case p.IsXML || f.isHeader:
		name = strings.ToLower(strings.ReplaceAll(innerUpper.ReplaceAllString(name, "-$0"), "--", "-"))
	default:
		name = strings.ToLower(name[:1]) + name[1:]
	}
	return arguments(name, f.path)
}

func (p *Page) nextByFlag(f field) string {
	section := strings.TrimSuffix(f.path, jsonx.KeyStep(f.key))
	list, _ := longest(p.lists, f.holder)
	_, hasOffset := p.setting(offset)
	_, hasNumber := p.setting(pageNumber)
	hasOnlyIDs := list.value.Get("0.id").Type == gjson.String && !hasOffset && !hasNumber
	switch {
	case strings.HasSuffix(section, ".pageInfo"):
		return section + " | select(.hasNextPage) | {variables: {after: .endCursor}}"
	case f.value.Type == gjson.True && hasOnlyIDs:
		return fmt.Sprintf("select(%s) | {starting_after: %s[-1].id}", f.path, list.path)
	}
	return p.nextByPosition(f.holder, 0)
}

// nextByPosition counts items or pages, whichever the page does. total is 0 if it is not known.
func (p *Page) nextByPosition(holder string, total int) string {
	list, n := longest(p.lists, holder)
	size := "(" + cmp.Or(list.path, ".") + " | length)"
	whileItems := "select(" + size + " > 0) | "
	if n < 0 {
		whileItems = ""
	}
	if offsets := p.all(offset); len(offsets) > 0 && n >= 0 {
		sum := fmt.Sprintf("(%s + %s)", offsets[0].asNumber(), size)
		if total > 0 && !p.countsFromOne() {
			whileItems = fmt.Sprintf("select(%s < %d) | ", sum, total)
		}
		return whileItems + arguments(offsets[0].key, sum)
	}
	if start := p.argument(offset); start.key != "" && n > 0 {
		from, _ := start.number()
		return whileItems + arguments(start.key, fmt.Sprintf("(%d + $page * %d)", from, n))
	}
	name := cmp.Or(p.argument(pageNumber).key, "page")
	if numbers := p.all(pageNumber); len(numbers) > 0 {
		return whileItems + arguments(name, "("+numbers[0].asNumber()+" + 1)")
	}
	start, known := p.argument(pageNumber).number()
	if !known {
		start = 1
	}
	return whileItems + arguments(name, fmt.Sprintf("($page + %d)", start))
}

func (f field) asNumber() string {
	if f.value.Type == gjson.String {
		return "(" + f.path + " | tonumber)"
	}
	return f.path
}

func arguments(name, value string) string { return "{" + jsonx.KeyStep(name)[1:] + ": " + value + "}" }

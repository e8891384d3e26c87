package listing

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

var (
	nextPrefix    = lazy.Regexp(`(?i)^(?:x-)?next[-_]?`)
	innerUpper    = lazy.Regexp(`\B[A-Z]`)
	afterVariable = lazy.Regexp(`\bafter\s*:\s*\$(\w+)`)
)

// nextByPointer guesses that the argument for a cursor is named as the cursor is, without its "next".
func (p *Page) nextByPointer(f field) string {
	if linkIn(f) != "" && !f.value.IsObject() {
		return f.path
	}
	if f.value.IsObject() && f.isVague {
		return f.path + " | del(.link, .href, .url, .uri)"
	}
	name := nextPrefix.Get().ReplaceAllString(f.key, "")
	switch _, isNumber := f.number(); {
	case name == "" && isNumber:
		name = "page"
	case name == "":
		name = "cursor"
	case f.name == "nexttoken", name == f.key:
		name = f.key
	case p.IsXML || f.isHeader:
		name = strings.ToLower(strings.ReplaceAll(innerUpper.Get().ReplaceAllString(name, "-$0"), "--", "-"))
	default:
		name = strings.ToLower(name[:1]) + name[1:]
	}
	return arguments(name, f.path)
}

// nextByFlag goes on from a connection's cursor, from the page's position, or else from its last item.
func (p *Page) nextByFlag(f field) string {
	if section := strings.TrimSuffix(f.path, jsonx.KeyStep(f.key)); strings.HasSuffix(section, ".pageInfo") {
		variable := "after"
		if match := afterVariable.Get().FindStringSubmatch(p.Arguments.Get("query")); match != nil {
			variable = match[1]
		}
		return section + " | select(.hasNextPage) | {variables: " + arguments(variable, ".endCursor") + "}"
	}
	list, _ := mainList(p.lists, f.holder)
	item := list.firstItem()
	_, hasOffset := p.setting(offset)
	_, hasNumber := p.setting(pageNumber)
	switch {
	case hasOffset, hasNumber, f.role != moreFlag:
	case p.IsXML && item.IsObject():
		return fmt.Sprintf(`select(%s == "true") | {marker: %s[-1]%s}`, f.path, p.items(list), jsonx.KeyStep(firstKey(item)))
	case item.Get("id").Type == gjson.String:
		return fmt.Sprintf("select(%s) | {starting_after: %s[-1].id}", f.path, list.path)
	}
	return p.nextByPosition(f.holder, 0)
}

// items spells a list for jq. In XML it may be one element, or none.
func (p *Page) items(list field) string {
	if p.IsXML {
		return "([" + list.path + " | values] | flatten)"
	}
	return cmp.Or(list.path, ".")
}

// nextByPosition counts items or pages, whichever the page does. total is 0 if it is not known.
func (p *Page) nextByPosition(holder string, total int) string {
	list, hasList := mainList(p.lists, holder)
	size, whileItems := "("+p.items(list)+" | length)", ""
	if hasList {
		whileItems = "select(" + size + " > 0) | "
	}
	if offsets := p.all(offset); len(offsets) > 0 && hasList {
		sum := fmt.Sprintf("(%s + %s)", offsets[0].asNumber(), size)
		if total > 0 && !p.countsFromOne() {
			whileItems = fmt.Sprintf("select(%s < %d) | ", sum, total)
		}
		return whileItems + arguments(offsets[0].key, sum)
	}
	if start := p.argument(offset); start.key != "" && list.length() > 0 {
		from, _ := start.number()
		return whileItems + arguments(start.key, fmt.Sprintf("(%d + $page * %d)", from, list.length()))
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

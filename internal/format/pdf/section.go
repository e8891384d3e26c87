package pdf

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fault"
)

// viewerSettings are the parameters of a URL's fragment that name no place.
var viewerSettings = []string{"zoom", "view", "viewrect", "highlight", "search", "pagemode", "toolbar", "navpanes", "scrollbar", "statusbar", "messages"}

// sectionName returns what is left of a fragment such as #page=7&zoom=100 without its settings.
func sectionName(fragment string) string {
	parts := slices.DeleteFunc(strings.Split(strings.TrimPrefix(fragment, "#"), "&"), func(part string) bool {
		key, _, hasValue := strings.Cut(part, "=")
		return hasValue && slices.Contains(viewerSettings, strings.ToLower(key))
	})
	return strings.TrimSpace(strings.Join(parts, "&"))
}

// resolve finds the span that a name picks: pages, a heading, or a named destination.
func (f *file) resolve(name string) (span, error) {
	if name == "" {
		return pageSpan(1, f.pageCount), nil
	}
	if first, last, ok := parsePages(name); ok {
		return f.pages(name, first, last)
	}
	marks, err := f.readContents()
	if err != nil {
		return span{}, err
	}
	if at := marks.titled(name); at >= 0 {
		return marks.span(at, f.pageCount), nil
	}
	if heading, ok := marks.names.Anchor(name); ok {
		return marks.span(heading.Start, f.pageCount), nil
	}
	if s := f.destination(name, marks); s.lastPage > 0 {
		return s, nil
	}
	if heading, ok := marks.names.Section(name); ok {
		return marks.span(heading.Start, f.pageCount), nil
	}
	return span{}, noSection(name, f.offer(marks))
}

func noSection(name, advice string) error {
	return fault.Argument.Errorf("it has no section %q. %s", content.Abridge(name, maxTitle), advice)
}

// parameter returns the value of key in a fragment such as page=7&x=1.
func parameter(fragment, key string) (value string, ok bool) {
	for pair := range strings.FieldsFuncSeq(fragment, func(r rune) bool { return r == '&' || r == '#' }) {
		if k, value, ok := strings.Cut(pair, "="); ok && strings.EqualFold(strings.TrimSpace(k), key) {
			return value, true
		}
	}
	return "", false
}

// parsePages reads page=7, page=7-9 and page=7-, and the same as people write them: "Pages 7–9".
func parsePages(name string) (first, last int, ok bool) {
	numbers, ok := parameter(name, "page")
	if !ok {
		if numbers, ok = strings.CutPrefix(strings.ToLower(name), "page"); !ok {
			return 0, 0, false
		}
		numbers = strings.TrimLeft(numbers, "s= ")
	}
	from, to, isRange := strings.Cut(strings.NewReplacer("–", "-", " ", "").Replace(numbers), "-")
	first, err := strconv.Atoi(from)
	switch {
	case !isRange:
		return first, first, err == nil
	case to == "":
		return first, math.MaxInt, err == nil
	}
	last, lastErr := strconv.Atoi(to)
	return first, last, err == nil && lastErr == nil
}

func (f *file) pages(name string, first, last int) (span, error) {
	if first < 1 || first > f.pageCount || last < first {
		return span{}, noSection(name, f.describePages())
	}
	return pageSpan(first, min(last, f.pageCount)), nil
}

// destination gives the section of the bookmark that leads to the same place as
// a named destination, or else its page. It gives the zero span if there is none.
func (f *file) destination(name string, marks *contents) span {
	if value, ok := parameter(name, "nameddest"); ok {
		name = value
	}
	p := f.placeOf(f.Call("FPDF_GetNamedDestByName", f.Document, f.CString(name)))
	if at := slices.IndexFunc(marks.places, func(mark place) bool { return mark.page == p.page && mark.top == p.top }); at >= 0 && p.top != 0 {
		return marks.span(at, f.pageCount)
	}
	return pageSpan(p.page, p.page)
}

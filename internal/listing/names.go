package listing

import (
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// plain returns a key as the patterns here read it: its letters in lower case, without a prefix such as "hydra:" or "@odata.".
func plain(key string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' {
			return r
		}
		return -1
	}, strings.ToLower(key[strings.LastIndexAny(key, ":.")+1:]))
}

// A role is what a member says about a list.
type role int

const (
	noRole role = iota
	// pointer is a link to the next page, or its cursor.
	pointer
	// moreFlag is true, and lastFlag false, while there is a next page.
	moreFlag
	lastFlag
	itemCount
	pageCount
	offset
	pageNumber
	pageSize
	// backPointer is a link to the page before, or its cursor.
	backPointer
)

const (
	things  = `(?:results?|items?|elements?|records?|entry|entries|rows?|hits?|matches|objects?)`
	onward  = `(?:after|page|paging|pagination|resume|resumption|scroll|skip)`
	handles = `(?:url|uri|link|href|token|cursor|marker)`
)

// A meaning is the role of some names. Vague ones have it only where the members around them bear that out.
type meaning struct {
	role    role
	isVague bool
	names   *lazy.Pattern
}

// filteredCount names the count of the items that match, beside which a total is that of all that there are.
const filteredCount = `^(?:filter(?:ed)?(?:count|total)|(?:total|` + things + `)filtered)$`

// In vocabulary, a name that comes twice has the first role that its value fits.
var vocabulary = []meaning{
	{pointer, false, lazy.Regexp(`^(?:next(?:page|continuation|key|start|` + things + `)?(?:` + handles + `|offset)|nextpage(?:number|key)?|continuation(?:token)?|continue|lastevaluatedkey)$`)},
	{pointer, true, lazy.Regexp(`^(?:next(?:id|key|start|number|batch|page.+|` + things + `)?|after|marker|cursor|` + onward + `(?:cursor|token))$`)},
	{moreFlag, false, lazy.Regexp(`^(?:(?:has|is)?more(?:pages?|data|` + things + `)?(?:available)?|hasnext(?:page)?|istruncated|exceeded.*limit)$`)},
	{moreFlag, true, lazy.Regexp(`^(?:(?:has|is)?more(?:pages?|` + things + `).+|truncated|limitexceeded)$`)},
	{lastFlag, false, lazy.Regexp(`^(?:islast(?:page)?|(?:is)?endof(?:list|stream|data|` + things + `)|listcomplete)$`)},
	{lastFlag, true, lazy.Regexp(`^(?:last)$`)},
	{itemCount, true, lazy.Regexp(`^(?:total(?:size|num|number)?|count|found|hits)$`)},
	{itemCount, false, lazy.Regexp(`^(?:(?:estimated)?total(?:estimated)?` + things + `?(?:count|available)?|` + things + `(?:total|count)(?:available)?|(?:nb|num|number|numberof)(?:found|hits|matched|results))$`)},
	{itemCount, false, lazy.Regexp(filteredCount)},
	{pageCount, false, lazy.Regexp(`^(?:lastpage|nbpages)$`)},
	{lastFlag, false, lazy.Regexp(`^(?:lastpage)$`)},
	{pageCount, true, lazy.Regexp(`^(?:(?:total|num|numberof)?pages|pages?(?:count|total))$`)},
	{offset, false, lazy.Regexp(`^(?:offset|skip|start(?:at|index|position)|retstart)$`)},
	{pointer, true, lazy.Regexp(`^(?:offset)$`)},
	{offset, true, lazy.Regexp(`^(?:start)$`)},
	{pageNumber, false, lazy.Regexp(`^(?:page|pagenumber|pagenum|pageno|pageindex|currentpage)$`)},
	{pageNumber, true, lazy.Regexp(`^(?:number)$`)},
	{pageSize, false, lazy.Regexp(`^(?:limit|perpage|pagesize|pagelen|maxresults|maxkeys|` + things + `perpage)$`)},
	{pageSize, true, lazy.Regexp(`^(?:size)$`)},
	{backPointer, false, lazy.Regexp(`^(?:prev(?:ious)?(?:page)?` + handles + `?)$`)},
}

// stems has a part of every name in the vocabulary, which most keys are thus spared.
var stems = []string{
	"next", "prev", "token", "marker", "cursor", "after", "continu", "last", "more", "trunc", "total",
	"count", "found", "nb", "num", "page", "offset", "skip", "start", "limit", "max", "size",
	"endof", "complete", "hits", "filter",
}

func meaningsOf(name string) (meanings []meaning) {
	if !slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(name, stem) }) {
		return nil
	}
	for _, m := range vocabulary {
		if m.names.MatchString(name) {
			meanings = append(meanings, m)
		}
	}
	return meanings
}

func meaningOf(name string) meaning { return append(meaningsOf(name), meaning{})[0] }

var (
	// listKeys say of an array only that it is the answer, and resultKeys that no record would have it.
	listKeys   = []string{"results", "hits", "items", "data", "value", "values", "records", "rows", "entries", "list"}
	resultKeys = []string{"results", "hits", "entry"}
	// asides are arrays that stand beside a list, and troubles are never one.
	asides   = []string{"links", "link", "columns", "fields", "headers", "sort", "facets", "filters", "included"}
	troubles = []string{"errors", "warnings", "failures"}
	// recordKeys show that an object is a thing, such as an order, and no mere wrapper of a list.
	recordKeys = []string{
		"id", "uuid", "name", "title", "slug", "sku", "number", "order", "orderid", "ordernumber",
		"cartid", "invoice", "invoiceid", "invoicenumber", "customer", "currency", "subtotal", "tax", "shipping",
	}
	// statusKeys hold what is about the answer, and is no data.
	statusKeys = []string{
		"code", "status", "statuscode", "message", "kind", "object",
		"type", "query", "version", "time", "timestamp", "maxscore",
	}
)

func isBookkeeping(name string) bool {
	return meaningOf(name).role != noRole || bookkeeping.MatchString(name)
}

const (
	positionWords = `(?:page|offset|start|end|first|last|next|prev|previous|self|current|from|to|before|after|number|count|remaining|empty|` + handles + `)`
	fillerWords   = `(?:has|is|of|at|id|key|index|item|continuation|scroll|` + things + `)`
	requestWords  = `(?:request|trace|correlation)id|etag|took|.*(?:elapsed|duration|(?:query|processing|execution|response)time).*|ok|success|errors?|warnings?|incomplete(?:results|search)|partialresults|ispartial|timedout`
)

// bookkeeping matches the names of values that are expected to change from page to page.
var bookkeeping = lazy.Regexp(`^(?:` + fillerWords + `*` + positionWords + `(?:` + positionWords + `|` + fillerWords + `)*|` + requestWords + `)$`)

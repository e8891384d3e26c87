package listing

import (
	"regexp"
	"slices"
	"strings"
	"sync"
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

func names(pattern string) *regexp.Regexp { return regexp.MustCompile("^(?:" + pattern + ")$") }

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
	names   *regexp.Regexp
}

// vocabulary is compiled on first use, to spare start-up.
var vocabulary = sync.OnceValue(func() []meaning {
	return []meaning{
		{pointer, true, names(`next(?:id|key|start|number|` + things + `)?|after|marker|cursor|` + onward + `(?:cursor|token)`)},
		{pointer, false, names(`next(?:page|continuation|key|start|` + things + `)?(?:` + handles + `|offset)|nextpage(?:number|key)?|continuation(?:token)?|continue|lastevaluatedkey`)},
		{moreFlag, false, names(`(?:has|is)?more(?:pages|` + things + `)?(?:available)?|hasnext(?:page)?|istruncated`)},
		{moreFlag, true, names(`truncated`)},
		{lastFlag, false, names(`islast(?:page)?`)},
		{lastFlag, true, names(`last`)},
		{itemCount, true, names(`total|count|totalsize`)},
		{itemCount, false, names(`total` + things + `?(?:count)?|` + things + `(?:total|count)|(?:nb|num|number|numberof)(?:found|hits|matched|results)`)},
		{pageCount, false, names(`totalpages|lastpage|nbpages`)},
		{pageCount, true, names(`pages|pagecount|numpages`)},
		{offset, false, names(`offset|skip|startat|startindex`)},
		{offset, true, names(`start`)},
		{pageNumber, false, names(`page|pagenumber|pagenum|pageno|pageindex|currentpage`)},
		{pageNumber, true, names(`number`)},
		{pageSize, false, names(`limit|perpage|pagesize|pagelen|maxresults|maxkeys|` + things + `perpage`)},
		{pageSize, true, names(`size`)},
		{backPointer, false, names(`prev(?:ious)?(?:page)?` + handles + `?`)},
	}
})

// stems has a part of every name in the vocabulary, which most keys are thus spared.
var stems = strings.Fields("next prev token marker cursor after continu last more trunc total count nb num page offset skip start limit max size")

func meaningOf(name string) meaning {
	if !slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(name, stem) }) {
		return meaning{}
	}
	for _, m := range vocabulary() {
		if m.names.MatchString(name) {
			return m
		}
	}
	return meaning{}
}

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

var (
	// pagingSections hold nothing but the paging, and aboutSections whatever a body says of itself.
	pagingSections = set("links link paging pagination pager page pages pageinfo pageable cursor")
	aboutSections  = set("meta metadata responsemetadata info view d searchinformation")
	// listKeys say of an array only that it is the answer.
	listKeys = set("results items data value values records rows entries list")
	// asides are arrays that stand beside a list.
	asides = set("links link errors warnings columns fields headers sort facets filters included")
	// recordKeys show that an object is a thing, such as an order, and no mere wrapper of a list.
	recordKeys = set("id uuid name title slug sku number orderid order invoice customer currency subtotal tax shipping")
	// amountKeys hold what a total may be the sum of.
	amountKeys = set("price unitprice amount cost total subtotal count size quantity qty")
	// statusKeys hold numbers that are about the answer.
	statusKeys = set("code status statuscode version time timestamp maxscore")
)

// bookkeeping matches the names of values that are expected to change from page to page.
var bookkeeping = sync.OnceValue(func() *regexp.Regexp {
	const (
		position = `(?:page|offset|start|end|first|last|next|prev|previous|self|current|from|to|before|after|number|count|remaining|empty|` + handles + `)`
		filler   = `(?:has|is|of|at|total|id|key|index|item|continuation|scroll|` + things + `)`
		request  = `(?:request|trace|correlation)id|etag|took|ok|success|errors?|warnings?|incomplete(?:results|search)|timedout`
	)
	return names(filler + `*` + position + `(?:` + position + `|` + filler + `)*|` + request)
})

// positions matches the names of arguments that say where a page starts.
var positions = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`cursor|token|marker|after|continu|offset|skip|^start(?:at|index)?$|^next|^page(?:number|num|no|index)?$`)
})

package listing

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// pagesOf reads each text as "[xml ][?query ]JSON[\nHeader: value]".
func pagesOf(texts ...string) (pages []*Page) {
	for _, text := range texts {
		r := Response{Header: http.Header{}, URL: &url.URL{Scheme: "https", Host: "a.test", Path: "/l"}}
		text, r.IsXML = strings.CutPrefix(text, "xml ")
		if query, found := strings.CutPrefix(text, "?"); found {
			r.URL.RawQuery, text, _ = strings.Cut(query, " ")
		}
		r.Arguments = r.URL.Query()
		r.JSON, text, _ = strings.Cut(text, "\n")
		if name, value, found := strings.Cut(text, ": "); found {
			r.Header.Set(name, value)
		}
		if pages == nil {
			pages = []*Page{Read(r)}
		} else {
			pages = append(pages, Continuing(pages[0], r))
		}
	}
	return pages
}

func doubtOf(texts ...string) (_ Doubt, lateStart string) {
	pages := pagesOf(texts...)
	if doubt := Unfollowed(pages, ""); doubt.Evidence != "" {
		return doubt, ""
	}
	if len(pages) == 1 {
		return Uncounted(pages, pages[0])
	}
	merged, _ := Merge(pages)
	return Uncounted(pages, Read(Response{JSON: merged}))
}

func TestLinkHeader(t *testing.T) {
	for header, want := range map[string]string{
		`</1>; rel="prev", </3?a=1,2>; rel="next"`:            "/3?a=1,2",
		`</3>; REL=Next; results="true"`:                      "/3",
		`</3>; title="a, <b>; rel=next"; rel="last next"`:     "/3",
		`</1>; title="; rel=next"; rel=prev`:                  "",
		`</3>; results="false"; rel="next"`:                   "",
		`</1>; rel="next-archive", </2>; rel="first"; x=next`: "",
	} {
		testkit.Equal(t, linkHeader([]string{header}, "next"), want)
	}
}

func TestLinks(t *testing.T) {
	for want, bodies := range map[string][]string{
		"https://a.test/2": {
			`{"next":"/2"}`, `{"links":{"next":"/2"}}`, `{"_links":{"next":{"href":"/2"}}}`, `{"@odata.nextLink":"/2"}`, `{"next_page_url":"/2"}`,
			`{"meta":{"pagination":{"links":{"next":"/2"}}}}`, `{"link":[{"relation":"self","url":"/1"},{"relation":"next","url":"/2"}]}`,
			`{"hydra:view":{"hydra:next":"/2"}}`, `{"d":{"__next":"/2"}}`, `{"next_page":{"offset":"x","uri":"/2"}}`, `{"nextRecordsUrl":"/2"}`,
			`{"id":1,"tracks":{"items":[1],"next":"/2"}}`, `{"data":{"rows":[],"paging":{"next":"/2"}}}`, `{"t":{"id":1,"items":[1],"next":"/2"}}`, `{"name":"a","rows":[],"next":"/2"}`,
			`xml {"feed":{"id":"a","link":{"@rel":"next","@href":"/2"}}}`,
		},
		"https://a.test/wiki/2": {
			`{"_links":{"base":"https://a.test/wiki","next":"/2"}}`, `{"_links":{"next":"/wiki/2","base":"https://a.test/wiki/"}}`,
		},
		"https://a.test/l?p=2": {`{"next":"?p=2"}`, `{"next":"l?p=2"}`},
		"": {
			`{"next":"Ready? Go on."}`, `{"next":"Why?"}`, `{"next":"See https://a.test/2"}`, `{"next":"/2 is the next step"}`, `{"nextPageToken":"/2w=="}`,
			`{"post":{"id":1,"tags":["a"],"next":"/2"}}`, `{"rows":[{"next":"/2"}]}`, `{"sites":{"next":"/2"}}`,
			`{"packages":{"next":{"url":"/2","needs":[]}}}`,
			`{"a":{"items":[],"next":"/2"},"b":{"items":[],"next":"/3"}}`,
		},
	} {
		for _, body := range bodies {
			link, err := pagesOf(body)[0].Link()
			testkit.Must(t, err)
			got := ""
			if link != nil {
				got = link.String()
			}
			testkit.Equal(t, body+got, body+want)
		}
	}
}

func TestWhatSpeaksAgainstTheEnd(t *testing.T) {
	const byPage = "{page: ($page + 1)}"
	for _, c := range []struct{ page, evidence, next string }{
		{`{"startAt":0,"total":120,"issues":[1,2]}`, `"total":120, and 2 item(s)`, "select((.startAt + (.issues | length)) < 120) | {startAt: (.startAt + (.issues | length))}"},
		{`{"total":3,"items":[{"id":1},{"id":2}]}`, `"total":3`, byPage},
		{`{"count":9,"next":null,"results":[1]}`, `"count":9`, byPage},
		{`{"@odata.context":"x","@odata.count":9,"value":[1]}`, `"@odata.count":9`, byPage},
		{`{"meta":{"total":"9","page":"1"},"data":{"rows":[1]}}`, `"total":"9"`, "{page: ((.meta.page | tonumber) + 1)}"},
		{`{"total_count":3,"columns":[1,2,3],"rows":[1]}`, "and 1 item(s)", byPage},
		{`{"total_users":3,"users":[1]}`, `"total_users":3`, byPage},
		{`{"hits":{"total":{"value":9,"relation":"eq"},"hits":[1]}}`, `"value":9`, byPage},
		{`?offset=2 {"total":9,"a":[1,2]}`, `"total":9`, "{offset: (2 + $page * 2)}"},
		{`{"page":1,"total_pages":3,"a":[1]}`, `"total_pages":3`, "{page: (.page + 1)}"},
		{"[1]\nX-Total-Count: 9", "X-Total-Count: 9", "select((. | length) > 0) | " + byPage},
		{"[1]\nContent-Range: 0-0/9", "Content-Range", byPage},
		{"[1]\nX-Next-Page: 2", "X-Next-Page: 2", `{page: $headers["x-next-page"]}`},
		{`{"content":[1],"last":false}`, `"last":false`, byPage},
		{`{"values":[1],"lastPage":false}`, `"lastPage":false`, byPage},
		{`{"values":[1],"isLast":false}`, `"isLast":false`, byPage},
		{`{"data":[{"id":"a"}],"has_more":true}`, `"has_more":true`, "select(.has_more) | {starting_after: .data[-1].id}"},
		{`{"nextPageToken":"ab"}`, `"nextPageToken":"ab"`, "{pageToken: .nextPageToken}"},
		{`{"a":[1],"response_metadata":{"next_cursor":"ab"}}`, "next_cursor", "{cursor: .response_metadata.next_cursor}"},
		{`{"records":[1],"offset":"itr/rec"}`, `"offset":"itr/rec"`, "{offset: .offset}"},
		{`{"a":[1],"pagination_token":"ab"}`, "pagination_token", "{pagination_token: .pagination_token}"},
		{`{"feed":[1],"cursor":"ab"}`, `"cursor":"ab"`, "{cursor: .cursor}"},
		{`{"results":[1],"paging":{"next":{"after":"7"}}}`, `"after":"7"`, ".paging.next"},
		{`{"data":{"a":{"pageInfo":{"hasNextPage":true}}}}`, `"hasNextPage":true`, ".data.a.pageInfo | select"},
		{`{"a":{"items":[],"next":"/2"},"b":{"items":[],"next":"/3"}}`, `"next":"/2"`, ".a.next"},
		{`xml {"R":{"IsTruncated":"true","NextContinuationToken":"t"}}`, "NextContinuationToken", `{"continuation-token": .R.NextContinuationToken}`},
		{`xml {"R":{"IsTruncated":"true","Contents":{"Key":"a"}}}`, `"IsTruncated":"true"`, "{marker: ([.R.Contents | values] | flatten)[-1].Key}"},
		{`xml {"R":{"totalResults":"9","user":{"id":"1"}}}`, "and 1 item(s)", byPage},
		{`xml {"R":{"a":[1,2],"resumptionToken":{"@at":"0","#text":"t"}}}`, `"resumptionToken":"t"`, `.R.resumptionToken."#text"`},
		{`{"total":9,"users":{"a":{"n":1},"b":{"n":5}}}`, "and 2 item(s)", byPage},
		{`{"total":3,"items":[{"n":1},{"n":2}],"tags":["a","b","c","d"]}`, "and 2 item(s)", byPage},
		{`{"result":[1],"result_info":{"page":1,"total_count":9}}`, `"total_count":9`, ".result_info.page + 1"},
		{`{"total":9,"issues":[{"id":1}],"labels":["a","b"],"elapsed_ms":4}`, "and 1 item(s)", byPage},
		{`{"id":"s1","total":9,"results":[1]}`, `"total":9`, byPage},
		{`{"status":"ok","count":9,"users":[{"id":1}]}`, `"count":9`, byPage},
		{`{"features":[1],"exceededTransferLimit":true}`, "exceededTransferLimit", byPage},
		{`{"tickets":[1],"end_of_stream":false}`, "end_of_stream", byPage},
		{`{"a":[1],"context":{"page":1,"has_more_page":true}}`, "has_more_page", ".context.page + 1"},
		{`{"a":[1],"range":{"offset":0,"limit":1,"total":9}}`, `"total":9`, ".range.offset"},
		{`{"a":[1],"extra":{"pagination":{"more_items_in_collection":true}}}`, "more_items_in_collection", byPage},
		{`{"a":[1],"meta":{"set":{"skip":0,"count":9}}}`, `"count":9`, ".meta.set.skip"},
		{`{"boards":[{"id":1}],"board_count":9}`, `"board_count":9`, byPage},
		{`{"data":[1],"recordsTotal":50,"recordsFiltered":9}`, `"recordsFiltered":9`, byPage},
		{`{"chunk":[1],"next_batch":"s7_4"}`, "next_batch", "{batch: .next_batch}"},
		{`?query=a(after:$c) {"a":{"pageInfo":{"hasNextPage":true}}}`, "hasNextPage", "{variables: {c: .endCursor}}"},
	} {
		doubt, _ := doubtOf(c.page)
		testkit.Has(t, c.page+" gave "+doubt.Evidence, " gave the ")
		testkit.Has(t, doubt.Evidence, c.evidence)
		testkit.Has(t, doubt.Next, c.next)
		testkit.Must(t, jq.Check(doubt.Next))
	}
}

func TestOrdinaryAnswersRaiseNoDoubt(t *testing.T) {
	for _, pages := range [][]string{
		{`{"total":59.5,"items":[1]}`}, {`{"total":60.0,"items":[1]}`}, {`{"id":7,"total":5950,"items":[1]}`}, {`{"order":{"currency":"EUR","total":60,"lines":[1]}}`},
		{`{"total":60,"items":[{"price":20,"qty":3}]}`}, {`{"total":9,"buckets":[{"count":4},{"count":5}]}`}, {`{"word":"tea","count":42,"forms":["teas"]}`},
		{`{"total":120,"passed":119,"failures":[1]}`}, {`{"totalItems":5,"items":[{"quantity":5}]}`}, {`{"id":1,"next_start":"2026-01-01","days":[1]}`},
		{`{"total":120}`}, {`{"total_count":2,"items":[1,2]}`}, {`{"title":"Tea","pages":320,"authors":["a"]}`}, {`{"first":"Ada","last":false}`},
		{`{"has_more":false,"next_cursor":"ab"}`}, {`{"next":null,"response_metadata":{"next_cursor":""}}`}, {`{"latest":"1.0.0","next":"2.0.0"}`},
		{`{"dist-tags":{"next":"2.0.0"},"rows":[{"next":"/2"}]}`}, {`{"steps":[1],"next":"Now stir it."}`}, {`?cursor=ab {"a":[1],"cursor":"ab"}`},
		{`?limit=0 {"total":9,"a":[]}`}, {"[1]\nContent-Range: bytes 0-2/9"}, {"[1]\nX-Nextjs-Cache: HIT"}, {`{"page":0,"nbPages":1,"hits":[1]}`},
		{`{"total":2,"users":{"a":{"tags":[1]},"b":{"tags":[]}}}`}, {`{"total":3,"open":[1],"closed":[2,3]}`}, {`{"a":[1],"nextPage":-1}`},
		{`{"total":9,"options":[{"votes":4},{"votes":5}]}`}, {`{"id":1,"totalPages":12,"tags":["a"]}`}, {`{"tags":["a"],"next":"14.0.0"}`},
		{`{"rolls":[3,4],"total":7}`}, {`{"total":2,"ids":[7,8],"authors":[{"id":1}]}`},
		{`{"data":{"stars":{"totalCount":9},"topics":{"nodes":[1]}}}`},
		{`xml ?continuation-token=t {"R":{"IsTruncated":"false","ContinuationToken":"t"}}`},
		{`{"total":2,"a":[1]}`, `{"total":2,"a":[2]}`}, {`{"a":[1],"next_cursor":"x"}`, `?cursor=x {"a":[],"next_cursor":"x"}`},
		{`{"data":[1,2,3],"meta":{"total":3,"links":[{"label":"1"}]}}`}, {`{"a":[1],"next":"/2"}`, `{"a":[],"next":"/3"}`},
		{`{"totalPages":2,"a":[1]}`, `{"totalPages":2,"a":[2]}`}, {`{"data":[1],"recordsTotal":50,"recordsFiltered":1}`},
		{`{"a":[1],"quota":{"limit":60,"total":900}}`}, {`{"a":[1],"book":{"id":1,"page":3,"pages":40}}`}, {`{"a":[1],"followers":{"total":9}}`},
		{`{"id":1,"comment_count":9,"comments":[{"id":2}]}`}, {`{"vote_count":9,"votes":[{"n":4},{"n":5}]}`}, {`{"a":[1],"more_info":true}`},
	} {
		doubt, lateStart := doubtOf(pages...)
		testkit.Equal(t, pages[0]+doubt.Evidence+lateStart, pages[0])
	}
}

func TestANextThatLedNowhereMayHaveMissedAnUnusualCursor(t *testing.T) {
	for body, want := range map[string]string{
		`{"docs":[1],"bookmark":"g1"}`:                                                 "{bookmark: .bookmark}",
		`{"docs":[1],"meta":{"at":"eyJ2IjoxLCJrIjoyfQ"}}`:                              "{at: .meta.at}",
		`{"docs":[1],"bookmark":"g1","has_more":false}`:                                "",
		`{"docs":[1],"kind":"a#list","etag":"eyJ2IjoxLCJrIjoyfQ","nextSyncToken":"s"}`: "",
	} {
		testkit.Equal(t, Unfollowed(pagesOf(body), "{c: .cursor}").Next, want)
		testkit.Equal(t, Unfollowed(pagesOf(body), ""), Doubt{})
	}
}

func TestAFullPageThatSaysNothingMayNotBeTheLast(t *testing.T) {
	for page, want := range map[string]string{
		`?per_page=2 [1,2]`:                       "select((. | length) > 0) | {page: ($page + 1)}",
		`{"limit":2,"skip":0,"a":[1,2]}`:          "select((.a | length) > 0) | {skip: (.skip + (.a | length))}",
		`?per_page=3 [1,2]`:                       "",
		`?limit=0 []`:                             "",
		`?limit=2 {"a":[1,2],"total":2}`:          "",
		`?limit=2 {"a":[1,2],"next":null}`:        "",
		`{"start":0,"page":1,"size":2,"a":[1,2]}`: "",
	} {
		testkit.Equal(t, page+Full(pagesOf(page)[0]).Next, page+want)
	}
}

func TestAnEmptyPageWithANewCursorIsNotTheEnd(t *testing.T) {
	doubt, _ := doubtOf(`{"a":[1],"nextPageToken":"x"}`, `?pageToken=x {"a":[],"nextPageToken":"y"}`)
	testkit.Has(t, doubt.Evidence, `"nextPageToken":"y"`)
}

func TestAWalkThatBeganLateEndsWithTheList(t *testing.T) {
	for _, page := range []string{
		`{"startAt":8,"total":9,"a":[1]}`, `?page=3&per_page=4 {"total":9,"a":[1]}`, `?cursor=x {"total":9,"a":[1],"has_more":false}`,
		"?page=3 [1]\nX-Total-Count: 9",
	} {
		pages := pagesOf(page)
		if pages[0].JSON == "[1]" {
			pages[0].Header.Set("Link", `</l?page=2>; rel="prev"`)
		}
		doubt, lateStart := Uncounted(pages, pages[0])
		testkit.Has(t, page+doubt.Evidence+lateStart, "the last 1 of 9 items")
	}
}

func TestEndsWith(t *testing.T) {
	for _, c := range []struct {
		previous, step string
		ends           bool
	}{
		{"", `{}`, true},
		{"", `{"variables":{"after":null}}`, true},
		{"", `{"c":null,"pageSize":50}`, true},
		{"", `{"pageToken":"","fields":"id"}`, true},
		{`{"c":"x","n":2}`, `{"c":null,"n":3}`, true},
		{"", `{"from":null,"fields":"id"}`, true},
		{"", `{"c":"x","filter":null}`, false},
		{"", `{"page":2,"since":null}`, false},
		{`{"page":2,"since":null}`, `{"page":3,"since":null}`, false},
		{"", `{"offset":0}`, false},
	} {
		var previous url.Values
		if c.previous != "" {
			previous = Arguments(gjson.Parse(c.previous))
		}
		testkit.That(t, pagesOf("[]")[0].EndsWith(`{from: .c, fields: "id"}`, Arguments(gjson.Parse(c.step)), previous) == c.ends, c.step+" is judged rightly")
	}
}

func TestMerge(t *testing.T) {
	const differed = " These differed between pages, and only the last page's value is shown: "
	for want, pages := range map[string][]string{
		`[9007199254740993,1.0,3,3]`:                {`[9007199254740993, 1.0]`, `[ ]`, `[3]`, `[3]`},
		`{"total":3,"d":{"a":[1,2]},"page":2}`:      {`{"total":3,"d":{"a":[1]},"page":1}`, `{"page":2,"d":{"a":[2]}}`},
		`{"items":[1]}`:                             {`{"items":[1],"@odata.nextLink":"/2"}`, `{"items":null}`},
		`{"links":{"next":null}}`:                   {`{"links":{"next":{"href":"?p=2"}}}`, `?p=2 {"links":{"next":null}}`},
		`{"byID":{"a":1}}`:                          {`{"byID":[]}`, `{"byID":{"a":1}}`},
		`{"cols":["a","b"],"rows":[1,2]}`:           {`{"cols":["a","b"],"rows":[1]}`, `{"cols":["a", "b"],"rows":[2]}`, `{"cols":[],"rows":[]}`},
		`{"columns":["a","b"],"rows":[1,1]}`:        {`{"columns":["a","b"],"rows":[1]}`, `{"columns":["a","b"],"rows":[1]}`},
		`{"p":{"next":{"v":1},"vue":{"v":3}}}`:      {`{"p":{"next":{"v":1}}}`, `{"p":{"vue":{"v":3}}}`},
		`{"next":"https://b.test","vue":"3"}`:       {`{"next":"https://b.test"}`, `{"vue":"3"}`},
		`{"continue":{"v":1},"vue":{"v":3}}`:        {`{"continue":{"v":1}}`, `{"vue":{"v":3}}`},
		`{"p":{"next":"https://b.test","a":[1,2]}}`: {`{"p":{"next":"https://b.test","a":[1]}}`, `{"p":{"a":[2]}}`},
		`{"p":{"continue":"1.0","b":[1],"c":2}}`:    {`{"p":{"continue":"1.0","b":[1]}}`, `{"p":{"c":2}}`},
		`{"names":["a","b"],"rows":[[1]]}`:          {`{"names":["a","b"],"rows":[[1]]}`, `{"names":["a","b"],"rows":[]}`},
		`{"R":{"Queue":["a","b"]}}`:                 {`xml {"R":{"Queue":"a","NextToken":"t"}}`, `xml ?t=t {"R":{"Queue":"b"}}`},
		`{"next":"14","a":[1,2]}`:                   {`{"next":"14","a":[1]}`, `{"a":[2]}`},
		`{"a":[1,2]}`:                               {`{"next":"x","a":[1]}`, `?c=x {"a":[2]}`},
		`{"link":[{"rel":"self"}],"a":[1,2]}`:       {`{"link":[{"rel":"next","url":"/2"}],"a":[1]}`, `{"link":[{"rel":"self"}],"a":[2]}`},
		`{"id":1,"t":{"a":[1,2],"next":null}}`:      {`{"id":1,"t":{"a":[1],"next":"/2"}}`, `{"a":[2],"next":null}`},
		`{"a":[1,2],"c":null,"took":4,"first_id":2,"meta":{"count":2}}`: {
			`{"a":[1],"c":"x","took":3,"first_id":1,"meta":{"count":1}}`, `?at=x {"a":[2],"c":null,"took":4,"first_id":2,"meta":{"count":2}}`,
		},
		`{"a":[1,2],"sum":2,"total":2.5,"s":{"count":2}}` + differed + ".sum, .total, .s.count.": {
			`{"a":[1],"sum":1,"total":1.5,"s":{"count":1}}`, `?page=2 {"a":[2],"sum":2,"total":2.5,"s":{"count":2}}`,
		},
		`{"a":{"b":[1]}} These are of different types in different pages, so some of their values are left out: .a.b.`: {`{"a":{"b":[1]}}`, `{"a":{"b":{"5":2}}}`},
		`{"R":{"C":[{"T":["a","b"]},{"T":["c"]},{"T":["d"]}],"KeyCount":"1"}}`: {
			`xml {"R":{"C":[{"T":["a","b"]},{"T":["c"]}],"KeyCount":"2","NextMarker":"m"}}`, `xml {"R":{"C":{"T":"d"},"KeyCount":"1"}}`,
		},
		`{"R":{"Owner":{"ID":"o"},"L":{"C":[{"Key":"a","Size":"1"},{"Key":"b","Size":"1"}]}}}`: {
			`xml {"R":{"Owner":{"ID":"o"},"L":{"C":{"Key":"a","Size":"1"}}}}`, `xml {"R":{"Owner":{"ID":"o"},"L":{"C":{"Key":"b","Size":"1"}}}}`, `xml {"R":{"L":""}}`,
		},
	} {
		merged, notes := Merge(pagesOf(pages...))
		testkit.Equal(t, strings.Join(append([]string{merged}, notes...), " "), want)
	}
}

func TestPagesMergeToWhatWasSplit(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.SliceOf(rapid.Int64Range(0, 2)), 1, 5).Draw(t, "parts")
		key := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"next", "links", "messages", "fields", "page", "total"})).Draw(t, "key")
		page := func(items []int64) string {
			return `{"data":{` + jsonx.Quote(key) + ":" + jsonx.Encode(append([]int64{}, items...)) + "}}"
		}
		var pages []string
		for _, part := range parts {
			pages = append(pages, page(part))
		}
		merged, _ := Merge(pagesOf(pages...))
		testkit.Equal(t, merged, page(slices.Concat(parts...)))
	})
}

func FuzzPages(f *testing.F) {
	f.Add(`{"a":[1],"total":3,"links":[{"rel":"next","href":"/2"}]}`, `{"a":{"b":null},"next":5}`, `</a;b>; title="x, \"y"; rel="prev next"`, true)
	f.Fuzz(func(t *testing.T, first, second, header string, isXML bool) {
		testkit.Has(t, header, linkHeader([]string{header}, "next"))
		if !jsonx.Valid(first) || !jsonx.Valid(second) {
			return
		}
		address := &url.URL{Scheme: "https", Host: "a.test"}
		pages := []*Page{Read(Response{JSON: first, IsXML: isXML, URL: address})}
		pages = append(pages, Continuing(pages[0], Response{JSON: second, IsXML: isXML, URL: address}))
		merged, _ := Merge(pages)
		testkit.That(t, jsonx.Valid(merged), merged+" is JSON")
		Unfollowed(pages, "")
		Uncounted(pages, Read(Response{JSON: merged}))
	})
}

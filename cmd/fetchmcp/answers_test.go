package main

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// rows serves three rows, one to a page, by a number in the query or in a form.
func rows(w http.ResponseWriter, r *http.Request) {
	page, _ := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
	row := strconv.Itoa(page)
	if page > 3 {
		row = ""
	}
	testkit.Reply(200, "application/json", fmt.Sprintf(`{"total":3,"limit":1,"rows":[%s]}`, row))(w, r)
}

func TestACountLeadsToTheWholeList(t *testing.T) {
	s := start(t, rows, open)
	testkit.Lacks(t, s.call("read_url", `{"url":"$O"}`), "More may follow")
	head, _, _ := strings.Cut(s.call("read_url", `{"url":"$O","jq":".rows | add"}`), "\n\n")
	testkit.Has(t, head, `"total":3`)
	_, next, _ := strings.Cut(head, "with next: ")
	testkit.Has(t, s.call("read_url", fmt.Sprintf(`{"url":"$O","max_pages":9,"next":%q,"jq":".rows | add"}`, next)), "found no more.\n\n6")
}

func TestAWalkThroughAFormGoesOnFromItsPage(t *testing.T) {
	s := start(t, rows, open)
	const call = `{"url":"$O","form":{"q":"a b"},"max_pages":2,"next":"select($page < 3) | {page: ($page + 1)}","jq":".rows"}`
	head, content, _ := strings.Cut(s.call("fetch", call), "\n\n")
	testkit.Equal(t, content, "[1,2]")
	_, arguments, _ := strings.Cut(head, "To go on: fetch ")
	testkit.Has(t, s.call("fetch", arguments), "found no more", "the last 1 of 3 items", "[3]")
	testkit.Equal(t, s.origin.Last(t).Body, "q=a%20b&page=3")
}

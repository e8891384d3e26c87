package policy

import (
	"fmt"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const (
	asJSON      = "application/json"
	asForm      = "application/x-www-form-urlencoded"
	asMultipart = "multipart/form-data; boundary=b"
)

func typed(t testkit.T, contentType, line string, header ...string) Request {
	return request(t, line, append(header, "Content-Type", contentType)...)
}

// parts makes a multipart body of dispositions and contents in turn.
func parts(fields ...string) (body string) {
	for i := 0; i < len(fields); i += 2 {
		body += fmt.Sprintf("--b\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n", fields[i], fields[i+1])
	}
	return body + "--b--\r\n"
}

// outcome is "read", "write", "asked" or the refusal.
func outcome(api *APIRules, req Request) string {
	switch ruling, err := (Rulebook{api}).Check(req); {
	case err != nil:
		return err.Error()
	case ruling.Asker != nil:
		return "asked"
	case ruling.Reads():
		return "read"
	}
	return "write"
}

type outcomes []struct {
	req  Request
	want string
}

func (cases outcomes) check(t *testing.T, api *APIRules) {
	t.Helper()
	for i, c := range cases {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			got := outcome(api, c.req)
			if c.want == "read" || c.want == "write" {
				testkit.Equal(t, got, c.want)
			}
			testkit.Has(t, got, c.want)
		})
	}
}

func TestDenyWinsOverAskAndAskOverAllow(t *testing.T) {
	api := &APIRules{
		BaseURL: onShop(t, "/v1"), Allow: routes(t, "GET /**", "POST /**"),
		Deny: routes(t, "* /admin/**"), Ask: routes(t, "DELETE /**", "POST /orders"),
	}
	outcomes{
		{request(t, "GET /v1/orders"), "read"},
		{request(t, "POST /v1/teas"), "write"},
		{request(t, "DELETE /v1/teas/7"), "asked"},
		{request(t, "POST /v1/ORDERS;x/"), "asked"},
		{request(t, "POST /v1/teas _method=delete"), "asked"},
		{request(t, "GET /v1/teas", "X-HTTP-Method-Override", "DELETE"), "asked"},
		{request(t, "DELETE /v1/admin"), "deny rule"},
		{request(t, "PUT /v1/teas?_method=DELETE"), "allow rules"},
		{request(t, "DELETE /v1/..%2Fx"), "servers differ"},
	}.check(t, api)
}

func TestReadAndWriteStandForEveryMethodOfTheirKind(t *testing.T) {
	api := &APIRules{BaseURL: onShop(t, "/"), Allow: routes(t, "read /**"), Ask: routes(t, "write /**"), Reads: routes(t, "POST /search")}
	outcomes{
		{request(t, "HEAD /a"), "read"},
		{request(t, "POST /search"), "read"},
		{request(t, "POST /a"), "asked"},
		{request(t, "BREW /a"), "asked"},
		{request(t, "GET /a?_method=PUT"), "asked"},
		{request(t, "GET /a", "X-HTTP-Method", "BREW, STEEP"), "asked"},
	}.check(t, api)
}

func TestAListedReadMustMatchInEveryReading(t *testing.T) {
	diverted := request(t, "POST /v1/search")
	diverted.IsDiverted = true
	outcomes{
		{typed(t, asJSON, `POST /v1/search/ {"q":"tea"}`), "read"},
		{request(t, "POST /v1/teas/7/find?_method=GET"), "read"},
		{request(t, "PROPFIND /v1/dav/a"), "read"},
		{request(t, "PUT /v1/search"), "write"},
		{request(t, "POST /v1/SEARCH"), "write"},
		{request(t, "POST /V1/search"), "write"},
		{request(t, "POST /search"), "write"},
		{request(t, "POST /v1/teas/7%2Fdelete/find"), "write"},
		{request(t, "POST /v1/teas/%2e%2e/find"), "write"},
		{request(t, "POST /v1/search _method=DELETE"), "write"},
		{request(t, "POST /v1/search", "X-Method-Override", "PURGE"), "write"},
		{request(t, "POST /v1/search", "X-Original-URL", "/v1/teas"), "write"},
		{request(t, "POST /v1/search x", "Content-Encoding", "gzip"), "write"},
		{diverted, "write"},
	}.check(t, &APIRules{BaseURL: onShop(t, "/v1"), Reads: routes(t, "POST /search", "POST /teas/*/find", "PROPFIND /**")})
}

func TestADeniedParameterIsRefusedHoweverItIsSpelled(t *testing.T) {
	const listed, unclear = "listed in deny-params", "cannot judge"
	cases := outcomes{
		{request(t, "GET /v1/a?q=sudo&sudoku=1&user[sudo]=1&user[name]=a", "X-Pseudo", "sudo"), "read"},
		{typed(t, asJSON, `PUT /v1/a {"a":{"sudo":1},"b":"&sudo=1"}`), "write"},
		{typed(t, "image/png", "PUT /v1/a sudo=1"), "write"},
		{typed(t, asMultipart, "POST /v1/a "+parts(`name="f"; filename="sudo"`, "sudo=1")), "write"},
		{request(t, "GET /other?sudo=1"), "read"},
		{request(t, "GET /V1/a?sudo=1"), listed},
		{request(t, "GET /v1/a", "SUDO", "bob"), listed},
		{request(t, "GET /v1/a", "Act-As", "bob"), listed},
		{typed(t, asForm, "DELETE /v1/a a=1&S%55do=bob"), listed},
		{typed(t, asJSON, `PATCH /v1/a {"a":[],"\u0073udo":null}`), listed},
		{typed(t, "text/plain", "POST /v1/a \ufeff"+`{"sudo":1}`), listed},
		{typed(t, asMultipart, "PUT /v1/a "+parts(`name="a"`, "1", "name=sudo", "bob")), listed},
		{typed(t, asMultipart, "PUT /v1/a "+parts(`name="a"; filename="; name=sudo"`, "bob")), unclear},
		{typed(t, asJSON, `POST /v1/a {/**/"sudo":1}`), unclear},
		{typed(t, asJSON+"; charset=utf-7", `POST /v1/a {"+AHM-udo":1}`), unclear},
		{request(t, "POST /v1/a x", "Content-Encoding", "br"), unclear},
	}
	for _, query := range []string{"sudo", "SUDO=1", "%73udo=1", "%2573udo=1", "sudo[]=1", "sudo%5Ba%5D=1", "[sudo]=1", "+sudo=1", "a=1;sudo=1", "sudo%00x=1", "actAs=1", "act.as=1", "user[admin][]=1"} {
		cases = append(cases, outcomes{{request(t, "GET /v1/a?"+query), listed}}...)
	}
	cases.check(t, &APIRules{BaseURL: onShop(t, "/v1"), DenyParams: []string{"sudo", "act_as", "user[admin]"}})
}

func TestADestinationMustPassTheRules(t *testing.T) {
	move := func(destination string) Request { return request(t, "MOVE /dav/a", "Destination", destination) }
	const denied, outside = "Destination header: MOVE /locked", "does not lie under"
	outcomes{
		{move("https://shop.test/dav/b"), "write"},
		{move("/dav/b c"), "write"},
		{move("/dav/public/b"), "asked"},
		{move("https://shop.test/dav/locked/b"), denied},
		{move("/dav/x/..%2Flocked"), denied},
		{move("https://other.test/dav/locked"), outside},
		{move("dav/locked"), denied},
		{move("/private/b"), outside},
		{move("https://other.test/dav/b"), outside},
		{move("ftp://shop.test/dav/locked"), "not a URL"},
		{request(t, "POST /dav/a", "Destination", "queue://orders"), "write"},
		{request(t, "GET /dav/a", "Destination", "Paris"), "read"},
	}.check(t, &APIRules{BaseURL: onShop(t, "/dav"), Deny: routes(t, "* /locked/**"), Ask: routes(t, "write /public/**")})

	rules := Rules{DenyHosts: patterns(t, "denied.test")}
	for destination, want := range map[string]string{"https://denied.test/b": "--deny-host", "http://10.0.0.1/b": "private/local"} {
		ruling, err := Rulebook{}.Check(move(destination))
		testkit.Must(t, err)
		testkit.Fails(t, rules.CheckRuling(ruling), "Destination header", want)
	}
}

func TestNested(t *testing.T) {
	apis := Rulebook{
		{Name: "outer", BaseURL: onShop(t, "/v1"), Deny: routes(t, "DELETE /**")}, {Name: "inner", BaseURL: onShop(t, "/V1/billing")},
		{Name: "innermost", BaseURL: onShop(t, "/v1/billing/a")}, {Name: "beside", BaseURL: onShop(t, "/v10")},
		{Name: "elsewhere", BaseURL: onShop(t, ":444/v1/a")}, {Name: "unknown", Allow: []Route{}},
	}
	var found []string
	for _, n := range apis.Nested() {
		found = append(found, n.Inner.Name+" in "+n.Outer.Name)
	}
	testkit.Equal(t, found, []string{"inner in outer", "innermost in outer"})
}

func TestRulesThatCannotMatchWhereTheyStandAreRefused(t *testing.T) {
	testkit.Must(t, (&APIRules{GraphQL: true, Allow: routes(t, "query *", "QUERY /a")}).Validate())
	testkit.Fails(t, (&APIRules{Deny: routes(t, "mutation *")}).Validate(), "add graphql")
	testkit.Fails(t, (&APIRules{Reads: routes(t, "write /a")}).Validate(), "no meaning in reads")
	testkit.Fails(t, (&APIRules{DenyParams: []string{"[]"}}).Validate(), "deny-params")
}

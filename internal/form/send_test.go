package form

import (
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/exchange/exchangetest"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/session"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/worker/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m, Job.Handler()) }

const password = "steep 4 minutes&é"

// submit fills in page, which lies under an API that has a secret, and returns what the site was sent after it.
func submit(t *testing.T, page, fields string) ([]testkit.Seen, error) {
	t.Helper()
	origin := testkit.NewOrigin(t, testkit.Site{
		"GET /app/":  testkit.Reply(200, "text/html; charset=utf-8", page),
		"/app/moved": testkit.Reply(307, "", "", "Location", "/other"),
	}.ServeHTTP)
	req := exchangetest.Request(t, http.MethodGet, origin.URL+"/app/")
	x := exchangetest.Begin(t, exchange.Terms{}, fetch.APIAccess{APIRules: policy.APIRules{Name: "shop", BaseURL: req.URL}, Secrets: map[string]string{"pw": password}})
	filled, err := Prepare(x, req, Input{Fields: gjson.Parse(fields)})
	if err == nil {
		_, err = x.Send(filled, exchange.Reading{})
	}
	return origin.Seen()[1:], err
}

func TestASecretGoesOnlyWhereTheCallerPutIt(t *testing.T) {
	sent, err := submit(t, `<form method=post><input type=password name=a><input type=password name=b value={secret.pw}>`, `{"a":"{secret.pw}"}`)
	testkit.Must(t, err)
	testkit.Equal(t, sent[0].Body, "a=steep+4+minutes%26%C3%A9&b=%7Bsecret.pw%7D")
}

func TestASecretStaysUnderItsBaseURL(t *testing.T) {
	const field = `<input type=password name=a>`
	for page, want := range map[string]string{
		`<form>` + field: "sent by GET",
		`<form method=post>` + field + `<button formmethod=get>`:    "sent by GET",
		`<form method=post action=/other>` + field:                  "cannot take that secret",
		`<form method=post action=/app/../other>` + field:           "cannot take that secret",
		`<form method=post>` + field + `<button formaction=/other>`: "cannot take that secret",
		`<form method=post accept-charset=latin1>` + field:          "charset",
	} {
		sent, err := submit(t, page, `{"a":"{secret.pw}"}`)
		testkit.Fails(t, err, "Nothing was submitted", want)
		testkit.Lacks(t, err.Error(), "steep")
		testkit.Equal(t, len(sent), 0)
	}
	sent, err := submit(t, `<form method=post action=moved>`+field, `{"a":"{secret.pw}"}`)
	testkit.Must(t, err)
	testkit.Equal(t, len(sent), 1)
}

func TestJSONFalseDeclinesAButton(t *testing.T) {
	sent, err := submit(t, `<form method=post><input name=a><button name=b value=false>`, `{"a":1,"b":false}`)
	testkit.Must(t, err)
	testkit.Equal(t, sent[0].Body, "a=1")
}

func TestAFormMayRepeatAnEarnedCookie(t *testing.T) {
	const guard = "c00kie-and-field"
	origin := testkit.NewOrigin(t, testkit.Site{
		"GET /in":  testkit.Reply(200, "text/html", `<form method=post><input type=password name=a>`),
		"POST /in": testkit.Reply(200, "", "", "Set-Cookie", "csrf="+guard),
		"/edit":    testkit.Reply(200, "text/html", `<form method=post><input type=hidden name=csrf value=`+guard+`><input name=a>`),
	}.ServeHTTP)
	api := policy.APIRules{Name: "shop", BaseURL: exchangetest.Request(t, http.MethodGet, origin.URL).URL}
	x, jar := exchangetest.Begin(t, exchange.Terms{}, fetch.APIAccess{APIRules: api, Secrets: map[string]string{"pw": password}}), session.NewJar()
	send := func(path, fields, selector string) error {
		req := exchangetest.Request(t, http.MethodGet, origin.URL+path)
		req.Jar = jar
		filled, err := Prepare(x, req, Input{Fields: gjson.Parse(fields), Selector: selector})
		if err == nil {
			_, err = x.Send(filled, exchange.Reading{})
		}
		return err
	}
	testkit.Must(t, send("/in", `{"a":"{secret.pw}"}`, ""))
	testkit.Must(t, send("/edit", `{"a":"1"}`, ""))
	testkit.Equal(t, origin.Last(t).Body, "csrf="+guard+"&a=1")
	testkit.Fails(t, send("/edit", `{"a":"1"}`, "[value^=c00]"), "picks no form")
}

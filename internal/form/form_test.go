package form

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

const pageURL = "https://a.test/edit?id=7"

func task(page string, values ...string) Task {
	t := Task{Page: []byte(page), Type: "text/html", URL: pageURL}
	for _, value := range values {
		name, texts, _ := strings.Cut(value, "=")
		t.Values = append(t.Values, Value{Name: name, Texts: strings.Split(texts, "|")})
	}
	return t
}

func request(t Task, charset string, uploads ...files.Part) (*fetch.Request, error) {
	s, err := fill(t)
	if err != nil {
		return nil, err
	}
	page, _ := weburl.Parse(pageURL)
	return s.request(sender{page: &fetch.Request{URL: page, Header: http.Header{}}, charset: charset, uploads: uploads, secret: noSecret})
}

func noSecret(string, *url.URL) (string, error) { return "", errors.New("there is none") }

func bodyOf(t testkit.T, req *fetch.Request) string {
	if req.Body.Open == nil {
		return ""
	}
	body, err := io.ReadAll(req.Body.Open())
	testkit.Must(t, err)
	return string(body)
}

func TestAFormIsSubmittedAsABrowserWould(t *testing.T) {
	for _, c := range []struct {
		name, controls string
		values         []string
		want           string
	}{
		{"the rest is kept", `<input type=hidden name=t value="a&amp;b"><input name=u value=old><input name=v value=1>`, []string{"u=new one"}, "t=a%26b&u=new+one&v=1"},
		{"text area", "<textarea name=a>\none\ntwo</textarea><textarea name=b></textarea>", []string{"b=x\ny"}, "a=one%0D%0Atwo&b=x%0D%0Ay"},
		{"boxes", `<input type=checkbox name=a checked><input type=checkbox name=b value=y><input type=checkbox name=c checked>`, []string{"a=false", "b=true"}, "b=y&c=on"},
		{"a box and its hidden twin", `<input type=hidden name=a value=0><input type=checkbox name=a value=1>`, []string{"a=true"}, "a=0&a=1"},
		{"a group of boxes", `<input type=checkbox name=a value=1 checked><label><input type=checkbox name=a value=2> Two</label><input type=checkbox name=a value=3>`, []string{"a=3|two"}, "a=2&a=3"},
		{"radio buttons", `<input type=radio name=a value=1 checked><input type=radio name=a value=2 checked><input type=radio name=b value=1 checked><input type=radio name=b value=2 id=x><label for=x>Far</label>`, []string{"b=Far"}, "a=2&b=2"},
		{"menus", `<select name=a><option disabled>-<option> x  y<option>z</select><select name=b multiple><option>1<option selected>2<option selected>3</select><select name=c><option value=1>One<option value=2>Two</select>`, []string{"c=Two"}, "a=x+y&b=2&b=3&c=2"},
		{"a repeated name", `<input name=a value=1><input name=a value=2><input name=a value=3>`, []string{"a=x|y"}, "a=x&a=y&a=3"},
		{"what is not sent", `<input name=a disabled><fieldset disabled><input name=b></fieldset><template><input name=c></template><input type=reset name=d><input value=e><input name=f form=other><input name=g>`, nil, "g="},
		{"Enter presses the first button", `<input name=a><button name=op value=save>Save</button><button name=op value=drop>Delete</button>`, nil, "a=&op=save"},
		{"a button by value", `<button name=op value=save>Save</button><button name=op value=drop>Delete</button>`, []string{"op=drop"}, "op=drop"},
		{"a button by name", `<input type=submit name=_save value=Save><input type=submit name=_continue value="Go on">`, []string{"_continue=true"}, "_continue=Go+on"},
		{"a button by caption", `<button name=op value=save>Save</button><button name=op value=drop>Delete</button>`, []string{"delete=true"}, "op=drop"},
		{"a button that runs a command", `<button commandfor=d command=show-modal name=a>Help</button><button type=odd command=--x name=b></button><button type=submit commandfor=d name=c value=1>`, nil, "c=1"},
		{"a button past a disabled one", `<button disabled>Save</button><button name=del value=1>Delete</button>`, []string{"del=true"}, "del=1"},
		{"a disabled button declined", `<input name=a><button disabled>Save</button><button name=del>Delete</button>`, []string{"Save=false"}, "a="},
		{"any button declined", `<input name=a><button name=save>Save</button><button name=del>Delete</button>`, []string{"del=no"}, "a="},
		{"all buttons of a name declined", `<input name=a><button name=op value=1></button><button name=op value=2></button>`, []string{"op=false"}, "a="},
		{"one declined and one pressed", `<button name=del>Delete</button><button name=save>Save</button>`, []string{"del=false", "save=true"}, "save="},
		{"a value that reads false", `<button name=ok value=true>Yes</button><button name=ok value=false>No</button>`, []string{"ok=false"}, "ok=false"},
		{"only the first legend is spared", `<fieldset disabled><legend><input name=a></legend><legend><input name=b></legend></fieldset>`, nil, "a="},
		{"an image button", `<input type=image name=go>`, nil, "go.x=0&go.y=0"},
		{"a control outside", `<input name=a></form><input name=b form=f value=2>`, nil, "a=&b=2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			req, err := request(task("<form id=f method=post>"+c.controls+"</form>", c.values...), "utf-8")
			testkit.Must(t, err)
			testkit.Equal(t, bodyOf(t, req), c.want)
			testkit.Equal(t, []string{req.URL.String(), req.Header.Get("Referer"), req.Header.Get("Origin")}, []string{pageURL, pageURL, "https://a.test"})
		})
	}
}

func TestFalseNeverPressesAButton(t *testing.T) {
	filling := task(`<form><button name=ok value=false formaction=/no>No</button></form>`)
	filling.Values = []Value{{Name: "ok", Texts: []string{"false"}, IsFalse: true}}
	req, err := request(filling, "utf-8")
	testkit.Must(t, err)
	testkit.Equal(t, req.URL.RequestURI(), "/edit")

	filling.Values = append(filling.Values, Value{Name: "No", Texts: []string{"true"}})
	_, err = request(filling, "utf-8")
	testkit.Fails(t, err, "both pressed and given false")
}

func TestAControlBelongsToTheFormThatTheParserGivesIt(t *testing.T) {
	for page, want := range map[string]string{
		`<div><form><input name=q></div><div><INPUT/name=a></form><input name=b></div>`:                   "q=1&a=",
		`<table><form><tr><td><input name=q></td></tr></form><tr><td><input name=b></table>`:              "q=1",
		`<table><tr><td><form><input name=q></td></tr></table><input name=a></form><input name=b>`:        "q=1&a=",
		`<table><form><input name=q><input type=hidden name=a></form><form><input name=b></form></table>`: "q=1&a=",
		`<div><form><input name=q></div><form action=/ignored><input name=a></form><input name=b>`:        "q=1&a=",
		`<form><div><input name=q></form><input name=a></div><input name=b>`:                              "q=1&a=",
		`<div><form><input name=q></div><template></form></template><noscript><input name=a></noscript>`:  "q=1&a=",
		`<div><form><input name=q></div><script>"</form>"</script><!-- </form> --><input name=a>`:         "q=1&a=",
		`<div><form><input name=q></div><svg><title/></svg><textarea name=a><input></textarea>`:           "q=1&a=%3Cinput%3E",
		`<p id=f></p><form id=f><input name=q><input name=a form=f></form>`:                               "q=1",
		`<form><input name=q><input name=a form=""></form><input name=b data-form-pointer=1>`:             "q=1",
	} {
		req, err := request(task(page, "q=1"), "utf-8")
		testkit.Must(t, err)
		testkit.Equal(t, page+" "+req.URL.RawQuery, page+" "+want)
	}
}

func TestMethodActionAndEncoding(t *testing.T) {
	for page, want := range map[string]string{
		`<form action="find?old=1"><input name=q></form>`:                                        "GET https://a.test/find?q=%C3%A9%E2%82%AC%E6%97%A5 ",
		`<base href=/app/><form action=go method=POST enctype=text/plain><input name=q></form>`:  "POST https://a.test/app/go q=é€日\r\n",
		`<form accept-charset=latin1><input name=q></form>`:                                      "GET https://a.test/edit?q=%E9%80%26%2326085%3B ",
		`<form action=/a><input name=q><button formaction=/b formmethod=post>Go</button></form>`: "POST https://a.test/b q=%C3%A9%E2%82%AC%E6%97%A5",
		`<table><form action=/old><tr><td><input name=q></td></tr></form></table>`:               "GET https://a.test/old?q=%C3%A9%E2%82%AC%E6%97%A5 ",
	} {
		req, err := request(task(page, "q=é€日"), "utf-8")
		testkit.Must(t, err)
		testkit.Equal(t, req.Method+" "+req.URL.String()+" "+bodyOf(t, req), want)
	}
}

func TestFilesGoWhereTheirFieldsAre(t *testing.T) {
	filling := task(`<form method=post enctype=multipart/form-data><input type=file name=a><input type=file name=b><input name=c value=3></form>`)
	filling.Uploads = []string{"b"}
	file, err := new(files.Source).Read(gjson.Parse(`{"name":"n.txt","text":"tea"}`))
	testkit.Must(t, err)
	req, err := request(filling, "utf-8", files.Part{Field: "b", File: &file})
	testkit.Must(t, err)
	body := bodyOf(t, req)
	if order := regexp.MustCompile(`(?s)name="a"; filename="".*name="b"; filename="n.txt".*\r\ntea\r\n.*name="c"`); !order.MatchString(body) {
		t.Errorf("the parts are not those of the form:\n%s", body)
	}
}

func TestRefusals(t *testing.T) {
	const two = `<div><form action=/a><input name=q></form><form action=/b method=post><input name=q><input name=r type=checkbox></form></div>`
	for _, c := range []struct{ page, selector, value, want string }{
		{"<p>Loading", "", "q=1", "no form"},
		{two, "", "q=1", "2 forms fit: choose one with selector. The forms are:\nbody > div > form:nth-of-type(1) (GET /a): q\nbody > div > form:nth-of-type(2) (POST /b): q, r (checkbox)"},
		{two, "", "s=1", "no form has all of s"},
		{two, "p", "q=1", "picks no form"},
		{two, "", "r=maybe", `r has no choice "maybe"`},
		{`<form><select name=q><option value=1>One</select></form>`, "", "q=2", `it has "1" (One)`},
		{`<form><input name=q></form>`, "", "q=1|2", "takes 1 value(s)"},
		{`<form><input name=q disabled></form>`, "", "q=1", "is disabled"},
		{`<form><input name=q type=file></form>`, "", "q=a.txt", "give it in files"},
		{`<form><input name=q><button disabled>Save</button><button name=del value=1>Delete</button>`, "", "q=1", `The buttons are: "Save" (disabled), "Delete" (del=1)`},
		{`<form><input name=q><fieldset disabled><input type=submit></fieldset><button>Delete</button>`, "", "q=1", "default button is disabled"},
		{`<button form=f disabled>Save</button><form id=f><input name=q><button>Delete</button>`, "", "q=1", "default button is disabled"},
		{`<form><button name=op value=1 disabled></button><button name=op value=2></button>`, "", "op=1", "is disabled"},
		{`<form><button formaction=/1>Delete</button><button formaction=/2>Delete</button>`, "", "Delete=true", "does not choose one"},
		{`<form><button name=id value=1>Delete</button><button name=id value=2>Delete</button>`, "", "id=Delete", "does not choose one"},
		{`<form><input name=q></form>`, "", "q={secret.pw}", "password field"},
		{`<form><input name=q type=hidden></form>`, "", "q={secret.pw}", "password field"},
		{`<form><textarea name=q type=password></textarea></form>`, "", "q={secret.pw}", "password field"},
		{`<form><button name=op value=delete>Delete</button>`, "", "op=save", `has no button "save"`},
		{`<form><button name=id value=7>Delete</button>`, "", "id=1", `has no button "1"`},
		{`<form><button name=q></button></form>`, "", "q={secret.pw}", "password field"},
		{`<form><input name=q type=password></form>`, "", "q=x{secret.pw}", "whole value"},
		{`<form method=dialog><input name=q></form>`, "", "q=1", "sends nothing"},
		{`<form action="https://b.test/"><input name=q></form>`, "", "q=1", "another origin, https://b.test"},
		{`<base href="http://a.test/"><form action=x><input name=q></form>`, "", "q=1", "another origin, http://a.test"},
		{`<form action="javascript:go()"><input name=q></form>`, "", "q=1", "not usable"},
		{`<form><input name=q><input name=key value="[redacted]"></form>`, "", "q=1", "key holds a secret"},
	} {
		filling := task(c.page, c.value)
		filling.Selector = c.selector
		_, err := request(filling, "utf-8")
		testkit.Fails(t, err, c.want)
	}
	for selector, want := range map[string]string{"form:nth-of-type(2)": "/b", "[name=r]": "/b", "[action='/a']": "/a"} {
		filling := task(two, "q=1")
		filling.Selector = selector
		req, err := request(filling, "utf-8")
		testkit.Must(t, err)
		testkit.Equal(t, req.URL.Path, want)
	}
}

func TestAValueStaysText(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[^\r\n]*`).Filter(utf8.ValidString).Draw(t, "value")
		filling := task(`<form method=post><input name=a><input name=b value=kept></form>`)
		filling.Values = []Value{{Name: "a", Texts: []string{value}}}
		req, err := request(filling, "utf-8")
		testkit.Must(t, err)
		sent, err := url.ParseQuery(bodyOf(t, req))
		testkit.Must(t, err)
		testkit.Equal(t, sent, url.Values{"a": {value}, "b": {"kept"}})
	})
}

// Whatever the page, nothing is sent to another origin.
func FuzzFill(f *testing.F) {
	f.Add(`<base href=//b.test><table><form action=a><td><select name=q multiple><optgroup disabled><option>1</select><input type=image formaction=/>`, "q=1")
	f.Add(`<form id=f method=post enctype=multipart/form-data accept-charset=gbk></form><input form=f type=radio name=q><button form=f>`, "q=on")
	f.Fuzz(func(t *testing.T, page, value string) {
		if req, err := request(task(page, value), ""); err == nil {
			testkit.Equal(t, weburl.OriginOf(req.URL).String(), "https://a.test")
		}
	})
}

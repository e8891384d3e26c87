package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// Given "act" and a part, the test binary stands in for an operator's command.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "act" {
		os.Exit(m.Run())
	}
	switch os.Args[2] {
	case "print":
		fmt.Print(os.Args[3])
	case "flood":
		fmt.Print(strings.Repeat("hunter2", MaxTokenBytes))
	case "hang":
		time.Sleep(time.Hour)
	case "fail":
		fmt.Println("hunter2")
		fmt.Fprintln(os.Stderr, "hunter2")
		os.Exit(3)
	}
}

func acting(t *testing.T, args string) string {
	self, err := os.Executable()
	testkit.Must(t, err)
	return fmt.Sprintf("{command: [%q, act, %s]}", self, args)
}

// read returns the account of an API named shop that has the given auth.
func read(t *testing.T, auth string, env ...string) (*Account, *Keyring, error) {
	line, err := config.Parse([]string{"--config", testkit.WriteFile(t, "c.yaml", "apis:\n  shop:\n    base-url: https://shop.test\n    auth: "+auth)})
	testkit.Must(t, err)
	c, err := line.Load(testkit.Env(env...))
	testkit.Must(t, err)
	keyring := NewKeyring(testkit.Env(env...))
	account, err := keyring.Account(&c.APIs[0], "--config c.yaml")
	return account, keyring, err
}

func open(t *testing.T, auth string) *Account {
	account, _, err := read(t, auth)
	testkit.Must(t, err)
	t.Cleanup(account.Close)
	return account
}

var direct = Link{BaseURL: &url.URL{Scheme: "https", Host: "shop.test", Path: "/v1"}, Send: http.DefaultTransport.RoundTrip, Learn: func(...string) {}}

func grant(t *testing.T, account *Account) Grant {
	t.Helper()
	g, err := account.Grant(t.Context(), direct, policy.Place{})
	testkit.Must(t, err)
	return g
}

func spell(g Grant) string {
	var fields []string
	for _, f := range g.Fields {
		fields = append(fields, f.In+" "+f.Name+"="+f.Value)
	}
	return strings.Join(fields, ", ")
}

func TestWhatEachKindSendsAndHides(t *testing.T) {
	for auth, want := range map[string][]string{ // what is sent, and then the secrets
		"{token: '{env.KEY}'}":                        {"header Authorization=Bearer hunter2", "hunter2"},
		"{token: 'token {env.KEY}'}":                  {"header Authorization=token hunter2", "hunter2"},
		"{basic: {user: ann, password: '{env.KEY}'}}": {"header Authorization=Basic YW5uOmh1bnRlcjI=", "hunter2", "YW5uOmh1bnRlcjI="},
		"{basic: {user: '{env.KEY}', password: ''}}":  {"header Authorization=Basic aHVudGVyMjo=", "hunter2", "aHVudGVyMjo="},
		"{headers: {X-Key: literal, Shop-Version: 2024-01-01}, query: {key: '{env.KEY}'}}": {
			"header X-Key=literal, header Shop-Version=2024-01-01, query key=hunter2", "literal", "hunter2",
		},
		acting(t, `print, "\uFEFFa; $b\r\n"`): {"header Authorization=a; $b"},
	} {
		account, keyring, err := read(t, auth, "KEY=hunter2")
		testkit.Must(t, err)
		testkit.Equal(t, append([]string{spell(grant(t, account))}, keyring.Secrets()...), want)
	}
}

func TestATokenGoesInThePlaceThatIsAskedFor(t *testing.T) {
	var learned []string
	link := Link{Learn: func(secrets ...string) { learned = append(learned, secrets...) }}
	for place, want := range map[policy.Place]string{
		{In: policy.InQuery, Name: "key"}:                             "query key=ann:hunter2",
		{In: policy.InHeader, Name: "Authorization", Scheme: "Token"}: "header Authorization=Token ann:hunter2",
		{In: policy.InHeader, Name: "Authorization", Scheme: "Basic"}: "header Authorization=Basic YW5uOmh1bnRlcjI=",
	} {
		g, err := open(t, "{token: 'ann:hunter2'}").Grant(t.Context(), link, place)
		testkit.Must(t, err)
		testkit.Equal(t, spell(g), want)
	}
	testkit.Equal(t, learned, []string{"YW5uOmh1bnRlcjI="})
}

func TestAClientCertificateIsAPathOrItsText(t *testing.T) {
	text := testkit.Issue(t, "agent", nil).PEM(t)
	path := filepath.ToSlash(testkit.WriteFile(t, "agent.pem", "\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n")))
	account, _, err := read(t, "{client-cert: {cert: '"+path+"', key: '{env.KEY}'}}", "KEY="+text)
	testkit.Must(t, err)
	testkit.Equal(t, account.Certificate.Leaf.Subject.CommonName, "agent")

	for key, want := range map[string]string{"hunter2": "{env.KEY}", testkit.Issue(t, "other", nil).PEM(t): "does not match"} {
		_, _, err = read(t, "{client-cert: {cert: '"+path+"', key: '{env.KEY}'}}", "KEY="+key)
		testkit.Fails(t, err, "line 4", want)
		testkit.Lacks(t, err.Error(), "hunter2")
	}
}

func TestACommandThatFailsNamesTheCauseAndNoOutput(t *testing.T) {
	for auth, want := range map[string]string{
		acting(t, "fail"):                   "exit status 3",
		acting(t, "flood"):                  "printed more than",
		acting(t, `print, ""`):              "printed nothing",
		acting(t, `print, "hunter2\nmore"`): "several lines",
		"{command: [no-such-program]}":      "no-such-program is not on the server's PATH",
		"{command: [./no-such-program]}":    "cannot be run",
	} {
		_, err := open(t, auth).Grant(t.Context(), direct, policy.Place{})
		testkit.Fails(t, err, "AUTH_ERROR", "API shop", want)
		testkit.Lacks(t, err.Error(), "hunter2")
	}
}

func TestClosingEndsACommandThatHangs(t *testing.T) {
	account := open(t, acting(t, "hang"))
	ended := make(chan error)
	go func() {
		_, err := account.Grant(t.Context(), direct, policy.Place{})
		ended <- err
	}()
	account.Close()
	testkit.Fails(t, <-ended, "did not finish")
}

// hourly returns a renewer whose tokens take a second to get and last an hour, and a switch that makes it fail.
func hourly() (*renewer, *atomic.Bool) {
	count, isDown := 0, new(atomic.Bool)
	return newRenewer(&inMemory{obtain: func(context.Context, Link) (token, error) {
		if time.Sleep(time.Second); isDown.Load() {
			return token{}, errors.New("down")
		}
		count++
		return token{Access: fmt.Sprint(count), Issued: time.Now(), Expires: time.Now().Add(time.Hour)}, nil
	}}), isDown
}

func TestATokenIsRenewedOnceForManyCallsAndBeforeItEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, isDown := hourly()
		expect := func(want string, get func() (token, error)) {
			t.Helper()
			got := make([]string, 20)
			var calls sync.WaitGroup
			for i := range got {
				calls.Go(func() {
					held, err := get()
					if got[i] = held.Access; err != nil {
						got[i] = err.Error()
					}
				})
			}
			calls.Wait()
			testkit.Equal(t, slices.Compact(got), []string{want})
		}
		current := func() (token, error) { return r.current(t.Context(), direct) }
		expect("1", current)
		refused, _ := current()
		for range 2 { // a refusal that comes late renews nothing
			expect("2", func() (token, error) { return r.replace(t.Context(), direct, refused) })
		}
		time.Sleep(58 * time.Minute)
		expect("2", current)
		time.Sleep(90 * time.Second)
		isDown.Store(true)
		expect("2", current)
		time.Sleep(time.Second)
		isDown.Store(false)
		began := time.Now()
		expect("2", current) // it is still good, so the renewal goes on beside these calls
		expect("2", current)
		testkit.Equal(t, time.Since(began), renewalPatience)
		time.Sleep(time.Second)
		expect("3", current)
		time.Sleep(time.Hour)
		isDown.Store(true)
		expect("down", current)
	})
}

func TestARenewalOutlivesTheCallThatBeganIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, _ := hourly()
		impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		_, err := r.current(impatient, direct)
		testkit.Fails(t, err, "deadline")
		r.close(true)
		held, err := r.source.held(direct)
		testkit.Must(t, err)
		testkit.Equal(t, held.Access, "1")
	})
}

//go:build soak

package soak

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fetchmcp/fetchmcp/internal/dev/child"
	"github.com/fetchmcp/fetchmcp/internal/dev/sample"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const (
	// Every secret of these tests starts with secretMark, so that one search finds any.
	secretMark = "s0ak-s3cret"
	tokenLife  = 2 * time.Second
)

// newWorkOrigin serves each format, hostile bodies, a paged list, a login, and an API whose tokens soon expire.
func newWorkOrigin(t *testing.T) string {
	mux := http.NewServeMux()
	for i, f := range sample.Formats {
		mux.HandleFunc(formatPath(i), func(w http.ResponseWriter, r *http.Request) {
			testkit.Reply(200, f.Type, string(f.Make(3, "the-"+r.URL.RawQuery)))(w, r)
		})
	}
	var attributes strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&attributes, " a%d", i)
	}
	mux.HandleFunc("/hostile", testkit.Reply(200, "text/html", "<p><b"+attributes.String()+">"+strings.Repeat("<p>x", 1500)))
	mux.HandleFunc("/cut.pdf", testkit.Reply(200, "application/pdf", string(sample.PDF(3, "end")[:200])))
	mux.HandleFunc("/bomb.zip", testkit.Reply(200, "application/zip", string(sample.Zip(map[string]string{"a.txt": strings.Repeat("a", 513<<20)}))))
	mux.HandleFunc("/large.zip", testkit.Reply(200, "application/zip", string(sample.Zip(map[string]string{"ci.log": largeLog + "panic: kettle"}))))
	mux.HandleFunc("/filler", testkit.Reply(200, "text/plain", strings.Repeat("a", fillerSize)))
	mux.HandleFunc("/list/{page}", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.PathValue("page"))
		if page < 5 {
			w.Header().Set("Link", fmt.Sprintf("<%d?%s>; rel=next", page+1, r.URL.RawQuery))
		}
		testkit.Reply(200, "application/json", fmt.Sprintf(`["%d of %s"]`, page, r.URL.RawQuery))(w, r)
	})
	mux.HandleFunc("GET /login", testkit.Reply(200, "text/html", "<form method=post><input name=user></form>"))
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		testkit.Reply(200, "text/plain", "in", "Set-Cookie", "user="+r.FormValue("user"))(w, r)
	})
	mux.HandleFunc("/me", func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "[%s]", r.Header.Get("Cookie")) })
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		token := fmt.Sprintf(`{"access_token":"%s-%d","token_type":"Bearer","expires_in":3600}`, secretMark, time.Now().UnixNano())
		testkit.Reply(200, "application/json", token)(w, r)
	})
	mux.HandleFunc("/api/echo", func(w http.ResponseWriter, r *http.Request) {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		status, page := 200, "<p>"+r.URL.RawQuery+" as "+strings.Replace(token, "-", "<wbr>-", 1)
		if issued, err := strconv.ParseInt(strings.TrimPrefix(token, secretMark+"-"), 10, 64); err != nil || time.Since(time.Unix(0, issued)) > tokenLife {
			status, page = 401, "expired: "+token
		}
		testkit.Reply(status, "text/html", page)(w, r)
	})
	origin := httptest.NewServer(mux)
	t.Cleanup(origin.Close)
	return origin.URL
}

func formatPath(index int) string { return fmt.Sprint("/format/", index) }

func members(t *testing.T, text string) (arguments map[string]any) {
	testkit.Must(t, json.Unmarshal([]byte("{"+text+"}"), &arguments))
	return arguments
}

func workScenarios(t *testing.T) []scenario {
	scenarios := []scenario{
		{"read_url", "/list/1", members(t, `"max_pages":9,"jq":"[length, last]"`), `[5,"5 of NONCE"]`},
		{"read_url", "/api/echo", nil, "NONCE as [redacted]"},
		{"read_url", "/cut.pdf", nil, "The PDF cannot be read: "},
		{"read_url", "/bomb.zip", members(t, `"section":"a.txt"`), "512 MiB"},
		{"read_url", "/large.zip", members(t, `"section":"ci.log","find":"panic"`), "panic: kettle"},
	}
	for i, f := range sample.Formats {
		scenarios = append(scenarios, scenario{"read_url", formatPath(i), members(t, f.Ask), "the-NONCE"})
	}
	return scenarios
}

// lostWorker is what a call is told when its worker is killed under it.
const lostWorker = "its worker"

// A workClient makes calls, and counts how they end.
type workClient struct {
	t              *testing.T
	session        *mcp.ClientSession
	origin         string
	right, stopped *atomic.Int64
}

// expect makes a call, and returns its answer if that holds want.
func (c workClient) expect(tool string, arguments map[string]any, want string) (answer string, isRight bool) {
	answer = callText(c.t.Context(), c.session, tool, arguments)
	testkit.Lacks(c.t, answer, secretMark)
	switch {
	case strings.Contains(answer, want):
		c.right.Add(1)
		return answer, true
	case strings.Contains(answer, lostWorker):
		c.stopped.Add(1)
	default:
		c.t.Errorf("%s %v lacks %q: %.600s", tool, arguments, want, answer)
	}
	return answer, false
}

// logIn checks that a session keeps this client's cookie, though every client gives it the same name.
func (c workClient) logIn(user string) {
	name := "shared"
	answer, ok := c.expect("fetch", map[string]any{"url": c.origin + "/login", "session": name, "fill": map[string]string{"user": user}}, "\n\nin")
	if _, rest, isIssued := strings.Cut(answer, `call it "`); isIssued {
		name, _, _ = strings.Cut(rest, `"`)
	}
	if ok {
		c.expect("read_url", map[string]any{"url": c.origin + "/me", "session": name}, "[user="+user+"]")
	}
}

// killWorkers kills one of a server's workers every so often, until ctx ends, and returns how many.
func killWorkers(ctx context.Context, server *process) (killed int) {
	for ; ctx.Err() == nil; time.Sleep(2 * time.Second) {
		if workers := child.ChildrenOf(server.Process.Pid); len(workers) > 0 && syscall.Kill(workers[killed%len(workers)], syscall.SIGKILL) == nil {
			killed++
		}
	}
	return killed
}

// work makes one client's calls. Every tenth is a job.
func (c workClient) work(client int, scenarios []scenario, runJob func(turn int)) {
	for call := 0; call < workCalls && !c.t.Failed(); call++ {
		nonce, s := fmt.Sprintf("%d-%d", client, call), scenarios[(client+call)%len(scenarios)]
		switch {
		case call%10 == 1:
			runJob(call / 10)
		case call == client*workCalls/workClients:
			c.expect("read_url", map[string]any{"url": c.origin + "/hostile", "timeout": 5}, "The response is held")
		case call%20 == 0:
			c.logIn(nonce)
		default:
			c.expect(s.tool, s.argumentsFor(c.origin, nonce), s.wantFor(nonce))
		}
	}
}

// displaceHeld pushes out every held response, and so its temporary file, with others that stay in memory.
func (c workClient) displaceHeld() {
	for range heldBodies/fillerSize + 1 {
		c.expect("read_url", map[string]any{"url": c.origin + "/filler", "max_bytes": 9}, "id=")
	}
}

const (
	workClients, workCalls = 16, 500
	// heldBodies is how many bytes of responses a server holds in memory, and heldMemory how many MiB that may cost.
	heldBodies, heldMemory = 128 << 20, 192
	fillerSize             = 2 << 20
)

func TestMixedWorkAmongFaultsWhileWorkersDie(t *testing.T) {
	t.Parallel()
	origin, scenarios, ledger, plans := newWorkOrigin(t), workScenarios(t), newLedger(t), plans()
	folder := t.TempDir()
	config := filepath.Join(folder, "config.yaml")
	testkit.Must(t, os.WriteFile(config, fmt.Appendf(nil, `apis:
  shop: {base-url: '%s/api', auth: {oauth: {token-url: '%[1]s/token', client-id: soak, client-secret: '{file.secret.txt}'}}}
  asked: {base-url: '%s/asked', ask: ['write /**']}`, origin, ledger.URL), 0o600))
	testkit.Must(t, os.WriteFile(filepath.Join(folder, "secret.txt"), []byte(secretMark+"-of-the-client"), 0o600))
	fresh, server := startReplica(t, "--config="+config), startReplica(t, "--config="+config, "--log-level=DEBUG")

	var right, stopped atomic.Int64
	as := func(client int, use func(workClient)) {
		withSession(t, server.url, client, &mcp.ClientOptions{ElicitationHandler: ledger.answerQuestion}, func(session *mcp.ClientSession) {
			use(workClient{t, session, origin, &right, &stopped})
		})
	}
	killing, stopKilling := context.WithCancel(t.Context())
	killed := make(chan int)
	go func() { killed <- killWorkers(killing, server) }()
	var running sync.WaitGroup
	began := time.Now()
	for client := range workClients {
		running.Go(func() {
			as(client, func(c workClient) {
				// Two clients in a row differ in their protocol, and share their plans, so each plan is run in both.
				c.work(client, scenarios, func(turn int) { ledger.run(c.session, plans[(turn*workClients+client)/2%len(plans)]) })
			})
		})
	}
	running.Wait()
	stopKilling()
	kills := <-killed
	t.Logf("%d right answers in %.0f s", right.Load(), time.Since(began).Seconds())

	as(0, workClient.displaceHeld)
	expectIdle(t, server, fresh, settledMemory+heldMemory)
	testkit.Has(t, server.stderr(t), "read_url")
	testkit.Lacks(t, server.stderr(t), secretMark)

	lost := int(stopped.Load()) + ledger.audit()
	t.Logf("%d workers were killed, which cost %d calls", kills, lost)
	testkit.That(t, kills > 0 && lost <= kills, "workers were killed, and each cost at most its own call")
}

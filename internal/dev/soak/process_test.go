//go:build soak

package soak

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fetchmcp/fetchmcp/internal/dev/child"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

var binary = flag.String("binary", "", "the fetchmcp binary")

// A process is a server that listens on loopback.
type process struct {
	*exec.Cmd
	url, log string
}

// startReplica serves HTTP, with a temporary folder of its own that must be empty when it has ended.
func startReplica(t *testing.T, flags ...string) *process {
	port, temporary := testkit.FreePort(t), t.TempDir()
	t.Cleanup(func() {
		left, err := os.ReadDir(temporary)
		testkit.Must(t, err)
		testkit.Equal(t, len(left), 0)
	})
	command := []string{"TMPDIR=" + temporary, *binary, "--transport=http", "--port=" + port, "--allow-private-host=127.0.0.1", "--log-level=ERROR"}
	return start(t, port, "env", append(command, flags...)...)
}

// start returns once the process answers /healthz on port.
func start(t *testing.T, port, name string, args ...string) *process {
	p := &process{exec.Command(name, args...), "http://127.0.0.1:" + port, filepath.Join(t.TempDir(), "stderr")}
	log, err := os.Create(p.log)
	testkit.Must(t, err)
	defer log.Close()
	p.Stderr = log
	testkit.Must(t, p.Start())
	t.Cleanup(func() { _ = p.stop(syscall.SIGTERM) })
	healthy := eventually(10*time.Second, func() bool {
		response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get(p.url + "/healthz")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	if !healthy {
		t.Fatalf("%s did not start: %s", name, p.stderr(t))
	}
	return p
}

func (p *process) stop(signal syscall.Signal) error {
	if err := p.Process.Signal(signal); err != nil {
		return err
	}
	return p.Wait()
}

func (p *process) stderr(t *testing.T) string {
	text, err := os.ReadFile(p.log)
	testkit.Must(t, err)
	return string(text)
}

func (p *process) memory(t *testing.T) child.Memory {
	memory, err := child.MemoryOf(p.Process.Pid)
	testkit.Must(t, err)
	return memory
}

func (p *process) descriptors(t *testing.T) int {
	open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", p.Process.Pid))
	testkit.Must(t, err)
	return len(open)
}

// goroutines ends the process, and counts in its dump those that the runtime did not start for itself.
func (p *process) goroutines(t *testing.T) int {
	testkit.Fails(t, p.stop(syscall.SIGQUIT), "exit status")
	dump := p.stderr(t)
	return strings.Count(dump, "\ncreated by ") - strings.Count(dump, "\ncreated by runtime.")
}

func eventually(limit time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(limit); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// withSession runs use over connections of its own. Even clients speak the
// newest protocol, and odd ones the last that has sessions.
func withSession(t *testing.T, url string, client int, options *mcp.ClientOptions, use func(*mcp.ClientSession)) {
	httpClient := &http.Client{Transport: &http.Transport{}}
	defer httpClient.CloseIdleConnections()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "soak"}, options).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: url + "/mcp", HTTPClient: httpClient},
		&mcp.ClientSessionOptions{ProtocolVersion: []string{"2026-07-28", "2025-11-25"}[client%2]})
	if err != nil {
		t.Errorf("client %d: %v", client, err)
		return
	}
	defer session.Close()
	use(session)
}

// callText returns a call's text, or the text of the error that it ended in.
func callText(ctx context.Context, session *mcp.ClientSession, tool string, arguments map[string]any) string {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return "no result: " + err.Error()
	}
	return result.Content[0].(*mcp.TextContent).Text
}

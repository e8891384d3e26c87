//go:build soak

package soak

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// startNginx runs the configuration that the project ships, on free ports.
func startNginx(t *testing.T, first, second *process) *process {
	shipped, err := os.ReadFile("../../../deploy/nginx.conf")
	testkit.Must(t, err)
	folder, port := t.TempDir(), testkit.FreePort(t)
	site := strings.NewReplacer(
		"127.0.0.1:8000", "127.0.0.1:"+port,
		"127.0.0.1:8001", strings.TrimPrefix(first.url, "http://"),
		"127.0.0.1:8002", strings.TrimPrefix(second.url, "http://"),
	).Replace(string(shipped))
	config := "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\nhttp { access_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += kind + "_temp_path " + kind + ";\n"
	}
	testkit.Must(t, os.WriteFile(filepath.Join(folder, "nginx.conf"), []byte(config+site+"}"), 0o600))
	return start(t, port, "nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf")
}

func TestReplicasKeepServingWhileOneStops(t *testing.T) {
	const clients, callsPerClient = 20, 250
	origin := newOrigin(t)
	first, second := startReplica(t, "--stateless-http"), startReplica(t, "--stateless-http")
	front := startNginx(t, first, second)

	var right atomic.Int64
	var running sync.WaitGroup
	for client := range clients {
		running.Go(func() {
			withSession(t, front.url, client, nil, func(session *mcp.ClientSession) {
				for call := range callsPerClient {
					if healthy[call%len(healthy)].check(t, session, origin, fmt.Sprintf("%d-%d", client, call)) {
						right.Add(1)
					}
				}
			})
		})
	}
	eventually(time.Minute, func() bool { return right.Load() > clients*callsPerClient/4 })
	testkit.Must(t, first.stop(syscall.SIGTERM))
	atStop := right.Load()
	running.Wait()
	t.Logf("%d right answers, %d of them after the first replica had stopped", right.Load(), right.Load()-atStop)
	testkit.Equal(t, right.Load(), clients*callsPerClient)
	testkit.Has(t, front.stderr(t), "Connection refused") // nginx did have to fail over
}

//go:build windows && wine

package wine

import (
	"crypto/rand"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/gofrs/flock"
	"github.com/tidwall/gjson"
	"golang.org/x/sys/windows"

	"github.com/fetchmcp/fetchmcp/internal/dev/child"
	"github.com/fetchmcp/fetchmcp/internal/dev/sample"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

var binary = flag.String("binary", "", "the Windows build of fetchmcp")

const (
	open      = "--allow-private-host=127.0.0.1"
	lastWords = "the-very-end"
)

func start(t *testing.T, command ...string) *child.Server {
	server, err := child.Start(command...)
	testkit.Must(t, err)
	t.Cleanup(server.Stop)
	return server
}

// run returns what a command of fetchmcp prints.
func run(t *testing.T, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.Command(*binary, args...)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", args, err, output, &complaints)
	}
	return string(output)
}

func call(t *testing.T, server *child.Server, tool, url, members string) string {
	t.Helper()
	text, err := server.Call(tool, `{"url":"`+url+`","timeout":300,`+members+"}")
	testkit.Must(t, err)
	return text
}

// running counts the servers and the workers.
func running(t *testing.T) (count int) {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	testkit.Must(t, err)
	defer windows.CloseHandle(snapshot)
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err := windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		if windows.UTF16ToString(entry.ExeFile[:]) == filepath.Base(*binary) {
			count++
		}
	}
	return count
}

// newFolder stands in for t.TempDir, whose os.RemoveAll makes a call that Wine 8 lacks.
func newFolder(t *testing.T) string {
	folder := filepath.Join(os.TempDir(), rand.Text())
	testkit.Must(t, os.Mkdir(folder, 0o700))
	t.Cleanup(func() { testkit.Must(t, exec.Command("cmd", "/c", "rmdir", "/s", "/q", folder).Run()) })
	return folder
}

func filesIn(t *testing.T, folder string) int {
	entries, err := os.ReadDir(folder)
	testkit.Must(t, err)
	return len(entries)
}

func eventually(t *testing.T, claim string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds() && time.Now().Before(deadline); {
		time.Sleep(100 * time.Millisecond)
	}
	testkit.That(t, holds(), claim)
}

func TestWorkersReadEveryFormatAndEndWithAKilledServer(t *testing.T) {
	server := start(t, *binary, open)
	for _, f := range sample.Formats {
		origin := testkit.NewOrigin(t, testkit.Reply(200, f.Type, string(f.Make(3, lastWords))))
		testkit.Has(t, call(t, server, "read_url", origin.URL, f.Ask), lastWords)
	}
	testkit.That(t, running(t) > 1, "a worker runs")
	server.Stop()
	eventually(t, "no worker is left", func() bool { return running(t) == 0 })
}

func TestAFilterIsStoppedAtItsLimits(t *testing.T) {
	server, origin := start(t, *binary, open), testkit.NewOrigin(t, testkit.JSON("1"))
	for filter, limit := range map[string]string{"until(false; .)": "time limit", `[range(2000) | "x" * 1e6] | length`: "memory"} {
		reply, err := server.Request("tools/call", child.CallParams("read_url", fmt.Sprintf(`{"url":%q,"jq":%q,"timeout":300}`, origin.URL, filter)))
		testkit.Must(t, err)
		testkit.Has(t, string(reply), `"isError":true`, limit)
	}
	testkit.Has(t, call(t, server, "read_url", origin.URL, `"jq":". + 41"`), "\n\n42")
}

func TestTemporaryFilesEndWithAKilledServer(t *testing.T) {
	folder, log := newFolder(t), sample.Log(100_000, lastWords)
	t.Setenv("TMP", folder)
	server := start(t, *binary, open)
	origin := testkit.NewOrigin(t, testkit.Site{
		"/log": testkit.Reply(200, "text/plain", log),
		"/zip": testkit.Reply(200, "application/zip", string(sample.Zip(map[string]string{"ci.log": log}))),
	}.ServeHTTP)
	testkit.Has(t, call(t, server, "read_url", origin.URL+"/log", `"find":"the-\\S+"`), lastWords)
	testkit.Has(t, call(t, server, "read_url", origin.URL+"/zip", `"section":"ci.log","find":"the-\\S+"`), lastWords)
	testkit.That(t, filesIn(t, folder) > 0, "a large body is held in a file")
	server.Stop()
	eventually(t, "no file is left", func() bool { return filesIn(t, folder) == 0 })
}

func TestServersRenewALoginOnceUnderItsLock(t *testing.T) {
	provider, home := testkit.NewProvider(t), newFolder(t)
	t.Setenv("AppData", home)
	t.Setenv("SHOP_SECRET", testkit.ClientSecret)
	config := filepath.Join(home, "fetchmcp.yaml")
	testkit.Must(t, os.WriteFile(config, fmt.Appendf(nil,
		"apis: {shop: {base-url: '%s/api', auth: {oauth: {flow: device, issuer: '%[1]s', client-id: agent, client-secret: '{env.SHOP_SECRET}'}}}}", provider.URL), 0o600))
	testkit.Has(t, run(t, "login", "shop", "--config", config), "Logged in")
	logins, err := filepath.Glob(filepath.Join(home, "fetchmcp", "tokens", "*.json"))
	testkit.Must(t, err)
	lock := flock.New(logins[0] + ".lock")
	testkit.Must(t, lock.Lock())

	provider.Expire()
	var servers []*child.Server
	for range 3 {
		server := start(t, *binary, "--config", config)
		testkit.Must(t, server.Send("tools/call", child.CallParams("read_url", `{"url":"`+provider.URL+`/api"}`)))
		servers = append(servers, server)
	}
	eventually(t, "each meets the expired token", func() bool { return strings.Count(fmt.Sprint(provider.Requests()), "GET /api") >= len(servers) })
	time.Sleep(time.Second) // for a renewal that ignores the lock
	testkit.Equal(t, provider.Issued(), 1)

	testkit.Must(t, lock.Close())
	for _, server := range servers {
		reply, err := server.Receive()
		testkit.Must(t, err)
		testkit.Has(t, string(reply), "200 OK", "[redacted]")
	}
	testkit.Equal(t, provider.Issued(), 2)
	testkit.Has(t, run(t, "logout", "shop", "--config", config), "deleted and revoked")
}

func TestThePrintedEntryStartsAServerThatSavesAndSendsFiles(t *testing.T) {
	folder := filepath.Join(newFolder(t), "Zoë's files")
	testkit.Must(t, os.Mkdir(folder, 0o700))
	entry := gjson.Get(run(t, "config", "claude-desktop", open, "--files-dir", folder), "mcpServers.fetchmcp")
	command := []string{entry.Get("command").Str}
	for argument := range entry.Get("args").Values() {
		command = append(command, argument.Str)
	}
	const blob = "\xff\r\n\x1a\n"
	server, origin := start(t, command...), testkit.NewOrigin(t, testkit.Reply(200, "application/octet-stream", blob))
	call(t, server, "fetch", origin.URL, `"save_to":"art/logo.bin"`)
	testkit.Equal(t, filesIn(t, filepath.Join(folder, "art")), 1)
	call(t, server, "fetch", origin.URL, `"method":"PUT","from":"art/logo.bin"`)
	testkit.Equal(t, origin.Last(t).Body, blob)
}

func TestAnAddedAccountSendsItsToken(t *testing.T) {
	home, origin := newFolder(t), testkit.NewOrigin(t, testkit.Site{"/me": testkit.OK}.ServeHTTP)
	t.Setenv("AppData", home)
	config := filepath.Join(home, "fetchmcp.yaml")
	add := exec.Command(*binary, "add", "shop", origin.URL, "--token-stdin", "--probe", "/me", "--config", config)
	add.Stdin = strings.NewReader("shop-s3cret\r\n")
	if output, err := add.CombinedOutput(); err != nil {
		t.Fatalf("add: %v\n%s", err, output)
	}
	call(t, start(t, *binary, "--config", config), "read_url", origin.URL+"/me", `"view":"auto"`)
	testkit.Equal(t, origin.Last(t).Header.Get("Authorization"), "Bearer shop-s3cret")
}

//go:build jobs

package jobs

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// hostOf starts the server of a Cursor entry, for a person who agrees to whatever mentions teas.
func hostOf(t *testing.T, entry string) func(tool, arguments string) string {
	server := gjson.Get(entry, "mcpServers.fetchmcp")
	cmd := exec.Command(server.Get("command").Str)
	for _, arg := range server.Get("args").Array() {
		cmd.Args = append(cmd.Args, arg.Str)
	}
	cmd.Dir, cmd.Env = t.TempDir(), []string{}
	session := testkit.Connect(t, &mcp.CommandTransport{Command: cmd}, "", &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			t.Logf("asked: %s", req.Params.Message)
			if strings.Contains(req.Params.Message, "teas") {
				return &mcp.ElicitResult{Action: "accept"}, nil
			}
			return &mcp.ElicitResult{Action: "decline"}, nil
		},
	})
	return func(tool, arguments string) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		testkit.Must(t, err)
		return testkit.Text(result)
	}
}

// typeInto runs fetchmcp in a terminal, and returns what it showed. Each prompt in dialogue is followed by its answer.
func typeInto(t *testing.T, folder string, args []string, dialogue ...string) string {
	const inTerminal = "import pty, sys; pty.spawn(sys.argv[1:])"
	var screen testkit.Log
	cmd := exec.CommandContext(t.Context(), "python3", append([]string{"-c", inTerminal, *binary}, args...)...)
	cmd.Dir, cmd.Stdout = folder, &screen
	keyboard, err := cmd.StdinPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	deadline := time.Now().Add(time.Minute)
	for turn := range slices.Chunk(dialogue, 2) {
		for !strings.Contains(screen.String(), turn[0]) && time.Now().Before(deadline) {
			time.Sleep(10 * time.Millisecond)
		}
		_, err := fmt.Fprintln(keyboard, turn[1])
		testkit.Must(t, err)
	}
	testkit.Must(t, cmd.Wait())
	return screen.String()
}

func TestAGiteaAccountTakesAddAndConfigAlone(t *testing.T) {
	testkit.OwnConfigFolder(t)
	address, folder := startGitea(t), t.TempDir()
	token := os.Getenv("GITEA_TOKEN")
	fetchmcp := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), *binary, args...)
		cmd.Dir, cmd.Stdin = folder, strings.NewReader(token+"\n")
		output, err := cmd.Output()
		t.Logf("fetchmcp %s\n%s", strings.Join(args, " "), output)
		testkit.Must(t, err)
		testkit.Lacks(t, string(output), token)
		return string(output)
	}
	testkit.Has(t, fetchmcp("add", "gitea", "http://"+address, "--token-stdin"), "ok    gitea document", "ok    gitea credential")
	screen := typeInto(t, folder, []string{"add", "--replace"}, "A name", "gitea", "base URL", "http://"+address+"/api/v1", "token", token)
	testkit.Has(t, screen, "ok    gitea document", "ok    gitea credential")
	testkit.Lacks(t, screen, token)

	call := hostOf(t, fetchmcp("config", "cursor", "--config", "fetchmcp.yaml"))

	testkit.Has(t, call("call_operation", `{"name":"gitea.createCurrentUserRepo","arguments":{"name":"teas","private":true}}`), "201 Created")
	testkit.Lacks(t, call("call_operation", `{"name":"gitea.createCurrentUserRepo","arguments":{"name":"coffees"}}`), "201 Created")
	testkit.Has(t, call("read_operation", `{"name":"gitea.userCurrentListRepos","jq":"map(.name)"}`), `["teas"]`)
}

const bucketAPI = `apis:
  store:
    base-url: http://%s
    auth: {aws: {region: eu-west-1, service: s3, access-key-id: AKIDTEA, secret-access-key: %s}}
`

func TestS3TakesSignedUploadsAndListsThem(t *testing.T) {
	const secret, size = "steep/4+minutes", 40 << 20
	h, address := newHome(t), "127.0.0.1:"+testkit.FreePort(t)
	h.run("mkdir", "-p", "buckets/teas")
	h.serve(address, "rclone", "serve", "s3", "buckets", "--addr", address, "--auth-key", "AKIDTEA,"+secret)
	files, large := t.TempDir(), make([]byte, size)
	_, _ = rand.Read(large) // it never fails
	testkit.Must(t, os.WriteFile(filepath.Join(files, "large.bin"), large, 0o600))
	agentWith := func(secret string) agent {
		return newAgent(t, address, "--files-dir="+files, "--config="+testkit.WriteFile(t, "c.yaml", fmt.Sprintf(bucketAPI, address, secret)))
	}
	testkit.Has(t, agentWith("another-secret").call("read_url", `{"url":"$O/teas"}`), "SignatureDoesNotMatch")

	a := agentWith(secret)
	testkit.Has(t, a.call("fetch", `{"url":"$O/teas/first flush (2+2)=é.bin","method":"PUT","from":"large.bin"}`), "200 OK")
	stored, err := os.ReadFile(filepath.Join(h.dir, "buckets", "teas", "first flush (2+2)=é.bin"))
	testkit.Must(t, err)
	testkit.Equal(t, sha256.Sum256(stored), sha256.Sum256(large))

	for i := range 4 {
		testkit.Has(t, a.call("fetch", fmt.Sprintf(`{"url":"$O/teas/note %d.txt","method":"PUT","body":"Steep."}`, i)), "200 OK")
	}
	listing := a.call("read_url", `{"url":"$O/teas?list-type=2&max-keys=2","max_pages":5,`+
		`"next":"{\"continuation-token\": .ListBucketResult.NextContinuationToken}","jq":"[.. | .Key? // empty] | length"}`)
	t.Logf("%d bytes:\n%s", len(listing), listing)
	testkit.Has(t, listing, "3 page(s)", "\n5")
}

//go:build jobs

package jobs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// startWebDAV serves a new folder.
func startWebDAV(t *testing.T, flags ...string) (agent, home) {
	h, address := newHome(t), "127.0.0.1:"+testkit.FreePort(t)
	h.serve(address, "rclone", "serve", "webdav", ".", "--addr", address, "--dir-cache-time", "0s")
	return newAgent(t, address, flags...), h
}

func (h home) read(name string) string {
	data, err := os.ReadFile(filepath.Join(h.dir, name))
	testkit.Must(h.t, err)
	return string(data)
}

func TestChangingOneFieldOfALargeDocumentTakesOneCall(t *testing.T) {
	a, h := startWebDAV(t)
	panel := "\n    {\"type\": \"graph\", \"id\": 9007199254740993, \"ratio\": 1.50, \"label\": \"caf\\u00e9\"},"
	document := "{\n  \"title\": \"Old\",\n  \"panels\": [" + strings.Repeat(panel, 285) + "\n    {}\n  ]\n}\n"
	h.write("dashboard.json", document)
	testkit.Has(t, a.frugal(200, "fetch", `{"url":"$O/dashboard.json","edit":".title = \"New\""}`), "Changed: .title")
	testkit.Equal(t, h.read("dashboard.json"), strings.Replace(document, "Old", "New", 1))
}

func TestPuttingABinaryFileAndListingItsFolder(t *testing.T) {
	folder, image := t.TempDir(), "\x89PNG\r\n\x1a\n"+strings.Repeat("\x00\xff\r\n", 500_000)
	testkit.Must(t, os.WriteFile(filepath.Join(folder, "logo.png"), []byte(image), 0o600))
	a, h := startWebDAV(t, "--files-dir="+folder)

	testkit.Has(t, a.frugal(100, "fetch", `{"url":"$O/art/","method":"MKCOL"}`), "201 Created")
	testkit.Has(t, a.frugal(100, "fetch", `{"url":"$O/art/new.png","method":"PUT","from":"logo.png"}`), "201 Created")
	testkit.Has(t, a.frugal(100, "fetch", `{"url":"$O/art/new.png","method":"MOVE","headers":{"Destination":"$O/art/logo.png"}}`), "201 Created")
	testkit.That(t, h.read("art/logo.png") == image, "the file arrived byte for byte")
	listing := a.frugal(300, "fetch", `{"url":"$O/art/","method":"PROPFIND","headers":{"Depth":"1"},"jq":"[.[\"D:multistatus\"][\"D:response\"][][\"D:href\"]]"}`)
	testkit.Has(t, listing, `["/art/","/art/logo.png"]`)
}

func TestWaitingForAJobTakesOneCall(t *testing.T) {
	h, address := newHome(t), "127.0.0.1:"+testkit.FreePort(t)
	h.write("big", strings.Repeat("tea\n", 1<<19))
	h.serve(address, "rclone", "rcd", "--rc-no-auth", "--rc-addr", address, "--bwlimit", "1M", "--local-no-clone")
	config := filepath.Join(t.TempDir(), "fetchmcp.yaml")
	testkit.Must(t, os.WriteFile(config, fmt.Appendf(nil, `apis: {rclone: {base-url: "http://%s", reads: ["POST /job/status"]}}`, address), 0o600))
	a := newAgent(t, address, "--config="+config)

	started := a.frugal(150, "fetch", `{"url":"$O/operations/copyfile","json":{"srcFs":".","srcRemote":"big","dstFs":".","dstRemote":"copy","_async":true},"jq":".jobid"}`)
	_, id, _ := strings.Cut(started, "\n\n")
	ended := a.frugal(200, "fetch", `{"url":"$O/job/status","json":{"jobid":`+id+`},"until":".finished","jq":"{success, error}"}`)
	testkit.Has(t, ended, "until held", `{"error":"","success":true}`)
	testkit.Lacks(t, ended, "at look 1.")
	testkit.Equal(t, len(h.read("copy")), 2<<20)
}

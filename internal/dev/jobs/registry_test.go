//go:build jobs

package jobs

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const (
	registrySettings = "{version: 0.1, http: {addr: %q}, storage: {filesystem: {rootdirectory: %q}, delete: {enabled: true}}}"
	manifestType     = "application/vnd.oci.image.manifest.v1+json"
)

// frugal is [agent.call] for a job whose answer must have at most size bytes.
func (a agent) frugal(size int, tool, arguments string) string {
	a.t.Helper()
	answer := a.call(tool, arguments)
	a.t.Logf("%s %s\n%d bytes:\n%s", tool, arguments, len(answer), answer)
	testkit.That(a.t, len(answer) <= size, fmt.Sprintf("the answer has at most %d bytes", size))
	return answer
}

func heldID(answer string) string {
	status, _, _ := strings.Cut(answer, "\n")
	_, id, _ := strings.Cut(status, "id=")
	return id
}

// startRegistry runs one that has the image tea, with the tags v10 to v39, and returns the sum of their sizes.
func startRegistry(t *testing.T) (_ agent, total int) {
	h, address := newHome(t), "127.0.0.1:"+testkit.FreePort(t)
	h.write("registry.yml", fmt.Sprintf(registrySettings, address, h.dir))
	h.serve(address, "docker-registry", "serve", "registry.yml")
	a := newAgent(t, address)
	for version := 10; version < 40; version++ {
		config := fmt.Sprintf(`{"architecture":"amd64","os":"linux","author":%q}`, strings.Repeat("t", version))
		digest := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(config)))
		_, upload, _ := strings.Cut(a.call("fetch", `{"url":"$O/v2/tea/blobs/uploads/","method":"POST"}`), "Location: ")
		upload, _, _ = strings.Cut(upload, "\n")
		testkit.Has(t, a.call("fetch", fmt.Sprintf(`{"url":%q,"method":"PUT","query":{"digest":%q},"body":%s}`, upload, digest, jsonx.Quote(config))), "201")
		manifest := fmt.Sprintf(`{"schemaVersion":2,"mediaType":%q,"layers":[],"config":{"mediaType":"application/vnd.oci.image.config.v1+json","digest":%q,"size":%d}}`,
			manifestType, digest, len(config))
		testkit.Has(t, a.call("fetch", fmt.Sprintf(`{"url":"$O/v2/tea/manifests/v%d","method":"PUT","headers":{"Content-Type":%q},"json":%s}`, version, manifestType, manifest)), "201")
		total += len(config)
	}
	return a, total
}

func TestSummingAndDeletingImageTagsTakeTwoCallsEach(t *testing.T) {
	a, total := startRegistry(t)
	const manifests = `"from":"$O/v2/tea/tags/list","url":"$O/v2/tea/manifests/{item}","headers":{"Accept":"` + manifestType + `"}`

	sizes := a.frugal(1400, "read_url", `{`+manifests+`,"each":".tags[]","jq":".config.size"}`)
	testkit.Has(t, a.frugal(100, "read_response", `{"id":"`+heldID(sizes)+`","jq":"[., inputs] | map(.result) | add"}`), fmt.Sprint("\n\n", total))

	digests := a.frugal(2400, "read_url", `{`+manifests+`,"each":".tags | sort | .[:20]","jq":"$headers[\"docker-content-digest\"]"}`)
	deleted := a.frugal(2200, "fetch", `{"from":"`+heldID(digests)+`","each":".result","method":"DELETE","url":"$O/v2/tea/manifests/{item}"}`)
	testkit.Equal(t, strings.Count(deleted, `"status":202`), 20)
	testkit.Has(t, a.call("read_url", `{"url":"$O/v2/tea/tags/list","jq":".tags | [length, min]"}`), `[10,"v30"]`)
}

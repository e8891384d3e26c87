package fetch

import (
	"net/http"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestAGzipFileIsSavedAsOne(t *testing.T) {
	text := strings.Repeat("tea ", 50_000)
	file := compressed(t, "gzip", text)
	reply := func(status int, contentType, body string, header ...string) http.HandlerFunc {
		return testkit.Reply(status, contentType, body, append(header, "Content-Encoding", "gzip")...)
	}
	named := testkit.NewOrigin(t, reply(200, "", file)).URL
	for name, c := range map[string]struct {
		path    string
		handler http.HandlerFunc
		want    string
	}{
		"by its URL":           {"/a.TAR.GZ?x=1", reply(200, "application/x-tar", file), file},
		"by its type":          {"/a", reply(200, "application/gzip", file), file},
		"by its file name":     {"/a", reply(200, "", file, "Content-Disposition", `attachment; filename="a.tgz"`), file},
		"by a redirect":        {"/a", testkit.Reply(302, "", "", "Location", named+"/a.tgz"), file},
		"before a redirect":    {"/a.gz", testkit.Reply(302, "", "", "Location", named+"/blob"), file},
		"with its padding":     {"/a.gz", reply(200, "", file+strings.Repeat("\x00", 9000)), file + strings.Repeat("\x00", 9000)},
		"compressed again":     {"/a.gz", reply(200, "", compressed(t, "gzip", file)), file},
		"no such file":         {"/a.gz", reply(404, "", file), text},
		"another sort of file": {"/a.csv", reply(200, "text/csv", file), text},
	} {
		t.Run(name, func(t *testing.T) {
			req := newRequest(t, "GET", testkit.NewOrigin(t, c.handler).URL+c.path)
			req.IsSaved = true
			for _, secrets := range [][]string{nil, {secret}} {
				_, body := mustSend(t, newClient(t, func(c *Config) { c.Secrets = secrets }), req)
				testkit.Equal(t, body, c.want)
			}
		})
	}
}

func TestAGzipFileThatHoldsASecretFails(t *testing.T) {
	file := compressed(t, "gzip", strings.Repeat("tea ", 50_000)+secret)
	req := newRequest(t, "GET", testkit.NewOrigin(t, testkit.Reply(200, "", file, "Content-Encoding", "gzip")).URL+"/a.gz")
	req.IsSaved = true
	_, _, err := send(t, newClient(t, withCredentials(req)), req)
	testkit.Fails(t, err, "holds a secret")
}

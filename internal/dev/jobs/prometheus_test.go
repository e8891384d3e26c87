//go:build jobs

package jobs

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// prometheusSettings have it scrape itself, and a port on which nothing listens.
const prometheusSettings = `global: {scrape_interval: 1s}
scrape_configs:
  - {job_name: self, static_configs: [{targets: ["%s"]}]}
  - {job_name: gone, static_configs: [{targets: ["127.0.0.1:%s"]}]}
remote_read:
  - {url: "http://127.0.0.1:%[2]s/read", read_recent: true, required_matchers: {store: remote}}
`

// notesOf returns the lines between an answer's status line and its content.
func notesOf(answer string) string {
	head, _, _ := strings.Cut(answer, "\n\n")
	_, notes, _ := strings.Cut(head, "\n")
	return notes
}

func TestFiltersOnPrometheusSayWhenTheyMislead(t *testing.T) {
	h, address := newHome(t), "127.0.0.1:"+testkit.FreePort(t)
	h.write("prometheus.yml", fmt.Sprintf(prometheusSettings, address, testkit.FreePort(t)))
	h.serve(address, "prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data", "--web.listen-address="+address)
	a := newAgent(t, address)
	read := func(path, filter string) string {
		t.Helper()
		answer := a.call("read_url", fmt.Sprintf(`{"url":%q,"jq":%q}`, "$O"+path, filter))
		t.Logf("%s\n%s", filter, answer)
		return answer
	}
	const up = "/api/v1/query?query=up"
	for deadline := time.Now().Add(time.Minute); !strings.HasSuffix(read(up, ".data.result | length"), "\n2"); time.Sleep(time.Second) {
		testkit.That(t, time.Now().Before(deadline), "both targets are scraped within a minute")
	}

	testkit.Has(t, read(up, `[.data.result[] | select(.value[1] == 0)] | length`), "tonumber")
	testkit.Has(t, read(up, `[.data.result[].labels.job]`), "the key labels", "at .data.result[] are: metric, value")
	testkit.Has(t, read(`/api/v1/query?query=up{store="remote"}`, ".data.result"), "has a warning", "remote_read")
	for _, c := range []struct{ path, filter, want string }{
		{up, `[.data.result[] | select(.value[1] | tonumber == 0) | .metric.job]`, `["gone"]`},
		{"/api/v1/targets", `[.data.activeTargets[] | {job: .labels.job, health}] | sort_by(.job)[0]`, `"health":"down"`},
		{"/api/v1/status/config", `.data.yaml | fromyaml | [.scrape_configs[].job_name]`, `["self","gone"]`},
		{"/api/v1/status/tsdb", `.data.headStats.numSeries > 0`, "true"},
		{"/api/v1/metadata", `.data.prometheus_ready[0].type`, `"gauge"`},
		{"/metrics", `map(select(startswith("prometheus_ready "))) | first`, `"prometheus_ready 1"`},
	} {
		answer := read(c.path, c.filter)
		testkit.Has(t, answer, c.want)
		testkit.Equal(t, notesOf(answer), "")
	}
}

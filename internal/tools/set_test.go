package tools

import (
	"log/slog"
	"slices"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/config"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/tool"
	"github.com/fetchmcp/fetchmcp/internal/worker/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m, Jobs()...) }

// Whatever the arguments, a tool gives a well-formed refusal when every host is refused.
func FuzzArguments(f *testing.F) {
	for _, seed := range []string{
		`{"url":"http://a.test","method":"post","headers":"{\"a\":1}","body":{"a":[1]},"timeout":"5","dns_override":{"a.test":"::1"}}`,
		`{"url":"https://a.test","query":{"a":[null,{}]},"form":{"b":1e9},"jq":".[0]","find":"a+","max_bytes":1e3,"id":"x"}`,
		`"{\"url\":\"\"}"`, `[]`, `null`,
	} {
		f.Add(seed)
	}
	client := fetch.NewClient(fetch.Config{Rules: policy.Rules{OnlyHosts: policy.Patterns{{}}}}) // the zero pattern matches nothing
	set, err := NewSet(f.Context(), Config{Groups: []string{config.GroupFetch, config.GroupRaw, config.GroupREST}, Client: client, Log: slog.New(slog.DiscardHandler)})
	testkit.Must(f, err)
	refusals := []errclass.Type{errclass.InvalidParameter, errclass.InvalidURL, errclass.Blocked, errclass.Timeout}
	f.Fuzz(func(t *testing.T, arguments string) {
		if !jsonx.Valid(arguments) { // the transports refuse it first
			return
		}
		for _, each := range set.Tools {
			result := each.Run(t.Context(), &tool.Call{Arguments: arguments})
			if !slices.Contains(refusals, result.Failure) || result.Structured != "" && !jsonx.Valid(result.Structured) {
				t.Errorf("%s gave %+v", each.Name, result)
			}
		}
	})
}

package config

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/server"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

func load(t *testing.T, flags []string, env ...string) (*Config, error) {
	line, err := Parse(flags)
	testkit.Must(t, err)
	return line.Load(testkit.Env(env...))
}

func mustLoad(t *testing.T, flags []string, env ...string) *Config {
	c, err := load(t, flags, env...)
	testkit.Must(t, err)
	return c
}

func TestACommandLineForFetchURLRaw(t *testing.T) {
	c := mustLoad(t, strings.Fields("--transport streamable-http --host 0.0.0.0 --port 9000 --allow-remote --stateless-http --log-level WARNING"))
	testkit.Equal(t, c.HTTP, server.HTTPConfig{Host: "0.0.0.0", Port: 9000, Path: "/mcp", Stateless: true, AllowRemote: true})
	testkit.Equal(t, c.LogLevel, slog.LevelWarn)
	testkit.Equal(t, mustLoad(t, []string{"--transport=sse"}).HTTP, server.HTTPConfig{Host: "127.0.0.1", Port: 8000, Path: "/sse", SSE: true})
}

func TestAnEnvironmentForXMCP(t *testing.T) {
	c := mustLoad(t, nil, "OPENAPI_SPEC_URL=api.yaml", "MCP_TRANSPORT=HTTP", "MCP_PORT=", "API_BASE_URL=", "API_AUTH_HEADER=",
		"API_AUTH_SCHEME=", "MCP_API_KEY_HEADER=", "MCP_TOOLS_INCLUDED=,", "MCP_TOOLS_TAGS_INCLUDED=a, b,", "HTTP_TIMEOUT=0.5")
	testkit.Equal(t, []string{c.API.SpecPath, c.API.AuthHeader, c.API.AuthScheme, c.API.ClientKeyHeader}, []string{"api.yaml", "Authorization", "", ""})
	testkit.Equal(t, [][]string{c.Groups, c.API.Filter.Names, c.API.Filter.Tags}, [][]string{{"api"}, nil, {"a", "b"}})
	testkit.Equal(t, c.API.Timeout, 500*time.Millisecond)
	testkit.Equal(t, []bool{c.Stdio, c.HTTP.Port == 8000}, []bool{false, true})
}

func TestTheFlagWins(t *testing.T) {
	c := mustLoad(t, []string{"--port=1", "--read-only=false", "--only-host=a.test", "--only-host=b.test"},
		"MCP_PORT=bad", "FETCHMCP_READ_ONLY=1", "FETCHMCP_ONLY_HOST=c.test", "FETCHMCP_DENY_HOST=d.test,e.test,f.test", "FETCHMCP_ALLOW_PRIVATE_NETWORK=yes")
	rules := c.Fetch.Rules
	testkit.Equal(t, []int{c.HTTP.Port, len(rules.OnlyHosts), len(rules.DenyHosts)}, []int{1, 2, 3})
	testkit.Equal(t, []bool{rules.ReadOnly, rules.AllowPrivate}, []bool{false, true})
}

func TestCredentials(t *testing.T) {
	file := filepath.Join(t.TempDir(), "key")
	testkit.Must(t, os.WriteFile(file, []byte("\uFEFFfrom-{env.file}\r\n"), 0o600))
	c := mustLoad(t, nil, "KEY=from-env", "FETCHMCP_CREDENTIAL=HTTPS://A.test:443/ Authorization: Bearer {env.KEY}\n"+
		"http://a.test:81 ?key={file."+file+"}\nhttp://a.test X: Token literal")
	testkit.Equal(t, c.Fetch.Credentials, policy.Credentials{
		{Origin: weburl.Origin{Scheme: "https", Host: "a.test", Port: 443}, Name: "Authorization", Value: "Bearer from-env", Secrets: []string{"from-env"}},
		{Origin: weburl.Origin{Scheme: "http", Host: "a.test", Port: 81}, InQuery: true, Name: "key", Value: "from-{env.file}", Secrets: []string{"from-{env.file}"}},
		{Origin: weburl.Origin{Scheme: "http", Host: "a.test", Port: 80}, Name: "X", Value: "Token literal", Secrets: []string{"Token literal", "literal"}},
	})
	testkit.Has(t, mustLoad(t, nil, "API_TOKEN=short").Warnings[0], "not redacted")
}

func TestABadValueNamesItsSettingAndNoSecret(t *testing.T) {
	for given, want := range map[string]string{
		"--transport=grpc":                             `--transport: "grpc" is not one of`,
		"MCP_PORT=70000":                               "MCP_PORT: ",
		"LOG_LEVEL=loud":                               "LOG_LEVEL: ",
		"HTTP_TIMEOUT=NaN":                             "HTTP_TIMEOUT: ",
		"FETCHMCP_READ_ONLY=maybe":                     "FETCHMCP_READ_ONLY: ",
		"--only-host=":                                 "--only-host: ",
		"--path=/healthz":                              "--path: ",
		"--tools=api":                                  "needs a document",
		"--files-dir=config.go":                        "is not a folder",
		"--ca-file=config.go":                          "holds no PEM certificate",
		"--proxy=ftp://u:hunter2@a.test":               "--proxy: ",
		"API_BASE_URL=u:hunter2@a.test":                "API_BASE_URL: ",
		"API_TOKEN=hunter2\nx":                         "API_TOKEN: ",
		"--credential=a.test K: hunter2":               "must start with an origin",
		"--credential=https://a.test/v1 K: hunter2":    "must start with an origin",
		"--credential=https://a.test hunter2":          "ORIGIN HEADER: VALUE",
		"--credential=https://a.test K: {env.UNSET}":   "the variable UNSET is not set",
		"--credential=https://a.test K: {file.no.txt}": "no.txt",
		"--credential=https://a.test K: hunter2{env.":  "is not closed",
	} {
		var flags []string
		if strings.HasPrefix(given, "-") {
			flags = []string{given}
		}
		_, err := load(t, flags, given)
		testkit.Fails(t, err, want)
		testkit.Lacks(t, err.Error(), "hunter2")
	}
}

func TestEverySettingIsDocumented(t *testing.T) {
	reference, err := os.ReadFile("../../docs/configuration.md")
	testkit.Must(t, err)
	for _, s := range settings {
		testkit.Has(t, string(reference), "`"+s.variable+"`", "`--"+s.flag)
	}
}

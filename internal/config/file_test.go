package config

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const firstFormat = "testdata/first-format.yaml"

func loadFile(t *testing.T, text string, env ...string) (*Config, error) {
	path := filepath.Join(t.TempDir(), "c.yaml")
	testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return load(t, nil, append(env, "FETCHMCP_CONFIG="+path)...)
}

func TestTheFirstFormatAlwaysLoads(t *testing.T) {
	c := mustLoad(t, []string{"--config", firstFormat}, "BILLING_HOST=billing.example.com")
	dir, err := filepath.Abs("testdata")
	testkit.Must(t, err)
	in := func(name string) string { return filepath.Join(dir, name) }
	says := func(want string, values ...any) {
		t.Helper()
		testkit.Equal(t, strings.TrimSpace(fmt.Sprintln(values...)), want)
	}
	says("2 false {file.key.txt}", len(c.Rules.PrivateHosts), c.Rules.ReadOnly, c.Credentials[0].Value.Text)
	testkit.Equal(t, c.FileVariables, []string{"BILLING_HOST", "BILLING_SECRET", "SHOP_TOKEN", "TENANT", "SHOP_KEY"})

	github, billing, mail, drive, wiki, shop := c.APIs[0], c.APIs[1], c.APIs[2].Auth.OAuth, c.APIs[3].Auth.OAuth, c.APIs[4].Auth.Basic, c.APIs[5]
	says("github https://api.github.com/ gh token", github.Name, github.BaseURL, github.Auth.Command[0].Text, github.Auth.Command[2].Text)
	says("[GET /** POST /repos/acme/*/issues] [* /repos/*/*/actions/secrets/**]", github.Allow, github.Deny)
	says("https://billing.example.com/v2 https://billing.example.com/openapi.json", billing.BaseURL, billing.SpecURL)
	o, pem := billing.Auth.OAuth, billing.Auth.ClientCert
	says("client-credentials https://id.example.com/token agent {env.BILLING_SECRET} [read write] audience billing",
		o.Flow, o.TokenURL, o.ClientID, o.ClientSecret.Text, o.Scopes, o.Params[0].Name, o.Params[0].Value.Text)
	says("code https://id.example.com/auth 007 device https://id.example.com/", mail.Flow, mail.AuthorizeURL, mail.ClientID, drive.Flow, drive.Issuer)
	says("agent {file.wiki.txt}", wiki.User.Text, wiki.Password.Text)
	says("<nil> {env.SHOP_TOKEN} X-Tenant key", shop.BaseURL, shop.Auth.Token.Text, shop.Auth.Headers[0].Name, shop.Auth.Query[0].Name)
	testkit.Equal(t,
		[]string{c.FilesDir, c.Credentials[0].Value.Dir, c.AuditLog, github.SpecPath, pem.Cert.Path(pem.Cert.Text), pem.Key.Path(pem.Key.Text)},
		[]string{dir, dir, in("audit.jsonl"), in("github.json"), in("agent.pem"), in("agent.key")})
}

func TestTheManualsFilesLoad(t *testing.T) {
	for page, count := range map[string]int{"accounts.md": 5, "configuration.md": 1} {
		text, err := os.ReadFile("../../docs/" + page)
		testkit.Must(t, err)
		examples := regexp.MustCompile("(?s)```yaml(.*?)```").FindAllStringSubmatch(string(text), -1)
		testkit.Equal(t, len(examples), count)
		for _, example := range examples {
			_, err := loadFile(t, example[1])
			testkit.Must(t, err)
		}
	}
}

func TestNoReleasedSettingIsGone(t *testing.T) {
	released, err := os.ReadFile("testdata/released-settings.txt")
	testkit.Must(t, err)
	help := " " + strings.Join(strings.Fields(Help()), " ") + " "
	for line := range strings.Lines(string(released)) {
		testkit.Has(t, help, " "+strings.TrimSpace(line)+" ")
	}
}

func TestFlagsAndVariablesWinOverTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "c.yaml")
	const text = "\uFEFF# as Notepad saves it\r\nport: 1\r\nhost: 127.0.0.2\r\nserver-name: 007\r\nonly-host: a.test, b.test\r\ndeny-host: []\r\napi-auth-scheme: ''\r\napis:\r\n"
	testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
	c := mustLoad(t, []string{"--config", path, "--port=2"}, "MCP_HOST=127.0.0.3", "MCP_SERVER_NAME=")
	testkit.Equal(t, []int{c.HTTP.Port, len(c.Rules.OnlyHosts), len(c.Rules.DenyHosts)}, []int{2, 2, 0})
	testkit.Equal(t, []string{c.HTTP.Host, c.ServerName, c.API.AuthScheme}, []string{"127.0.0.3", "007", ""})
}

func TestAFileMayBeEmptyOrUseAnchors(t *testing.T) {
	for text, apis := range map[string]int{
		"": 0, "# nothing yet\n": 0, "---\n": 0,
		"apis:\n  a: {base-url: 'https://a.test', allow: &reads ['GET /**']}\n  b: {base-url: 'https://b.test', allow: *reads}\n---\n": 2,
	} {
		c, err := loadFile(t, text)
		testkit.Must(t, err)
		testkit.Equal(t, len(c.APIs), apis)
	}
}

func TestAMistakeInTheFileNamesItsLineAndNoSecret(t *testing.T) {
	const api = "apis:\n  a:\n    base-url: https://a.test/v1\n"
	const oauth = api + "    auth:\n      oauth: "
	for text, want := range map[string]string{
		"port: 1\nread_only: true":              "line 2: read_only: unknown key; the keys here are allow-private-host, ",
		"config: other.yaml":                    "line 1: config: unknown key",
		"port: 1\nport: 2":                      "line 2: port: the key is there twice",
		"\nport: high":                          `line 2: port: "high" is not a port`,
		"port: [1, 2]":                          "it takes a single value",
		"read-only:":                            "it has no value",
		"only-host: []":                         "the list is empty",
		"deny-host:\n- a.test\n- a/b":           "line 3: deny-host: ",
		"proxy: '{env.UNSET}'":                  "line 1: proxy: the variable UNSET is not set",
		"- port":                                "it takes keys with values",
		"port: 1\n---\nport: 2":                 "line 2: a second YAML document",
		"apis:\n\ta: 1":                         "line 2: ",
		"a: b: hunter2":                         "line 1: ",
		"#" + strings.Repeat("x", maxFileBytes): "limit of 1 MiB",

		"apis: {a.b: {}}": "an API's name",
		"apis: {a: {}}":   "it needs a base-url",
		"apis: {a: {openapi: 'https://a.test/o.json'}}":                     "it needs a base-url",
		"apis: {a: {base-url: 'https://u:hunter2@a.test'}}":                 "belongs under auth",
		"apis: {a: {base-url: 'https://a.test?key=hunter2'}}":               "belongs under auth",
		api + "  b: {base-url: 'https://A.test:443/v1/'}":                   "line 4: apis.b: its base-url is also that of a",
		api + "    alow: []":                                                "line 4: apis.a.alow: unknown key",
		api + "    allow:":                                                  "line 4: apis.a.allow: it has no value",
		api + "    deny:\n    - GET /a\n    - /b":                           "line 6: apis.a.deny: ",
		api + "    deny:\n    - * /admin":                                   "put quotes around a value that starts with *",
		api + "    deny: ['* /v1/admin']":                                   "relative to the base-url",
		api + "    auth:":                                                   "it has no value",
		api + "    auth: hunter2":                                           "it takes keys with values",
		api + "    auth: {token:hunter2}":                                   "apis.a.auth.token: unknown key",
		api + "    auth: {token: *hunter2}":                                 "line 4: this * refers to no YAML anchor",
		api + "    auth: {token: !hunter2 x}":                               "starts with !",
		api + "    auth: {token: hunter2, command: [x]}":                    "both token and command",
		api + "    auth: {command: echo hunter2}":                           "no shell is run",
		api + "    auth: {basic: {password: hunter2}}":                      "it needs a user",
		api + "    auth: {headers: {Host: hunter2}}":                        "frames a request",
		api + "    auth: {headers: {'Key hunter2': x}}":                     "not a header name",
		api + "    auth: {client-cert: {cert: a.pem}}":                      "it needs cert and key",
		api + "    ask: ['DELETE /v1/teas']":                                "the ask rule",
		api + "    deny: [mutation *]":                                      "graphql",
		api + "    secrets: {a.b: hunter2}":                                 "a secret's name",
		api + "    probe: https://b.test/me":                                "a path below the base-url",
		api + "    probe: /a/%2e%2e/../me":                                  "a path below the base-url",
		api + "    deny-params: sudo, as":                                   "a list of whole names",
		api + "    graphql: true\n    openapi: a.json":                      "both openapi and graphql",
		"apis: {a: {graphql: a.graphql}}":                                   "which is the GraphQL endpoint",
		api + "    auth: {aws: {region: a, service: s3, access-key-id: a}}": "it lacks secret-access-key",
		api + "    auth: {aws: {region: a/hunter2}}":                        "such as eu-west-1",
		oauth + "{client-id: a}":                                            "line 5: apis.a.auth.oauth: it needs a token-url or an issuer",
		oauth + "{issuer: 'https://a.test'}":                                "it needs a client-id",
		oauth + "{flow: password}":                                          "is not one of",
		oauth + "{params: {state: x}}":                                      "sets this parameter itself",
		oauth + "{flow: code, client-id: a, token-url: 'https://a.test'}":   "needs an authorize-url",
	} {
		t.Run(want, func(t *testing.T) {
			_, err := loadFile(t, text)
			testkit.Fails(t, err, "c.yaml", want)
			testkit.Lacks(t, err.Error(), "hunter2")
		})
	}
	_, err := load(t, []string{"--config="})
	testkit.Fails(t, err, "--config: the path is empty")
}

// Whatever the text, an error has a line, and an API that loads has a base URL or a way to one.
func FuzzFile(f *testing.F) {
	seed, err := os.ReadFile(firstFormat)
	testkit.Must(f, err)
	f.Add(string(seed))
	f.Add("apis: &a {a: *a, b: {auth: {command: [*a, ''], basic: *a}}}")
	f.Fuzz(func(t *testing.T, text string) {
		source := &file{path: "c.yaml", dir: "testdata", env: func(string) (string, bool) { return "a.test", true }}
		keys, err := source.parse(strings.NewReplacer("{file.", "{env.", "ca-file", "server-name").Replace(text)) // so that no file is read
		c := &Config{}
		if err == nil {
			err = (&CommandLine{}).applyAll(c, keys, testkit.Env())
		}
		if err != nil {
			testkit.Has(t, err.Error(), "c.yaml: line ")
		}
		for _, api := range c.APIs {
			if api.BaseURL == nil && api.SpecPath == "" {
				t.Errorf("%s has no base URL", api.Name)
			}
		}
	})
}

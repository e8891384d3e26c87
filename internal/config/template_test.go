package config

import (
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const withAuth = "apis:\n  a:\n    base-url: https://a.test\n    auth:\n      "

func TestAnotherProgramsPlaceholderStopsStartUp(t *testing.T) {
	for value, advice := range map[string]string{
		"${TOK}": "{env.TOK}", "${env:TOK}": "{env.TOK}", "{env:TOK}": "{env.TOK}", "${env.TOK}": "{env.TOK}",
		"Bearer ${TOK:-hunter2}": "{env.TOK}", "{file:key.txt}": "{file.PATH}", "$(echo hunter2)": "command: [",
	} {
		_, bare := loadFile(t, withAuth+"token: "+value, "TOK=x")
		_, header := loadFile(t, withAuth+"headers: {X-Key: '"+value+"'}")
		_, flag := load(t, []string{"--credential", "https://a.test Authorization: " + value})
		_, variable := load(t, nil, "API_TOKEN="+value)
		for _, err := range []error{bare, header, flag, variable} {
			testkit.Fails(t, err, "placeholder", advice)
			testkit.Lacks(t, err.Error(), "hunter2")
		}
	}
}

func TestAValueThatOnlyResemblesAPlaceholderIsKept(t *testing.T) {
	for _, auth := range []string{"token: pa$(ss)word", "token: ${a}b", "token: $ecret", "command: [sh, -c, '$(cat program)']"} {
		_, err := loadFile(t, withAuth+auth)
		testkit.Must(t, err)
	}
}

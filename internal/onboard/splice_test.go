package onboard

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func entry(name string) *Entry {
	return &Entry{Name: name, BaseURL: &url.URL{Scheme: "https", Host: name + ".test", Path: "/"}}
}

// shop returns the lines of entry("shop") at an indentation.
func shop(margin, step string) string {
	return margin + "shop:\n" + margin + step + "base-url: \"https://shop.test\"\n" + margin + step + "ask: [\"write /**\"]\n"
}

func TestSplicingLeavesTheRestAsItIs(t *testing.T) {
	usual := shop("  ", "  ")
	// In each text, + marks where the entry goes.
	for text, added := range map[string]string{
		"+":                        "apis:\n" + usual,
		"# nothing yet\n+":         "apis:\n" + usual,
		"---\nport: 007 # why\n+":  "apis:\n" + usual,
		"port: 1\n+...\n":          "apis:\n" + usual,
		"port: 1\n+---\n":          "apis:\n" + usual,
		"apis:\n+\n\n":             usual,
		"apis: # none\n+port: 1\n": usual,
		"# top\n\napis:\n  a: {token: {env.A}}\n\n  b:\n    deny:\n    - x\n# off\n    - y\n    # end of b\n+\n# on the port\nport:   1\n": usual,
		"apis:\n    a:\n        x: |\n            # text\n+...\n":                                                                          shop("    ", "    "),
		"  apis:\n    a: &a {}\n    b: *a\n+":                                                                                              shop("    ", "  "),
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			before := strings.ReplaceAll(strings.Replace(text, "+", "", 1), "\n", newline)
			if before == "" && newline != "\n" {
				continue
			}
			got, err := splice(before, entry("shop"), false)
			testkit.Must(t, err)
			testkit.Equal(t, got, strings.ReplaceAll(strings.Replace(text, "+", added, 1), "\n", newline))
		}
	}
}

func TestAnEmptyValueGivesWay(t *testing.T) {
	for _, value := range []string{"{}", "{ }", "[]", "~", "null", `""`} {
		got, err := splice("# é\napis: "+value+" # none\n\nport:   1", entry("shop"), false)
		testkit.Must(t, err)
		testkit.Equal(t, got, "# é\napis: # none\n"+shop("  ", "  ")+"\nport:   1")
	}
}

func TestJSONStaysJSON(t *testing.T) {
	// In each result, + stands for the entry.
	for text, want := range map[string]string{
		`{}`:                                 `{"apis": {+}}`,
		`{"port": 1}`:                        `{"apis": {+}, "port": 1}`,
		`{"server-name": "é", "apis": null}`: `{"server-name": "é", "apis": {+}}`,
		`{"apis": {}}`:                       `{"apis": {+}}`,
		"{\r\n\t\"apis\": {\r\n\t\t\"a\": {\"b\": \"}\"}\r\n\t}\r\n}": "{\r\n\t\"apis\": {\r\n\t\t\"a\": {\"b\": \"}\"}, +\r\n\t}\r\n}",
		"apis: {a: {token: {env.A}}, # }\n  } # why\n":                "apis: {a: {token: {env.A}}, +, # }\n  } # why\n",
		"apis: {shop: {auth: {token: x}}, b: {}}":                     "apis: {+, b: {}}",
	} {
		got, err := splice(text, entry("shop"), true)
		testkit.Must(t, err)
		testkit.Equal(t, got, strings.Replace(want, "+", `"shop": {"base-url": "https://shop.test", "ask": ["write /**"]}`, 1))
	}
}

func TestAFileKeepsItsLetters(t *testing.T) {
	const marked = "\uFEFF# café\napis:"
	got, err := File{Path: testkit.WriteFile(t, "c.yaml", marked)}.With(entry("shop"))
	testkit.Must(t, err)
	testkit.Equal(t, got, marked+"\n"+shop("  ", "  "))

	_, err = File{Path: testkit.WriteFile(t, "c.yaml", "# caf\xe9\n")}.With(entry("shop"))
	testkit.Fails(t, err, "save it as UTF-8")
}

func TestAnAPIIsReplacedOnlyIfThatIsAllowed(t *testing.T) {
	const before, old, after = "apis:\n  # the shop\n", "  shop:\n    deny: [x]\n", "\n  # next\n  b: {}\n"
	_, err := splice(before+old+after, entry("shop"), false)
	testkit.Fails(t, err, "--replace")
	got, err := splice(before+old+after, entry("shop"), true)
	testkit.Must(t, err)
	testkit.Equal(t, got, before+shop("  ", "  ")+after)
}

func TestAFileThatWouldChangeItsMeaningIsRefused(t *testing.T) {
	for _, text := range []string{"- hunter2", "a: *hunter2", "apis: hunter2", "apis:\n  shop: &s {}\n  b: *s\n"} {
		_, err := splice(text, entry("shop"), true)
		testkit.Fails(t, err, "fetchmcp check")
		testkit.Lacks(t, err.Error(), "hunter2")
	}
}

// Whatever is accepted has the entry once, also after it is replaced.
func FuzzSplice(f *testing.F) {
	f.Add("# a\napis:\n  a:\n    deny:\n    - x\nport: 1\n")
	f.Add(`{"apis": {"shop": null}}`)
	f.Fuzz(func(t *testing.T, text string) {
		once, err := splice(text, entry("shop"), true)
		if err == nil {
			_, err = splice(once, entry("shop"), false)
			testkit.Fails(t, err, "already")
		}
	})
}

func TestSavingKeepsEveryEntryAndGuardsTheToken(t *testing.T) {
	testkit.OwnConfigFolder(t)
	file := File{Path: filepath.Join(t.TempDir(), "c.yaml")}
	entries := make([]*Entry, 4)
	var saves sync.WaitGroup
	for i := range entries {
		entries[i] = entry(fmt.Sprint("api", i))
		testkit.Must(t, file.PlaceToken(entries[i]))
		saves.Go(func() { testkit.Equal(t, file.Save(t.Context(), entries[i], "hunter2"), nil) })
	}
	saves.Wait()
	testkit.Fails(t, file.Save(t.Context(), entries[0], "other"), "already")

	text, err := os.ReadFile(file.Path)
	testkit.Must(t, err)
	testkit.Has(t, string(text), "api0:", "api1:", "api2:", "api3:")
	token, err := os.ReadFile(entries[0].TokenPath)
	testkit.Must(t, err)
	testkit.Equal(t, string(token), "hunter2\n")
	info, err := os.Stat(entries[0].TokenPath)
	testkit.Must(t, err)
	testkit.That(t, info.Mode() == 0o600 || runtime.GOOS == "windows", "only the owner can read the token")
}

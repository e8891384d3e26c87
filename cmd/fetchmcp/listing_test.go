package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const shop = "--openapi=../../testdata/openapi/shop.yaml"

// listing returns the tools of tools/list, as they were written.
func listing(t *testing.T, flags ...string) gjson.Result {
	const input = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
		{"jsonrpc":"2.0","id":2,"method":"tools/list"}`
	var output strings.Builder
	testkit.Equal(t, run(t.Context(), flags, process{testkit.Env(), strings.NewReader(input), &output, io.Discard}), 0)
	return gjson.Get(output.String(), "..1.result.tools")
}

// The golden files make any change to what hosts see show up in a diff.
func TestToolListings(t *testing.T) {
	for name, c := range map[string]struct {
		flags []string
		limit int
	}{
		"default": {nil, 18_000},
		"read":    {[]string{"--tools=read"}, 4500},
		"openapi": {[]string{shop}, 6000},
		"search":  {[]string{shop, "--openapi-mode=search"}, 8500},
	} {
		t.Run(name, func(t *testing.T) {
			tools := listing(t, c.flags...)
			for tool := range tools.Values() {
				testkit.Portable(t, tool.Get("inputSchema").Raw)
			}
			if len(tools.Raw) > c.limit {
				t.Errorf("the list has %d bytes, and may have %d", len(tools.Raw), c.limit)
			}
			var indented bytes.Buffer
			testkit.Must(t, json.Indent(&indented, []byte(tools.Raw+"\n"), "", "  "))
			golden := filepath.Join("../../testdata/golden", name+".json")
			if *update {
				testkit.Must(t, os.WriteFile(golden, indented.Bytes(), 0o600))
			}
			want, err := os.ReadFile(golden)
			testkit.Must(t, err)
			testkit.Equal(t, indented.String(), string(want))
		})
	}
}

// The files in testdata/released are what users rely on, and -update leaves them alone.
func TestNoReleasedToolOrArgumentIsGone(t *testing.T) {
	for mode, flags := range map[string][]string{
		"default":   nil,
		"files":     {"--tools=fetch", "--files-dir=" + t.TempDir()},
		"read-only": {"--read-only"},
		"openapi":   {shop},
		"search":    {shop, "--openapi-mode=search"},
	} {
		t.Run(mode, func(t *testing.T) {
			released, err := os.ReadFile(filepath.Join("../../testdata/released", mode+".json"))
			testkit.Must(t, err)
			tools, promised := listing(t, flags...), gjson.ParseBytes(released).Array()
			if len(promised) == 0 {
				t.Fatal("the released list is empty")
			}
			for _, was := range promised {
				name := was.Get("name").Str
				now := tools.Get(`#(name=="` + name + `")`)
				if was.Get("annotations.readOnlyHint").Bool() && !now.Get("annotations.readOnlyHint").Bool() {
					t.Errorf("%s is no longer hinted read-only", name)
				}
				expectAccepts(t, name, was.Get("inputSchema"), now.Get("inputSchema"))
			}
		})
	}
}

// expectAccepts reports each way in which the schema now refuses or changes what was accepted.
func expectAccepts(t *testing.T, path string, was, now gjson.Result) {
	if !now.Exists() {
		t.Errorf("%s is gone", path)
		return
	}
	for _, keyword := range []string{"type", "default", "maximum"} {
		if was.Get(keyword).Raw != now.Get(keyword).Raw {
			t.Errorf("%s: %s was %s, and is %s", path, keyword, was.Get(keyword).Raw, now.Get(keyword).Raw)
		}
	}
	for choice := range was.Get("enum").Values() {
		if choices := now.Get("enum"); choices.Exists() {
			testkit.Has(t, path+" "+choices.Raw, choice.Raw)
		}
	}
	for name := range now.Get("required").Values() {
		testkit.Has(t, path+" required "+was.Get("required").Raw, name.Raw)
	}
	for name, schema := range was.Get("properties").All() {
		expectAccepts(t, path+"."+name.Str, schema, now.Get("properties").Map()[name.Str])
	}
}

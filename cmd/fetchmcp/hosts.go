package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// A host is an MCP client whose configuration we can write.
type host struct {
	// place says where the entry goes.
	place string
	entry func(command string, launch config.Launch) string
}

var hosts = map[string]host{
	"claude-desktop": {"Add this to claude_desktop_config.json (Settings, Developer, Edit Config).", jsonEntry("mcpServers", "")},
	"claude-code":    {"Run this command.", claudeCodeEntry},
	"cursor":         {"Add this to ~/.cursor/mcp.json.", jsonEntry("mcpServers", "")},
	"codex":          {"Add this to ~/.codex/config.toml.", codexEntry},
	"vscode":         {"Add this to .vscode/mcp.json.", jsonEntry("servers", "stdio")},
	"gemini":         {"Add this to ~/.gemini/settings.json.", jsonEntry("mcpServers", "")},
}

// printHostEntry prints only the entry on stdout, so that it can be redirected.
func (p process) printHostEntry(line *config.CommandLine, words []string) error {
	h, ok := hosts[strings.Join(words, " ")]
	if !ok {
		return usageError{fmt.Errorf("config takes one host: %s", strings.Join(slices.Sorted(maps.Keys(hosts)), ", "))}
	}
	launch, err := line.Launch()
	if err != nil {
		return usageError{err}
	}
	command, err := os.Executable() // desktop apps do not have Go's bin folder on their PATH
	if err != nil {
		return err
	}
	fmt.Fprintln(p.stderr, h.place)
	if len(launch.Variables) > 0 {
		fmt.Fprintf(p.stderr, "The server reads its secrets from %s: set what you need in the host's environment.\n", strings.Join(launch.Variables, ", "))
	}
	_, err = fmt.Fprintln(p.stdout, h.entry(command, launch))
	return err
}

func jsonEntry(list, transport string) func(string, config.Launch) string {
	type server struct {
		Type    string   `json:"type,omitempty"`
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}
	return func(command string, launch config.Launch) string {
		compact := jsonx.Encode(map[string]map[string]server{list: {"fetchmcp": {transport, command, launch.Args}}})
		var indented bytes.Buffer
		_ = json.Indent(&indented, []byte(compact), "", "  ") // it fails only on invalid JSON
		return indented.String()
	}
}

// codexEntry writes TOML, whose strings and arrays are JSON's. Codex passes on
// only the variables that the entry names.
func codexEntry(command string, launch config.Launch) string {
	entry := "[mcp_servers.fetchmcp]\ncommand = " + jsonx.Quote(command) + "\nargs = " + jsonx.Encode(launch.Args)
	if len(launch.Variables) > 0 {
		entry += "\nenv_vars = " + jsonx.Encode(launch.Variables)
	}
	return entry
}

func claudeCodeEntry(command string, launch config.Launch) string {
	words := []string{"claude mcp add fetchmcp --", shellQuote(command)}
	for _, arg := range launch.Args {
		words = append(words, shellQuote(arg))
	}
	return strings.Join(words, " ")
}

func shellQuote(word string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=,@"
	if word != "" && strings.Trim(word, safe) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Package host writes the entry that makes an MCP host start the server, and
// the advice that goes with it. No entry approves a tool: that is the user's to do.
package host

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/config"
)

// A Host is an MCP client that starts its servers itself.
type Host struct {
	// place says where the entry goes.
	place string
	entry func(command string, launch config.Launch) string
	// secrets says how to give the server its variables, if there is more to it than setting them.
	secrets string
	// approval says how to approve reading alone, and what a headless run needs.
	// Any list of tools goes in its %s, each one written as toolName says.
	approval, toolName string
	// cannotAsk marks a host that is reported to have no form elicitation.
	cannotAsk bool
}

var hosts = map[string]Host{
	"claude-code": {
		place: "Run this command. It adds the server to the current project; for all projects, put --scope user after add.",
		entry: claudeCodeEntry,
		approval: `To approve reading alone, add this to ~/.claude/settings.json. Headless, claude -p refuses what is not approved.
  "permissions": {"allow": [%s]}`,
		toolName: `"mcp__fetchmcp__%s"`,
	},
	"claude-desktop": {
		place:    "Add this to claude_desktop_config.json (Settings, Developer, Edit Config).",
		entry:    dialect{list: "mcpServers", reference: func(string) string { return "" }}.entry,
		secrets:  `Claude Desktop passes on only the entry's "env", so fill in there the values that you need`,
		approval: `To approve reading alone, answer "Always allow" for just these: %s.`,
		toolName: "%s", cannotAsk: true,
	},
	"codex": {
		place: "Add this to ~/.codex/config.toml.",
		entry: codexEntry,
		approval: "Codex runs the tools that only read (%s) without asking.\n" +
			"It asks before the others, and headless, codex exec cancels them.",
		toolName: "%s",
	},
	"cursor": {
		place: "Add this to ~/.cursor/mcp.json.",
		entry: dialect{list: "mcpServers", transport: "stdio", reference: editorReference}.entry,
		approval: `To approve reading alone, add this to ~/.cursor/permissions.json:
  "mcpAllowlist": [%s]
For a headless run, list each as "Mcp(fetchmcp:NAME)" under permissions.allow in ~/.cursor/cli-config.json.`,
		toolName: `"fetchmcp:%s"`,
	},
	"gemini": {
		place:   "Add this to ~/.gemini/settings.json.",
		entry:   dialect{list: "mcpServers", reference: func(name string) string { return "${" + name + "}" }}.entry,
		secrets: "set what you need in Gemini CLI's environment. It garbles a value that has a $, so give such a one as {file.PATH}",
		approval: `To approve reading alone, put this in ~/.gemini/policies/fetchmcp.toml. Headless, gemini -p offers only approved tools,
and needs a trusted folder or --skip-trust. "trust": true in the entry would approve writes too.
  [[rule]]
  toolName = [%s]
  decision = "allow"
  priority = 100`,
		toolName: `"mcp_fetchmcp_%s"`, cannotAsk: true,
	},
	"opencode": {
		place: "Add this to ~/.config/opencode/opencode.json.",
		entry: opencodeEntry,
		approval: `opencode runs every tool without asking, writes too. To approve reading alone, add this beside "mcp".
Headless, opencode run then rejects the other tools.
  "permission": {"fetchmcp_*": "ask", %s}`,
		toolName: `"fetchmcp_%s": "allow"`, cannotAsk: true,
	},
	"vscode": {
		place:    "Add this to .vscode/mcp.json.",
		entry:    dialect{list: "servers", transport: "stdio", reference: editorReference}.entry,
		approval: `To approve reading alone, run "Chat: Manage Tool Approval" and tick just these: %s.`,
		toolName: "%s",
	},
}

// Names returns the names of the hosts, in order.
func Names() []string { return slices.Sorted(maps.Keys(hosts)) }

// Named returns one of the hosts that [Names] lists.
func Named(name string) (Host, bool) {
	h, ok := hosts[name]
	return h, ok
}

// Entry returns what makes h run command as launch says. It holds no secret of the environment's.
func (h Host) Entry(command string, launch config.Launch) string { return h.entry(command, launch) }

// Advice returns lines that say where the entry goes, and what else the user must do.
func (h Host) Advice(launch config.Launch) string {
	lines := []string{h.place}
	if len(launch.Adopted) > 0 {
		lines = append(lines, fmt.Sprintf("These variables became flags, which no host can drop: %s.", strings.Join(launch.Adopted, ", ")))
	}
	if len(launch.Variables) > 0 {
		how := cmp.Or(h.secrets, "set what you need in the environment that the host starts in")
		lines = append(lines, fmt.Sprintf("The server reads its secrets from %s: %s.", strings.Join(launch.Variables, ", "), how))
	}
	if slices.Contains(launch.Groups, config.GroupFetch) || slices.Contains(launch.Groups, config.GroupRead) {
		lines = append(lines, h.approve("read_url", "read_response"))
	} else {
		lines = append(lines, h.approve("TOOL"), "TOOL stands for each tool that only reads.")
	}
	if launch.Asks && h.cannotAsk {
		lines = append(lines, "This host may be unable to show the server's questions. What the config file lists under ask is then refused.")
	}
	return strings.Join(lines, "\n")
}

func (h Host) approve(tools ...string) string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = fmt.Sprintf(h.toolName, tool)
	}
	return fmt.Sprintf(h.approval, strings.Join(names, ", "))
}

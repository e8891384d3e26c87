package main

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/config"
)

// An object is part of a JSON document whose schema is another project's.
type object map[string]any

func (o object) encode() []byte {
	text, _ := json.MarshalIndent(o, "", "  ") // it holds only strings, booleans and lists
	return append(text, '\n')
}

// A field is one setting in a bundle's form.
type field struct {
	// key is what the host saves the value under, if that is not the variable in lower case.
	variable, key string
	Type          string `json:"type"`
	Title         string `json:"title"`
	Description   string `json:"description"`
	Sensitive     bool   `json:"sensitive,omitempty"`
	// Default must be there, or a field left empty arrives as its placeholder.
	Default any `json:"default"`
}

// form leaves the config file's settings alone unless a field is filled in, or its box ticked.
var form = []field{
	{variable: "FETCHMCP_CONFIG", Type: "file", Default: "", Title: "Config file", Description: "A YAML file of APIs with their credentials and rules, as fetchmcp add writes it."},
	{variable: config.BundleReadOnly, key: "fetchmcp_read_only", Type: "boolean", Default: false, Title: "Read only", Description: "Refuse every request that could write."},
	{variable: "FETCHMCP_ONLY_HOST", Type: "string", Default: "", Title: "Only these hosts", Description: "Refuse every other destination, as in: *.example.com, api.example.org"},
	{variable: "FETCHMCP_ALLOW_PRIVATE_HOST", Type: "string", Default: "", Title: "Private hosts to allow", Description: "Your own machine and network are blocked but for these, as in: localhost:3000"},
	{variable: "FETCHMCP_CREDENTIAL", Type: "string", Default: "", Sensitive: true, Title: "Credential", Description: "A header for one origin, which the model never sees, as in: https://api.github.com Authorization: Bearer TOKEN"},
	{variable: "FETCHMCP_FILES_DIR", Type: "directory", Default: "", Title: "Folder for files", Description: "Allow uploads from and downloads to this folder."},
	{variable: "OPENAPI_SPEC_URL", Type: "string", Default: "", Title: "OpenAPI document", Description: "A URL or an absolute path. Its operations take the place of the general tools."},
	{variable: "API_TOKEN", Type: "string", Default: "", Sensitive: true, Title: "API token", Description: "Sent with each of that document's operations."},
}

// bundleCommand goes through the shell where programs need a run bit, which Claude Desktop drops as it unpacks.
func (p platform) bundleCommand() (command string, args []string) {
	binary := "${__dirname}/" + p.binary()
	if p.system == "windows" {
		return binary, []string{}
	}
	return "/bin/sh", []string{"-c", `[ -x "$0" ] || chmod u+x "$0"; exec "$0"`, binary}
}

// manifest returns a bundle's manifest.json.
func manifest(version string, p platform) []byte {
	fields, env := map[string]field{}, map[string]string{}
	for _, f := range form {
		key := cmp.Or(f.key, strings.ToLower(f.variable))
		fields[key], env[f.variable] = f, "${user_config."+key+"}"
	}
	command, args := p.bundleCommand()
	return object{
		"manifest_version": "0.3",
		"name":             "fetchmcp",
		"version":          strings.TrimPrefix(version, "v"),
		"description":      description,
		"author":           object{"name": "The fetchmcp authors"},
		"homepage":         "https://" + repository,
		"license":          "MIT",
		"compatibility":    object{"platforms": []string{strings.Replace(p.system, "windows", "win32", 1)}},
		"tools_generated":  true,
		"user_config":      fields,
		"server": object{
			"type": "binary", "entry_point": p.binary(),
			"mcp_config": object{"command": command, "args": args, "env": env},
		},
	}.encode()
}

// registryListing returns the server.json of a release whose bundles are attached to its tag.
func registryListing(version string, bundles []asset) []byte {
	var packages []object
	for _, bundle := range bundles {
		packages = append(packages, object{
			"registryType": "mcpb",
			"identifier":   "https://" + repository + "/releases/download/" + version + "/" + bundle.name,
			"fileSha256":   bundle.sha256,
			"transport":    object{"type": "stdio"},
		})
	}
	return object{
		"$schema":     "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
		"name":        strings.Replace(repository, "github.com/", "io.github.", 1),
		"version":     strings.TrimPrefix(version, "v"),
		"description": description,
		"repository":  object{"url": "https://" + repository, "source": "github"},
		"packages":    packages,
	}.encode()
}

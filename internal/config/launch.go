package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Restrictions are the variables that narrow or record what the server may do.
// A host that dropped one would widen it in silence.
var Restrictions = []string{
	"FETCHMCP_AUDIT_LOG", "FETCHMCP_CONFIG", "FETCHMCP_DENY_HOST", "FETCHMCP_ONLY_HOST",
	"FETCHMCP_PROXY", "FETCHMCP_READ_ONLY", "FETCHMCP_TOOLS", "MCP_TOOLS_INCLUDED", "MCP_TOOLS_TAGS_INCLUDED",
}

// A Launch is how a host must start the server to get the settings that it would have here.
type Launch struct {
	// Args have absolute paths, since hosts choose their own working directory.
	Args []string
	// Adopted are the variables whose values became Args, which no host filters.
	Adopted []string
	// Variables are those that the server will read secrets from.
	Variables []string
	// Groups are the groups of tools that it will serve.
	Groups []string
	// Asks says that an API has rules which need a person's answer.
	Asks bool
}

// Launch checks the settings, and returns them for a host's configuration.
// The variables that their placeholders name need not be set yet.
func (line *CommandLine) Launch(env Env) (Launch, error) {
	env = withoutHTTP(env)
	c, err := line.load(&file{env: env, isOutline: true})
	if err != nil {
		return Launch{}, err
	}
	if !c.Stdio {
		return Launch{}, errors.New("--transport: a host starts its servers on stdio; for HTTP, give the host the server's URL")
	}
	launch := Launch{Args: []string{}, Groups: c.Groups, Variables: slices.Concat(c.FileVariables, c.Proxies.variables)}
	launch.Asks = slices.ContainsFunc(c.APIs, func(api APIEntry) bool { return len(api.Ask) > 0 })
	if c.hasDocument() {
		launch.Variables = append(launch.Variables, "API_TOKEN")
	}
	if c.API.SpecURL != nil {
		launch.Variables = append(launch.Variables, "OPENAPI_SPEC_TOKEN")
	}
	const loginsFolder = "XDG_CONFIG_HOME"
	if folder, _ := env(loginsFolder); folder != "" && c.HasLogin() {
		launch.Variables = append(launch.Variables, loginsFolder)
	}
	for _, s := range settings {
		values, source := line.values(s, env)
		if source == s.variable {
			err = launch.addVariable(s, values)
		} else {
			err = launch.addFlag(s, line.given[s])
		}
		if err != nil {
			return Launch{}, fmt.Errorf("%s: %w", source, err)
		}
	}
	slices.Sort(launch.Variables)
	launch.Variables = slices.Compact(launch.Variables)
	return launch, nil
}

// withoutHTTP hides the variables for serving over HTTP, which are not meant for a host's server.
func withoutHTTP(env Env) Env {
	return func(name string) (string, bool) {
		if slices.ContainsFunc(httpSettings, func(s *setting) bool { return s.variable == name }) {
			return "", false
		}
		return env(name)
	}
}

// addVariable turns s's variable into flags, unless that could show a secret.
func (l *Launch) addVariable(s *setting, values []string) error {
	if s.flag == "" && !slices.Contains(l.Variables, s.variable) {
		return nil // a token that these settings do not use
	}
	if s.applySecret == nil && !slices.ContainsFunc(values, mayHoldSecret) {
		l.Adopted = append(l.Adopted, s.variable)
		return l.addFlag(s, values)
	}
	l.Variables = append(l.Variables, s.variable)
	_, err := l.anchor(strings.Join(values, "\n"))
	return err
}

// mayHoldSecret reports whether value is a URL with a password or a query.
func mayHoldSecret(value string) bool { return IsURL(value) && strings.ContainsAny(value, "@?") }

func (l *Launch) addFlag(s *setting, values []string) error {
	for _, value := range values {
		args, err := l.flag(s, value)
		if err != nil {
			return err
		}
		l.Args = append(l.Args, args...)
	}
	return nil
}

// flag returns the arguments for one use of s.
func (l *Launch) flag(s *setting, value string) (args []string, err error) {
	switch {
	case s.value == "" && (value == "true" || value == "1"):
		return []string{"--" + s.flag}, nil
	case s.value == "":
		return []string{"--" + s.flag + "=" + value}, nil
	case s.isPath && !IsURL(value):
		value, err = filepath.Abs(value)
	default:
		value, err = l.anchor(value)
	}
	return []string{"--" + s.flag, value}, err
}

// anchor makes the paths in a template absolute, and notes the variables that it names.
func (l *Launch) anchor(template string) (string, error) {
	return expand(template, func(kind, source string) (_ string, err error) {
		if kind == envPlaceholder {
			l.Variables = append(l.Variables, source)
		} else {
			source, err = filepath.Abs(source)
		}
		return kind + source + "}", err
	})
}

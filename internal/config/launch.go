package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
)

// A Launch is how a host must start the server to get a command line's settings.
type Launch struct {
	// Args have absolute paths, since hosts choose their own working directory.
	Args []string
	// Variables are those that the server will read secrets from.
	Variables []string
}

// Launch checks the flags alone, and returns them for a host's configuration.
// The variables that they name need not be set yet.
func (line *CommandLine) Launch() (Launch, error) {
	launch := Launch{Args: []string{}}
	for _, s := range settings {
		for _, value := range line.given[s] {
			args, err := launch.flag(s, value)
			if err != nil {
				return Launch{}, fmt.Errorf("--%s: %w", s.flag, err)
			}
			launch.Args = append(launch.Args, args...)
		}
	}
	c, err := line.Load(func(name string) (string, bool) {
		if slices.Contains(launch.Variables, name) {
			return "stand-in", true
		}
		return "", false
	})
	if err != nil {
		return Launch{}, err
	}
	if !c.Stdio {
		return Launch{}, errors.New("--transport: a host starts its servers on stdio; for HTTP, give the host the server's URL")
	}
	if c.hasDocument() {
		launch.Variables = append(launch.Variables, "API_TOKEN")
	}
	if c.API.SpecURL != nil {
		launch.Variables = append(launch.Variables, "OPENAPI_SPEC_TOKEN")
	}
	slices.Sort(launch.Variables)
	launch.Variables = slices.Compact(launch.Variables)
	return launch, nil
}

// flag returns the arguments for one use of s, and notes the variables that it names.
func (l *Launch) flag(s *setting, value string) (args []string, err error) {
	switch {
	case s.value == "" && value == "true":
		return []string{"--" + s.flag}, nil
	case s.value == "":
		return []string{"--" + s.flag + "=" + value}, nil
	case s.isPath && !isURL(value):
		value, err = filepath.Abs(value)
	default:
		value, err = expand(value, func(kind, source string) (_ string, err error) {
			if kind == envPlaceholder {
				l.Variables = append(l.Variables, source)
			} else {
				source, err = filepath.Abs(source)
			}
			return kind + source + "}", err
		})
	}
	return []string{"--" + s.flag, value}, err
}

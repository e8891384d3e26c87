package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

const (
	envPlaceholder  = "{env."
	filePlaceholder = "{file."
)

var errUnset = errors.New("not set")

// misspellings are other programs' placeholders, each as a whole value or after a
// scheme. The advice may repeat a variable's name, but no path or command.
var misspellings = []struct {
	form   *regexp.Regexp
	advice string
}{
	{wholeValue(`(?:\$\{(?:env[.:])?|\{env:)\s*([A-Za-z_]\w*)\s*(?::?-[^}]*)?\}`), "write {env.$1}"},
	{wholeValue(`(?:\$\{file[.:]|\{file:)[^}]+\}`), "write {file.PATH}"},
	{wholeValue(`\$\(.+\)`), "no shell is run, so give the program under auth in the config file, as in command: [gh, auth, token], or write {env.NAME}"},
}

func wholeValue(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^(?i:(?:bearer|basic|token) )?` + pattern + `$`)
}

// CheckSpelling refuses a value that is meant as a placeholder, and would be sent as it stands.
func CheckSpelling(value string) error {
	for _, m := range misspellings {
		if m.form.MatchString(value) {
			return fmt.Errorf("this placeholder is spelled as another program would have it; %s", m.form.ReplaceAllString(value, m.advice))
		}
	}
	return nil
}

// A Template is a value that may hold {env.NAME} and {file.PATH}. A secret
// stays one until it is needed. The zero value is no value.
type Template struct {
	Text string
	// Source is where the operator wrote it, for errors.
	Source string
	// Dir, if not empty, is the folder that its paths are relative to.
	Dir string
}

// IsSet reports whether the operator gave a value.
func (t Template) IsSet() bool { return t.Text != "" }

// Path reads a path from t's value as the file that holds t means it.
func (t Template) Path(path string) string { return resolvePath(t.Dir, path) }

// Expand returns the value, and what each placeholder stood for. Its errors quote neither.
func (t Template) Expand(env Env) (value string, parts []string, err error) {
	value, err = expand(t.Text, func(kind, source string) (string, error) {
		if kind == filePlaceholder {
			source = t.Path(source)
		}
		part, err := placeholderValue(env, kind, source)
		parts = append(parts, part)
		return part, err
	})
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", t.Source, err)
	}
	return value, parts, nil
}

func placeholderValue(env Env, kind, source string) (string, error) {
	if kind == filePlaceholder {
		value, err := readText(source)
		if err == nil && value == "" {
			err = fmt.Errorf("the file %s is empty", source)
		}
		return value, err
	}
	value := env.trimmed(source)
	if value == "" {
		return "", fmt.Errorf("the variable %s is %w", source, errUnset)
	}
	return value, nil
}

// expand replaces each {env.NAME} and {file.PATH} in template. What is put in is not expanded again.
func expand(template string, replace func(kind, source string) (string, error)) (string, error) {
	var expanded strings.Builder
	for template != "" {
		kind := envPlaceholder
		if strings.HasPrefix(template, filePlaceholder) {
			kind = filePlaceholder
		}
		rest, isPlaceholder := strings.CutPrefix(template, kind)
		if !isPlaceholder {
			expanded.WriteByte(template[0])
			template = template[1:]
			continue
		}
		source, after, closed := strings.Cut(rest, "}")
		if !closed {
			return "", fmt.Errorf("a %s…} placeholder is not closed", kind)
		}
		value, err := replace(kind, source)
		if err != nil {
			return "", err
		}
		expanded.WriteString(value)
		template = after
	}
	return expanded.String(), nil
}

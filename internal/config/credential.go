package config

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

const (
	envPlaceholder  = "{env."
	filePlaceholder = "{file."
)

var errCredentialForm = errors.New("write 'ORIGIN HEADER: VALUE' or 'ORIGIN ?NAME=VALUE', as in 'https://api.example.com Authorization: Bearer {env.TOKEN}'")

// addCredential reads one rule. Its errors quote no part that could be the secret.
func (c *Config) addCredential(rule string) error {
	origin, field, _ := strings.Cut(rule, " ")
	u, err := weburl.Parse(origin)
	if err != nil || u.RequestURI() != "/" || u.User != nil || u.Fragment != "" {
		return fmt.Errorf("the rule must start with an origin, which is a scheme and a host with no path; %w", errCredentialForm)
	}
	credential := policy.Credential{Origin: weburl.OriginOf(u)}
	field, credential.InQuery = strings.CutPrefix(strings.TrimSpace(field), "?")
	separator := ":"
	if credential.InQuery {
		separator = "="
	}
	name, template, _ := strings.Cut(field, separator)
	credential.Name, template = name, strings.TrimSpace(template)
	if name == "" || template == "" || !credential.InQuery && !httpguts.ValidHeaderFieldName(name) {
		return errCredentialForm
	}
	credential.Value, err = expand(template, func(kind, source string) (string, error) {
		value, err := c.placeholderValue(kind, source)
		credential.Secrets = append(credential.Secrets, value)
		return value, err
	})
	if err != nil {
		return fmt.Errorf("for %s: %w", credential.Origin, err)
	}
	if !httpguts.ValidHeaderFieldValue(credential.Value) {
		return fmt.Errorf("for %s: %w", credential.Origin, errNotOneLine)
	}
	if credential.Secrets == nil {
		credential.Secrets = []string{credential.Value}
	}
	for _, secret := range credential.Secrets {
		if _, token, hasScheme := strings.Cut(secret, " "); hasScheme { // a server may echo "Bearer x" as just "x"
			credential.Secrets = append(credential.Secrets, token)
		}
	}
	c.Fetch.Credentials = append(c.Fetch.Credentials, credential)
	return nil
}

func (c *Config) placeholderValue(kind, source string) (string, error) {
	if kind == filePlaceholder {
		value, err := readText(source)
		if err == nil && value == "" {
			err = fmt.Errorf("the file %s is empty", source)
		}
		return value, err
	}
	value, _ := c.env(source)
	if value = strings.TrimSpace(value); value == "" {
		return "", fmt.Errorf("the variable %s is not set", source)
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

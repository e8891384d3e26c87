package config

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A Credential is a header or query value for one origin.
type Credential struct {
	Origin weburl.Origin
	// InQuery makes Name a query parameter instead of a header.
	InQuery bool
	Name    string
	Value   Template
}

var errCredentialForm = errors.New("write 'ORIGIN HEADER: VALUE' or 'ORIGIN ?NAME=VALUE', as in 'https://api.example.com Authorization: Bearer {env.TOKEN}'")

func isBareOrigin(u *url.URL) bool { return u.RequestURI() == "/" && u.User == nil && u.Fragment == "" }

// addCredential reads one rule. Its errors quote no part that could be the secret.
func (c *Config) addCredential(rule Template) error {
	origin, field, _ := strings.Cut(rule.Text, " ")
	u, err := weburl.Parse(origin)
	if err != nil || !isBareOrigin(u) {
		return fmt.Errorf("the rule must start with an origin, which is a scheme and a host with no path; %w", errCredentialForm)
	}
	field, inQuery := strings.CutPrefix(strings.TrimSpace(field), "?")
	separator := ":"
	if inQuery {
		separator = "="
	}
	name, value, _ := strings.Cut(field, separator)
	rule.Text = strings.TrimSpace(value)
	isName := httpguts.ValidHeaderFieldName(name) || inQuery && name != ""
	if !isName || !rule.IsSet() {
		return errCredentialForm
	}
	if err := CheckSpelling(rule.Text); err != nil {
		return err
	}
	rule.Source += ": for " + weburl.OriginOf(u).String()
	c.Credentials = append(c.Credentials, Credential{Origin: weburl.OriginOf(u), InQuery: inQuery, Name: name, Value: rule})
	return nil
}

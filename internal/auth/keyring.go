// Package auth is where credentials come from. It alone reads the secrets that
// the settings point to, runs commands for tokens, speaks OAuth and stores logins.
package auth

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/redact"
)

// A Keyring reads secrets, and remembers them so that they can be masked.
// Its errors never quote one.
type Keyring struct {
	env     config.Env
	secrets []string
}

// NewKeyring returns a keyring that finds variables in env.
func NewKeyring(env config.Env) *Keyring { return &Keyring{env: env} }

// Secrets returns all that has been read.
func (k *Keyring) Secrets() []string { return k.secrets }

// HasShortSecret reports whether a secret is too short to be masked.
func (k *Keyring) HasShortSecret() bool {
	return slices.ContainsFunc(k.secrets, func(secret string) bool { return len(secret) < redact.MinLength })
}

// Read returns the value of t, which fits in a header. The secrets in it are
// what its placeholders stand for or, if it has none, all of it.
func (k *Keyring) Read(t config.Template) (string, error) { return k.readIf(true, t) }

// readIf is [Keyring.Read] for a value that need not be a secret.
func (k *Keyring) readIf(isSecret bool, t config.Template) (string, error) {
	if !t.IsSet() {
		return "", nil
	}
	value, secrets, err := t.Expand(k.env)
	if err != nil {
		return "", err
	}
	if !httpguts.ValidHeaderFieldValue(value) {
		return "", fmt.Errorf("%s: the value holds a line break or a control character", t.Source)
	}
	if !isSecret {
		return value, nil
	}
	if secrets == nil {
		secrets = []string{value}
	}
	for _, secret := range secrets {
		k.secrets = append(k.secrets, secretsIn(secret)...)
	}
	return value, nil
}

// secretsIn returns what to mask of a secret: a server may echo "Bearer x" as just "x".
func secretsIn(secret string) []string {
	if _, token, hasScheme := strings.Cut(secret, " "); hasScheme {
		return []string{secret, token}
	}
	return []string{secret}
}

// Credentials reads the value of each rule.
func (k *Keyring) Credentials(rules []config.Credential) (policy.Credentials, error) {
	var credentials policy.Credentials
	for _, rule := range rules {
		value, err := k.Read(rule.Value)
		if err != nil {
			return nil, err
		}
		credentials = append(credentials, policy.Credential{Origin: rule.Origin, InQuery: rule.InQuery, Name: rule.Name, Value: value})
	}
	return credentials, nil
}

// FormSecrets reads the values that forms may be filled with, by name.
func (k *Keyring) FormSecrets(pairs []config.Pair) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		value, parts, err := pair.Value.Expand(k.env)
		if err != nil {
			return nil, err
		}
		values[pair.Name] = value
		k.secrets = append(append(k.secrets, value), parts...)
	}
	return values, nil
}

// HidePasswords makes a secret of the password in each URL that has one, as
// written and as Basic authentication sends it. A URL may be nil.
func (k *Keyring) HidePasswords(urls ...*url.URL) {
	for _, u := range urls {
		if u == nil {
			continue
		}
		if password, _ := u.User.Password(); password != "" {
			k.secrets = append(k.secrets, password, encodeBasic(u.User.Username(), password))
		}
	}
}

func encodeBasic(user, password string) string {
	return base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
}

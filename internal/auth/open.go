package auth

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/text"
)

// Account reads api's secrets, and returns nil if it has no auth. It runs no
// command and sends no request. A message that asks for a login adds loginFlags to the command.
func (k *Keyring) Account(api *config.APIEntry, loginFlags string) (*Account, error) {
	c := api.Auth
	if c.IsZero() {
		return nil, nil
	}
	a := &Account{name: api.Name}
	var err error
	switch {
	case c.Basic != nil:
		err = k.addBasic(a, c.Basic)
	case c.Command != nil:
		err = k.addCommand(a, c.Command)
	case c.OAuth != nil:
		err = k.addOAuth(a, c.OAuth, loginFlags)
	case c.AWS != nil:
		err = k.addAWS(a, c.AWS)
	default:
		a.fixed, err = k.Read(c.Token)
	}
	err = errors.Join(err, k.addPairs(a, policy.InHeader, c.Headers), k.addPairs(a, policy.InQuery, c.Query), k.addCertificate(a, c.ClientCert))
	if err != nil {
		return nil, err
	}
	return a, nil
}

// publicName matches what APIs demand beside a credential. Masking a date or a media type would spoil responses.
var publicName = lazy.Regexp(`(?i)^(accept|content-type|user-agent|.*version)$`)

func (k *Keyring) addPairs(a *Account, in string, pairs []config.Pair) error {
	for _, pair := range pairs {
		value, err := k.readIf(!publicName.MatchString(pair.Name), pair.Value)
		if err != nil {
			return err
		}
		a.fields = append(a.fields, policy.Field{Place: policy.Place{In: in, Name: pair.Name}, Value: value})
	}
	return nil
}

func (k *Keyring) addBasic(a *Account, basic *config.Basic) error {
	user, userErr := k.readIf(!basic.Password.IsSet(), basic.User) // with no password, the user is the key
	password, passwordErr := k.Read(basic.Password)
	if strings.Contains(user, ":") {
		return fmt.Errorf("%s: Basic authentication cannot carry a user with a colon", basic.User.Source)
	}
	encoded := encodeBasic(user, password)
	k.secrets = append(k.secrets, encoded)
	a.fields = append(a.fields, policy.Field{Place: policy.Bearer, Value: "Basic " + encoded})
	return errors.Join(userErr, passwordErr)
}

func (k *Keyring) addCommand(a *Account, words []config.Template) error {
	c := &command{name: words[0].Text, dir: words[0].Dir}
	for _, word := range words {
		arg, _, err := word.Expand(k.env)
		if err != nil {
			return err
		}
		c.args = append(c.args, arg)
	}
	if strings.ContainsAny(c.args[0], `/\`) {
		c.args[0] = words[0].Path(c.args[0])
	}
	a.renewer = newRenewer(&inMemory{obtain: c.run})
	return nil
}

func (k *Keyring) addOAuth(a *Account, c *config.OAuth, loginFlags string) (err error) {
	p := &provider{OAuth: c, params: url.Values{}}
	if p.secret, err = k.Read(c.ClientSecret); err != nil {
		return err
	}
	if p.secret != "" {
		k.secrets = append(k.secrets, encodeBasic(url.QueryEscape(c.ClientID), url.QueryEscape(p.secret)))
	}
	k.HidePasswords(c.Issuer, c.TokenURL, c.AuthorizeURL)
	for _, param := range c.Params {
		value, err := k.readIf(policy.NamesASecret(param.Name), param.Value)
		if err != nil {
			return err
		}
		p.params.Set(param.Name, value)
	}
	a.provider = p
	if c.NeedsLogin() {
		a.login = &login{api: a.name, provider: p, flags: loginFlags}
		a.renewer = newRenewer(a.login)
	} else {
		a.renewer = newRenewer(&inMemory{obtain: p.clientCredentials})
	}
	return nil
}

func (k *Keyring) addCertificate(a *Account, c *config.ClientCert) error {
	if c == nil {
		return nil
	}
	cert, certErr := k.readPEM(c.Cert)
	key, keyErr := k.readPEM(c.Key)
	if err := errors.Join(certErr, keyErr); err != nil {
		return err
	}
	pair, err := tls.X509KeyPair([]byte(cert), []byte(key))
	switch {
	case err != nil && strings.Contains(key, "ENCRYPTED"):
		return fmt.Errorf("%s: the key has a passphrase; take it off with openssl pkey", c.Key.Source)
	case err != nil:
		return fmt.Errorf("%s: it and its key are not a PEM pair: %w", c.Cert.Source, err)
	}
	a.Certificate = &pair
	return nil
}

// readPEM returns t's value if that is PEM, and otherwise the file that it names.
func (k *Keyring) readPEM(t config.Template) (string, error) {
	value, parts, err := t.Expand(k.env)
	if err != nil || strings.Contains(value, "-----BEGIN ") {
		return value, err
	}
	data, err := os.ReadFile(t.Path(value))
	if failure, ok := errors.AsType[*fs.PathError](err); ok && parts != nil {
		failure.Path = t.Text // the value may be a key in some other form
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", t.Source, err)
	}
	return text.Plain(data), nil
}

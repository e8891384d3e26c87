package config

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/http/httpguts"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

func (a *Auth) read(n node) error {
	err := n.fields(fields{
		"token": intoTemplate(&a.Token), "basic": a.readBasic, "command": a.readCommand, "oauth": a.readOAuth,
		"headers": intoPairs(&a.Headers, checkHeaderName), "query": intoPairs(&a.Query, checkParameterName),
		"client-cert": a.readClientCert, "aws": a.readAWS,
	})
	if err != nil {
		return err
	}
	rivals := n.has("token", "basic", "command", "oauth", "aws")
	if slices.ContainsFunc(a.Headers, func(h Pair) bool { return strings.EqualFold(h.Name, "Authorization") }) {
		rivals = append(rivals, "an Authorization header")
	}
	switch {
	case len(n.Content) == 0:
		return n.errorf("it has no value")
	case len(rivals) > 1:
		return n.errorf("it has both %s and %s; keep one", rivals[0], rivals[1])
	}
	return nil
}

func intoPairs(target *[]Pair, check func(name string) error) func(node) error {
	return func(n node) error {
		return n.members(func(name, value node) error {
			if err := check(name.Value); err != nil {
				return name.blame(err)
			}
			template, err := value.template()
			*target = append(*target, Pair{name.Value, template})
			return err
		})
	}
}

func checkHeaderName(name string) error {
	if !httpguts.ValidHeaderFieldName(name) {
		return errors.New("the key is not a header name such as X-API-Key")
	}
	if slices.Contains([]string{"Host", "Content-Length", "Transfer-Encoding", "Connection"}, http.CanonicalHeaderKey(name)) {
		return errors.New("this header frames a request, and cannot be a credential")
	}
	return nil
}

func checkParameterName(name string) error {
	if name == "" {
		return errors.New("a parameter needs a name")
	}
	return nil
}

func (a *Auth) readBasic(n node) error {
	a.Basic = &Basic{}
	err := n.fields(fields{
		"user": intoTemplate(&a.Basic.User),
		"password": func(password node) error {
			if password.isEmpty() { // some services take a key as the user
				return nil
			}
			return intoTemplate(&a.Basic.Password)(password)
		},
	})
	if err == nil && n.lacks("user") {
		return n.errorf("it needs a user")
	}
	return err
}

func (a *Auth) readCommand(n node) error {
	if n.Kind != yaml.SequenceNode || len(n.Content) == 0 {
		return n.errorf("it takes a list of a program and its arguments, as in [gh, auth, token]; no shell is run")
	}
	return n.items(func(item node) error {
		if item.Kind == yaml.ScalarNode && item.Value == "" && a.Command != nil {
			a.Command = append(a.Command, Template{})
			return nil
		}
		word, err := item.word()
		a.Command = append(a.Command, word)
		return err
	})
}

func (a *Auth) readClientCert(n node) error {
	a.ClientCert = &ClientCert{}
	err := n.fields(fields{"cert": intoTemplate(&a.ClientCert.Cert), "key": intoTemplate(&a.ClientCert.Key)})
	if err == nil && len(n.has("cert", "key")) < 2 {
		return n.errorf("it needs cert and key, the paths of PEM files; both may name one file")
	}
	return err
}

// scopePart is a region or a service, as a signature's scope holds it.
var scopePart = lazy.Regexp(`^[\w.-]+$`)

func (a *Auth) readAWS(n node) error {
	a.AWS = &AWS{}
	intoScope := func(target *string, example string) func(node) error {
		return parsed(func(text string) error {
			if !scopePart.MatchString(text) {
				return fmt.Errorf("it takes a name such as %s", example)
			}
			*target = text
			return nil
		})
	}
	err := n.fields(fields{
		"region": intoScope(&a.AWS.Region, "eu-west-1"), "service": intoScope(&a.AWS.Service, "s3"),
		"access-key-id": intoTemplate(&a.AWS.AccessKeyID), "secret-access-key": intoTemplate(&a.AWS.SecretAccessKey),
		"session-token": intoTemplate(&a.AWS.SessionToken),
	})
	if err != nil {
		return err
	}
	for _, key := range []string{"region", "service", "access-key-id", "secret-access-key"} {
		if n.lacks(key) {
			return n.errorf("it lacks %s", key)
		}
	}
	return nil
}

func (a *Auth) readOAuth(n node) error {
	o := &OAuth{Flow: FlowClientCredentials}
	a.OAuth = o
	err := n.fields(fields{
		"flow": parsed(func(text string) (err error) {
			o.Flow, err = oneOf(text, FlowClientCredentials, FlowCode, FlowDevice)
			return err
		}),
		"issuer": intoURL(&o.Issuer), "token-url": intoURL(&o.TokenURL), "authorize-url": intoURL(&o.AuthorizeURL),
		"client-id": intoText(&o.ClientID), "client-secret": intoTemplate(&o.ClientSecret),
		"scopes": listOf(parsed(func(text string) error {
			o.Scopes = append(o.Scopes, strings.Fields(text)...)
			return nil
		})),
		"params": intoPairs(&o.Params, checkOAuthParameter),
	})
	switch {
	case err != nil:
		return err
	case n.lacks("token-url", "issuer"):
		return n.errorf("it needs a token-url or an issuer")
	case n.lacks("client-id"):
		return n.errorf("it needs a client-id")
	case o.NeedsLogin() && n.lacks("authorize-url", "issuer"):
		return n.errorf("the %s flow needs an authorize-url or an issuer", o.Flow)
	case n.lacks("flow") && !n.lacks("authorize-url"):
		return n.errorf("an authorize-url needs a flow: code or device")
	}
	return nil
}

func checkOAuthParameter(name string) error {
	if slices.Contains(strings.Fields("client_id client_secret scope state response_type code_challenge code_challenge_method"), name) {
		return errors.New("the flow sets this parameter itself, from client-id, client-secret and scopes where they apply")
	}
	return checkParameterName(name)
}

package form

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

var (
	secretReference    = lazy.Regexp(`^\{secret\.([^{}]+)\}$`)
	errMisplacedSecret = errors.New("cannot take that: {secret.NAME} goes only into a password field, as its whole value")
)

func mentionsSecret(text string) bool { return strings.Contains(text, "{secret.") }

// write enters the caller's text in c. A worker learns only the name of a secret.
func (c *control) write(text string) error {
	c.value, c.secret = text, ""
	if !mentionsSecret(text) {
		return nil
	}
	reference := secretReference.Get().FindStringSubmatch(text)
	if reference == nil || !c.isPassword() {
		return errMisplacedSecret
	}
	c.secret = reference[1]
	return nil
}

func (s Submission) secretFor(entry Entry, from sender, action *url.URL) (string, error) {
	if s.Method != http.MethodPost {
		return "", fmt.Errorf("%s cannot take a secret: the form is sent by %s, which would put it in a URL", entry.Name, s.Method)
	}
	secret, err := from.secret(entry.Secret, action)
	if err != nil {
		return "", fmt.Errorf("%s cannot take that secret: %s", entry.Name, errclass.Of(err).Message)
	}
	return secret, nil
}

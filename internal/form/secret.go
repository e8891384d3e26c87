package form

import (
	"errors"
	"regexp"
	"strings"
)

var (
	secretReference    = regexp.MustCompile(`^\{secret\.([^{}]+)\}$`)
	errMisplacedSecret = errors.New("cannot take that: {secret.NAME} goes only into a password field, as its whole value")
)

func mentionsSecret(text string) bool { return strings.Contains(text, "{secret.") }

// write enters the caller's text in c. A worker learns only the name of a secret.
func (c *control) write(text string) error {
	c.value, c.secret = text, ""
	if !mentionsSecret(text) {
		return nil
	}
	reference := secretReference.FindStringSubmatch(text)
	if reference == nil || !c.isPassword() {
		return errMisplacedSecret
	}
	c.secret = reference[1]
	return nil
}

// Package errclass turns a failure, and the phase in which it happened, into
// the type and message that tools report.
package errclass

import (
	"errors"
	"fmt"
)

// A Type is the stable, machine-readable class of a failure.
type Type string

// The error types. They are part of every tool's public result.
const (
	InvalidURL       Type = "INVALID_URL"
	InvalidParameter Type = "INVALID_PARAMETER"
	DNS              Type = "DNS_ERROR"
	Timeout          Type = "TIMEOUT"
	TLS              Type = "TLS_ERROR"
	Connect          Type = "CONNECT_ERROR"
	Blocked          Type = "DESTINATION_BLOCKED"
	Auth             Type = "AUTH_ERROR"
	Protocol         Type = "PROTOCOL_ERROR"
	HTTP             Type = "HTTP_ERROR"
	Body             Type = "BODY_ERROR" // the body is damaged, or cannot be read
	Limit            Type = "LIMIT_EXCEEDED"
	Other            Type = "ERROR"
)

// An Error is a classified failure, in the form that results carry.
type Error struct {
	Type    Type   `json:"type"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return string(e.Type) + ": " + e.Message }

// Errorf returns an error of type t with a formatted message.
func (t Type) Errorf(format string, args ...any) *Error {
	return &Error{Type: t, Message: fmt.Sprintf(format, args...)}
}

// Of returns the [Error] in err's chain, or one of type [Other] with err's text.
func Of(err error) *Error {
	if classified, ok := errors.AsType[*Error](err); ok {
		return classified
	}
	return Other.Errorf("%v", err)
}

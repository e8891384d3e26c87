// Package fault says whose fault it is that a body could not be shown. A kind
// keeps its meaning on the way from a worker.
package fault

import (
	"errors"
	"fmt"
)

// A Kind is the party at fault.
type Kind int

// The kinds. A conversion's error that has none is the body's fault, and a filter's is the argument's.
const (
	Unknown Kind = iota
	// Argument is a view that does not fit the body, such as a section that it lacks.
	Argument
	// Body is a body that is damaged, encrypted or of a kind that cannot be read.
	Body
	// Part is the same of just the page or member that was asked for.
	Part
	// Limit is a stated bound on size, time or memory.
	Limit
	// System is a worker that crashed, or a disk that failed.
	System
)

type kindError struct {
	error
	kind Kind
}

func (e kindError) Unwrap() error { return e.error }

// Errorf is [fmt.Errorf] for an error of kind k. It outranks the kind of an error that it wraps.
func (k Kind) Errorf(format string, args ...any) error {
	return kindError{fmt.Errorf(format, args...), k}
}

// Assume gives err the kind k if it has none. Nil stays nil.
func (k Kind) Assume(err error) error {
	if err == nil || Of(err) != Unknown {
		return err
	}
	return kindError{err, k}
}

// Of returns the outermost kind in err's chain.
func Of(err error) Kind {
	found, _ := errors.AsType[kindError](err)
	return found.kind
}

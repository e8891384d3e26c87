// Package catalog serves APIs as named operations: it loads their documents,
// applies the operator's filters and rules, and builds the requests.
package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
)

// patience is how long after its start a document may hold up a search of all the APIs.
const patience = 10 * time.Second

// A Catalog is APIs whose documents load in the background. It is safe for concurrent use, and the zero value has none.
type Catalog struct {
	entries []*entry
}

// With returns a catalogue that also has api, whose operations go by their bare names.
func (c Catalog) With(api *API) Catalog {
	loaded := &attempt{done: make(chan struct{}), api: api}
	close(loaded.done)
	return Catalog{append([]*entry{{latest: loaded}}, c.entries...)}
}

// Names returns the names of the APIs that have one, without waiting for any.
func (c Catalog) Names() []string {
	var names []string
	for _, e := range c.entries {
		if e.name != "" {
			names = append(names, e.name)
		}
	}
	return names
}

// Await waits for the named API. If its document has failed before, it is tried again.
func (c Catalog) Await(ctx context.Context, name string) (*API, error) {
	for _, same := range []func(*entry) bool{
		func(e *entry) bool { return e.name == name },
		func(e *entry) bool { return strings.EqualFold(e.label(), name) },
	} {
		if at := slices.IndexFunc(c.entries, same); at >= 0 {
			return c.entries[at].await(ctx, c.entries[at].attempt(true))
		}
	}
	labels := make([]string, len(c.entries))
	for i, e := range c.entries {
		labels[i] = e.label()
	}
	return nil, errclass.InvalidParameter.Errorf("there is no API %q; the APIs are %s", name, strings.Join(labels, ", "))
}

// All returns the APIs that are ready, after a short wait for those that load, and why each other one is not.
func (c Catalog) All(ctx context.Context) (ready []*API, missing []error) {
	for _, e := range c.entries {
		a := e.attempt(false)
		ctx, cancel := context.WithDeadline(ctx, a.began.Add(patience))
		if api, err := e.await(ctx, a); err != nil {
			missing = append(missing, err)
		} else {
			ready = append(ready, api)
		}
		cancel()
	}
	return ready, missing
}

// An Outcome is what became of one document.
type Outcome struct {
	// Operations counts those that are served.
	Operations int
	Err        error
}

// Loaded waits for every document, and gives its outcome by its API's name.
func (c Catalog) Loaded(ctx context.Context) map[string]Outcome {
	outcomes := map[string]Outcome{}
	for _, e := range c.entries {
		if api, err := e.await(ctx, e.attempt(false)); err != nil {
			outcomes[e.name] = Outcome{Err: errors.New(errclass.Of(err).Message)}
		} else {
			outcomes[e.name] = Outcome{Operations: api.served()}
		}
	}
	return outcomes
}

// Lookup returns the operation with this name. The API's part of it may be left out if there is only one.
func (c Catalog) Lookup(ctx context.Context, name string) (*Operation, error) {
	name = strings.TrimSpace(name)
	apiName, bare, _ := strings.Cut(name, ".")
	switch first := c.entries[0]; {
	case bare != "" && slices.Contains(c.Names(), apiName):
	case len(c.entries) == 1 || first.name == "":
		apiName, bare = first.name, name
	default:
		return nil, unknown(fmt.Sprintf("%q does not start with an API's name and a dot (%s)", name, strings.Join(c.Names(), ", ")))
	}
	api, err := c.Await(ctx, apiName)
	if err != nil {
		return nil, err
	}
	return api.find(bare)
}

func unknown(problem string) error {
	return errclass.InvalidParameter.Errorf("%s; find an operation with search_operations", problem)
}

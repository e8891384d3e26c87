package catalog

import (
	"context"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
)

// An entry is one API, loaded or not.
type entry struct {
	name string
	// load is nil for an API that came loaded.
	load func() *attempt

	mu     sync.Mutex
	latest *attempt
}

// An attempt is one loading of a document. Its api and err may be read once done is closed.
type attempt struct {
	began time.Time
	done  chan struct{}
	api   *API
	err   error
}

// Start begins to load each document, until ctx ends, and tells client what it says.
func Start(ctx context.Context, configs []Config, client *fetch.Client, log *slog.Logger) Catalog {
	// One processor is left to answer the host. A remote document takes no turn, since it may be slow to come.
	turns := make(chan struct{}, max(runtime.GOMAXPROCS(0)-1, 1))
	inTurn := func(work func()) {
		turns <- struct{}{}
		defer func() { <-turns }()
		work()
	}
	var c Catalog
	for _, config := range configs {
		run := func(a *attempt) {
			load := func() { a.api, a.err = Load(ctx, config, client, nil, log) }
			if config.remote() == nil {
				inTurn(load)
			} else {
				load()
			}
			if a.err != nil && ctx.Err() == nil {
				log.Warn("An API is not served", "api", config.Name, "cause", a.err)
			}
			close(a.done)
			if a.err == nil {
				inTurn(func() { a.api.index() })
			}
		}
		e := &entry{name: config.Name, load: func() *attempt {
			a := &attempt{began: time.Now(), done: make(chan struct{})}
			go run(a)
			return a
		}}
		e.latest = e.load()
		c.entries = append(c.entries, e)
	}
	return c
}

func (a *attempt) isDone() bool {
	select {
	case <-a.done:
		return true
	default:
		return false
	}
}

// attempt returns e's latest. With again, one that has failed gives way to a new one.
func (e *entry) attempt(again bool) *attempt {
	e.mu.Lock()
	defer e.mu.Unlock()
	if again && e.latest.isDone() && e.latest.err != nil {
		e.latest = e.load()
	}
	return e.latest
}

func (e *entry) await(ctx context.Context, a *attempt) (*API, error) {
	select {
	case <-a.done:
	case <-ctx.Done():
	}
	switch {
	case !a.isDone():
		return nil, errclass.Timeout.Errorf("The API %s is still loading its document", e.name)
	case a.err != nil:
		return nil, errclass.Other.Errorf("The API %s is not served: %v", e.name, a.err)
	}
	return a.api, nil
}

func (e *entry) label() string {
	if e.name == "" {
		return e.attempt(false).api.label()
	}
	return e.name
}

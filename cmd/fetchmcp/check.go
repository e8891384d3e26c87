package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/fetchmcp/fetchmcp/internal/catalog"
	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
)

// check tries all that a server would need, and prints a line for each thing.
func (p process) check(ctx context.Context, line *config.CommandLine) error {
	if len(line.Words) > 1 {
		return usageError{errors.New("check takes only flags, as in: fetchmcp check --config fetchmcp.yaml")}
	}
	line.Prefer("log-level", slog.LevelError.String()) // the lines are the report
	settings, err := line.Load(p.env)
	if err != nil {
		return usageError{err}
	}
	return p.checkSettings(ctx, settings)
}

// An unprovenError is a finding that shows neither success nor failure.
type unprovenError struct{ error }

func (p process) checkSettings(ctx context.Context, settings *config.Config) error {
	c, err := p.setUp(settings)
	if err != nil {
		return err
	}
	client := fetch.NewClient(c.engine)
	defer client.Close()

	var verdict error
	report := func(subject, finding string, err error) {
		mark := "ok"
		if _, isUnproven := errors.AsType[unprovenError](err); isUnproven {
			mark, finding = "note", err.Error()
		} else if err != nil {
			mark, finding, verdict = "FAIL", err.Error(), errReported
		}
		fmt.Fprintf(p.stdout, "%-4s  %s: %s\n", mark, subject, printable(client.Redactor().String(finding)))
	}
	report("settings", fmt.Sprintf("read, with %d API(s)", len(c.APIs)), nil)
	documents := catalog.Start(ctx, c.documents, client, c.log).Loaded(ctx)
	for _, warning := range append(c.Warnings, c.lateWarnings(client)...) {
		fmt.Fprintf(p.stdout, "note  %s\n", warning)
	}
	if c.engine.Audit != nil {
		report("audit log", "can be written", c.engine.Audit.Ready())
	}
	for i, api := range c.engine.APIs {
		if document, ok := documents[api.Name]; ok {
			report(api.Name+" document", fmt.Sprintf("%d operation(s)", document.Operations), document.Err)
		}
		probe := probe{setup: c, client: client, api: api, path: c.APIs[i].Probe}
		switch {
		case c.unread[api.Name] != nil:
			report(api.Name+" credential", "", c.unread[api.Name])
		case api.Account != nil:
			finding, err := probe.tryCredential(ctx)
			report(api.Name+" credential", finding, err)
		case api.GraphQL || probe.path != "":
			finding, err := probe.send(ctx, client)
			report(api.Name+" endpoint", finding, err)
		}
	}
	if location := c.catalog.Location(); location != "" {
		_, err := catalog.Load(ctx, c.catalog, client, nil, c.log)
		report("--openapi", location+" loads", err)
	}
	return verdict
}

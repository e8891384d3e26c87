package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/fetchmcp/fetchmcp/internal/catalog"
	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/server"
	"github.com/fetchmcp/fetchmcp/internal/tools"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

func (p process) serve(ctx context.Context, line *config.CommandLine) error {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // or a closed log would kill the server
	c, err := p.load(line)
	if err != nil {
		return err
	}
	return c.withServer(ctx, func(s *server.Server) error {
		if !c.Stdio {
			return s.ListenAndServe(ctx, c.HTTP, c.authToken)
		}
		if p.terminal() != nil {
			fmt.Fprintln(p.stderr, "fetchmcp is serving MCP on stdio, and waits for a host. Press Ctrl-C to stop, or see fetchmcp --help.")
		}
		return s.ServeStdio(ctx, p.stdin, p.stdout)
	})
}

// withServer builds the server that c describes, passes it to use, and then takes it down.
func (c *setup) withServer(ctx context.Context, use func(*server.Server) error) error {
	client := fetch.NewClient(c.engine)
	defer client.Close()
	ctx, stopLoading := context.WithCancel(ctx)
	defer stopLoading()
	apis := catalog.Start(ctx, c.documents, client, c.log)
	go func() {
		apis.Loaded(ctx)
		for _, warning := range c.lateWarnings(client) {
			c.log.Warn(warning)
		}
	}()
	workers := worker.NewPool()
	defer workers.Close()

	wanted := tools.Config{Groups: c.Groups, Client: client, Workers: workers, Catalog: apis, API: c.catalog, Log: c.log}
	if c.FilesDir != "" {
		folder, err := files.Open(c.FilesDir)
		if err != nil {
			return fmt.Errorf("--files-dir: %w", err)
		}
		defer folder.Close()
		wanted.Files = folder
	}
	set, err := tools.NewSet(ctx, wanted)
	if err != nil {
		return err
	}
	return use(server.New(cmp.Or(c.ServerName, set.Title, "fetchmcp"), version(), set, c.log))
}

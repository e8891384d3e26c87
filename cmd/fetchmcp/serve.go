package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"

	"golang.org/x/term"

	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/server"
	"github.com/fetchmcp/fetchmcp/internal/tools"
)

func (p process) serve(ctx context.Context, line *config.CommandLine) error {
	c, err := line.Load(p.env)
	if err != nil {
		return usageError{err}
	}
	return p.withServer(ctx, c, func(s *server.Server) error {
		if !c.Stdio {
			return s.ListenAndServe(ctx, c.HTTP)
		}
		if p.stdinIsTerminal() {
			fmt.Fprintln(p.stderr, "fetchmcp is serving MCP on stdio, and waits for a host. Press Ctrl-C to stop, or see fetchmcp --help.")
		}
		return s.ServeStdio(ctx, p.stdin, p.stdout)
	})
}

func (p process) stdinIsTerminal() bool {
	file, ok := p.stdin.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// withServer builds the server that c describes, passes it to use, and then takes it down.
func (p process) withServer(ctx context.Context, c *config.Config, use func(*server.Server) error) error {
	log := slog.New(slog.NewTextHandler(p.stderr, &slog.HandlerOptions{Level: c.LogLevel}))
	for _, warning := range c.Warnings {
		log.Warn(warning)
	}
	c.Fetch.UserAgent = "fetchmcp/" + version()
	client := fetch.NewClient(c.Fetch)
	defer client.Close()

	wanted := tools.Config{Groups: c.Groups, Client: client, API: c.API, Log: log}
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
	return use(server.New(cmp.Or(c.ServerName, set.Title, "fetchmcp"), version(), set, log))
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/server"
	"github.com/fetchmcp/fetchmcp/internal/text"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

// call runs one tool as a host's request would, and prints its text.
func (p process) call(ctx context.Context, line *config.CommandLine, words []string) error {
	if len(words) < 1 || len(words) > 2 {
		return usageError{errors.New(`call takes a tool and its arguments, as in: fetchmcp call fetch '{"url":"https://example.com"}'`)}
	}
	arguments, err := p.callArguments(words[1:])
	if err != nil {
		return err
	}
	line.Prefer("log-level", slog.LevelWarn.String()) // the result is the report
	c, err := p.load(line)
	if err != nil {
		return err
	}
	return c.withServer(ctx, func(s *server.Server) error {
		ctx, done := context.WithCancel(ctx)
		defer done()
		call := &tool.Call{Arguments: arguments, Client: tool.OnlyClient}
		if person := p.terminal(); person != nil {
			call.Ask = person.confirm
		}
		result, err := s.Call(ctx, words[0], call)
		if err != nil {
			return usageError{err}
		}
		for _, block := range result.Content {
			if block.Image != nil {
				block.Text = fmt.Sprintf("[%s, %d bytes]", block.Image.MediaType, len(block.Image.Data))
			}
			if _, err := fmt.Fprintln(p.stdout, block.Text); err != nil {
				return err
			}
		}
		if result.Failure != "" {
			return errReported
		}
		return nil
	})
}

func (p process) callArguments(words []string) (string, error) {
	if len(words) == 0 {
		return "{}", nil
	}
	arguments := words[0]
	if arguments == "-" {
		data, err := io.ReadAll(p.stdin)
		if err != nil {
			return "", err
		}
		arguments = text.Plain(data)
	}
	if !jsonx.IsContainer(arguments) {
		return "", usageError{errors.New(`the tool's arguments are not a JSON object; quote them for the shell, as in '{"url":"https://example.com"}'`)}
	}
	return arguments, nil
}

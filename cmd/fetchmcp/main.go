// Fetchmcp is an MCP server that gives LLM agents a safe, exact and frugal HTTP client.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/fetchmcp/fetchmcp/internal/asynclog"
	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/tools"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

const usage = `fetchmcp is an MCP server that gives agents a safe, exact and frugal HTTP client.

Usage:
  fetchmcp [flags]                  serve MCP, on stdio unless --transport says otherwise
  fetchmcp add NAME URL [flags]     add an API and its token to the config file, and check it
  fetchmcp call [flags] TOOL JSON   run one tool and print its text; JSON may be - for stdin
  fetchmcp config HOST [flags]      print the entry for claude-desktop, claude-code, cursor,
                                    codex, vscode, gemini or opencode
  fetchmcp check [flags]            try the settings, and each API's credential and document
  fetchmcp login NAME [flags]       log in to an API of the config file; logout NAME undoes it
  fetchmcp --version | --help

A flag wins over its variable, and both over its key in the --config file. A PATTERN
is a name, *.suffix or an address, each with an optional port, or a CIDR range.
PATTERN and RULE flags repeat.
`

// releaseVersion is set by the linker in release archives.
var releaseVersion string

func main() {
	if worker.IsChild() {
		worker.Serve(tools.Jobs()...)
	}
	tuneCollector()
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	context.AfterFunc(ctx, stop) // a second signal kills at once
	os.Exit(run(ctx, os.Args[1:], process{os.LookupEnv, os.Stdin, os.Stdout, os.Stderr}))
}

// stopSignals end the program in good order. A hang-up is one of them unless
// it is ignored, as under nohup: asking for a signal stops ignoring it.
func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// A process is what a command has of its surroundings.
type process struct {
	env            config.Env
	stdin          io.Reader
	stdout, stderr io.Writer
}

// A usageError is a mistake in the command line or the settings.
type usageError struct{ error }

// errReported is a failure that has been printed already.
var errReported = errors.New("the failure was reported")

// run returns the exit status: 1 for a failure, and 2 for a usage error.
func run(ctx context.Context, args []string, p process) int {
	log := asynclog.New(p.stderr)
	defer log.Flush()
	p.stderr = log
	err := p.dispatch(ctx, args)
	if err == nil {
		return 0
	}
	if _, isUsage := errors.AsType[usageError](err); isUsage {
		fmt.Fprintf(p.stderr, "fetchmcp: %v\nRun fetchmcp --help for usage.\n", err)
		return 2
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintf(p.stderr, "fetchmcp: %v\n", err)
	}
	return 1
}

func (p process) dispatch(ctx context.Context, args []string) error {
	line, err := config.Parse(args)
	switch {
	case err != nil:
		return usageError{err}
	case line.Help:
		_, err = fmt.Fprint(p.stdout, usage, config.Help())
	case line.Version:
		_, err = fmt.Fprintln(p.stdout, "fetchmcp", version())
	case len(line.Words) == 0:
		err = p.serve(ctx, line)
	case line.Words[0] == "add":
		err = p.add(ctx, line)
	case line.Words[0] == "call":
		err = p.call(ctx, line, line.Words[1:])
	case line.Words[0] == "config":
		err = p.printHostEntry(line, line.Words[1:])
	case line.Words[0] == "check":
		err = p.check(ctx, line)
	case line.Words[0] == "login":
		err = p.login(ctx, line)
	case line.Words[0] == "logout":
		err = p.logout(ctx, line)
	default:
		// The word is not quoted: it may be the tail of a --credential that lacks its quotes.
		err = usageError{errors.New("unknown command or stray argument: the commands are add, call, config, check, login and logout, and a value with spaces needs quotes")}
	}
	return err
}

// version is the release's, or else the one that the Go tool recorded for the module.
func version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "v0.0.0-devel"
}

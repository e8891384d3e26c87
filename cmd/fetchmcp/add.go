package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/auth"
	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/host"
	"github.com/fetchmcp/fetchmcp/internal/onboard"
	"github.com/fetchmcp/fetchmcp/internal/policy"
)

// draftToken is the variable that a new token seems to be in, until it is saved.
const draftToken = "FETCHMCP_DRAFT_TOKEN" //nolint:gosec // only a name

// An addition is one run of the add command. Nothing is written before save.
type addition struct {
	process
	line  *config.CommandLine
	file  onboard.File
	entry *onboard.Entry
	token string
}

// add puts an API in the config file, and checks it.
func (p process) add(ctx context.Context, line *config.CommandLine) error {
	line.Prefer("log-level", slog.LevelError.String()) // the lines are the report
	a := &addition{process: p, line: line}
	switch err := a.gather(ctx); {
	case errors.Is(err, io.EOF) || ctx.Err() != nil:
		fmt.Fprintln(p.stderr) // the cursor is still after a prompt
		return errors.New("add was stopped, and has changed nothing")
	case err != nil:
		return usageError{err}
	}
	if err := a.survey(ctx); err != nil {
		return err
	}
	settings, err := a.save(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(p.stdout, "Added %s to %s. The model may read, and must ask before anything else.\n\nChecking that API alone:\n", a.entry.Name, a.file.Path)
	err = p.checkSettings(ctx, settings)
	if errors.Is(err, errReported) {
		fmt.Fprintln(p.stdout, "\nThe API is in the file, but does not work yet. Edit it there, or run this command again with --replace.")
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(p.stdout, "\nNext, print the entry for your host, which is one of %s:\n  fetchmcp config claude-code --config %s\n",
		strings.Join(host.Names(), ", "), host.ShellQuote(a.file.Path))
	return nil
}

// gather takes what the command line says, and asks for the rest.
func (a *addition) gather(ctx context.Context) error {
	words, person := a.line.Words[1:], a.terminal()
	prompts := []string{"A name for the API, such as shop: ", "Its base URL: "}
	for person != nil && len(words) < len(prompts) {
		word, err := person.readLine(ctx, prompts[len(words)])
		if err != nil {
			return err
		}
		words = append(words, word)
	}
	if len(words) != len(prompts) {
		return errors.New("add takes a name and a base URL, as in: fetchmcp add shop https://api.shop.example; a token comes by --token-stdin")
	}
	path, err := filepath.Abs(cmp.Or(a.line.File(a.env), "fetchmcp.yaml"))
	if err != nil {
		return err
	}
	a.file = onboard.File{Path: path, MayReplace: a.line.Add.Replace}
	if a.entry, err = onboard.NewEntry(words[0], words[1], a.line.Add); err != nil {
		return err
	}
	if _, err := a.draft(); err != nil { // before anyone goes to find a token
		return err
	}
	return a.readToken(ctx, person)
}

// readToken leaves the token empty for an API that needs none.
func (a *addition) readToken(ctx context.Context, person *terminal) (err error) {
	flags := a.line.Add
	switch {
	case person != nil:
		a.token, err = person.readUnseen(ctx, "Its token, which is not shown, or just Enter for none: ")
	case flags.TokenStdin:
		a.token, err = awaitInput(ctx, func() (string, error) {
			data, err := io.ReadAll(io.LimitReader(a.stdin, auth.MaxTokenBytes+1))
			return string(data), err
		})
	}
	if err != nil {
		return fmt.Errorf("the token was not read: %w", err)
	}
	isPromised := flags.TokenStdin || flags.TokenHeader != "" || flags.User != ""
	if a.token == "" && !isPromised {
		return nil
	}
	if a.token, err = auth.ParseToken([]byte(a.token)); err != nil {
		return fmt.Errorf("the input for the token is %w; give the token alone, at the prompt or by --token-stdin", err)
	}
	a.entry.Token = "{env." + draftToken + "}"
	return config.CheckSpelling(a.token)
}

// draft returns the settings that the file would give with the entry, less the other APIs.
func (a *addition) draft() (*config.Config, error) {
	text, err := a.file.With(a.entry)
	if err != nil {
		return nil, err
	}
	settings, err := a.line.LoadDraft(a.env, a.file.Path, text)
	if err != nil {
		return nil, err
	}
	keepOnlyAPI(settings, a.entry.Name)
	return settings, nil
}

// survey completes the entry from what the API itself says.
func (a *addition) survey(ctx context.Context) error {
	settings, err := a.draft()
	if err != nil {
		return usageError{err}
	}
	api := settings.APIs[0]
	settings.APIs[0] = config.APIEntry{APIRules: policy.APIRules{Name: api.Name, BaseURL: api.BaseURL}, Auth: api.Auth}
	withToken := a.process
	withToken.env = func(name string) (string, bool) {
		if name == draftToken {
			return a.token, true
		}
		return a.env(name)
	}
	c, err := withToken.setUpAll(settings)
	if err != nil {
		return err
	}
	client, stranger := fetch.NewClient(c.engine), c.strangerTo(settings.APIs[0].APIRules)
	defer client.Close()
	defer stranger.Close()
	findings, err := onboard.Survey{Client: client, Stranger: stranger, Timeout: c.API.Timeout}.Complete(ctx, a.entry)
	if err != nil {
		return errors.New(client.Redactor().String(err.Error()))
	}
	for _, finding := range findings {
		fmt.Fprintln(a.stdout, printable(client.Redactor().String(finding)))
	}
	return nil
}

// save writes the token and the entry, if the file will load with them. It returns the API's settings.
func (a *addition) save(ctx context.Context) (*config.Config, error) {
	if a.token == "" {
		fmt.Fprintln(a.stdout, "No token was given, so no credential will be sent.")
	} else if err := a.file.PlaceToken(a.entry); err != nil {
		return nil, err
	}
	settings, err := a.draft()
	if err != nil {
		return nil, usageError{err}
	}
	if err := a.file.Save(ctx, a.entry, a.token); err != nil {
		return nil, err
	}
	if a.token != "" {
		fmt.Fprintf(a.stdout, "The token is in %s, which only you can read.\n", a.entry.TokenPath)
	}
	return settings, nil
}

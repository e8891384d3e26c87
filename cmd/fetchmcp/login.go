package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pkg/browser"

	"github.com/fetchmcp/fetchmcp/internal/auth"
	"github.com/fetchmcp/fetchmcp/internal/catalog"
	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
)

// A linkedAccount is the account that a command names, with the engine that it sends through.
type linkedAccount struct {
	*auth.Account
	name   string
	link   auth.Link
	client *fetch.Client
}

func (a linkedAccount) redact(err error) string { return a.client.Redactor().String(err.Error()) }

func (p process) login(ctx context.Context, line *config.CommandLine) error {
	return p.withAccount(ctx, line, func(a linkedAccount) error {
		until, err := a.Login(ctx, a.link, p.invite)
		if err != nil {
			return err
		}
		fmt.Fprintf(p.stdout, "Logged in to %s. Servers that are running need no restart.\n", a.name)
		if !until.IsZero() {
			fmt.Fprintf(p.stdout, "No refresh token came, so the login ends at %s. The scope offline_access asks most providers for one.\n",
				until.Local().Format(time.DateTime))
		}
		return nil
	})
}

func (p process) invite(i auth.Invitation) {
	fmt.Fprintf(p.stdout, "Open this page, and approve the login:\n\n  %s\n\n", i.URL)
	if i.Code != "" {
		fmt.Fprintf(p.stdout, "The code is %s\n\n", i.Code)
	} else if p.terminal() != nil {
		go func() { _ = browser.OpenURL(i.URL) }() // some browsers never return, and the URL is printed
	}
}

func (p process) logout(ctx context.Context, line *config.CommandLine) error {
	return p.withAccount(ctx, line, func(a linkedAccount) error {
		err := a.Logout(ctx, a.link)
		switch _, isStillValid := errors.AsType[auth.NotRevokedError](err); {
		case errors.Is(err, auth.ErrNotLoggedIn):
			fmt.Fprintf(p.stdout, "Nobody was logged in to %s.\n", a.name)
		case isStillValid:
			fmt.Fprintf(p.stdout, "Logged out of %s. Its tokens are deleted here, but were not revoked: %s.\n", a.name, a.redact(err))
		case err == nil:
			fmt.Fprintf(p.stdout, "Logged out of %s. Its tokens are deleted and revoked.\n", a.name)
		default:
			return err
		}
		return nil
	})
}

// withAccount gives use the account of the API that the command names.
func (p process) withAccount(ctx context.Context, line *config.CommandLine, use func(linkedAccount) error) error {
	settings, err := line.Load(p.env)
	if err != nil {
		return usageError{err}
	}
	command, name := line.Words[0], strings.Join(line.Words[1:], " ")
	if err := checkLoginName(settings, command, name); err != nil {
		return usageError{err}
	}
	keepOnlyAPI(settings, name)
	c, err := p.setUpAll(settings)
	if err != nil {
		return err
	}
	client := fetch.NewClient(c.engine)
	defer client.Close()
	if client.BaseURL(name) == nil {
		if err := catalog.Start(ctx, c.documents, client, c.log).Loaded(ctx)[name].Err; err != nil {
			return fmt.Errorf("%s has no base-url, and its document cannot be used: %w", name, err)
		}
	}
	a := linkedAccount{c.engine.APIs[0].Account, name, client.Link(name, command), client}
	if err := use(a); err != nil {
		return fmt.Errorf("%s %s: %s", command, name, a.redact(err))
	}
	return nil
}

func checkLoginName(c *config.Config, command, name string) error {
	var names []string
	for _, api := range c.APIs {
		if api.Auth.OAuth.NeedsLogin() {
			names = append(names, api.Name)
		} else if api.Name == name {
			return fmt.Errorf("%s needs no %s: that is for oauth with flow code or device", name, command)
		}
	}
	switch {
	case slices.Contains(names, name):
		return nil
	case c.File == "":
		return fmt.Errorf("%s takes the name of an API in a config file; name the file with --config or FETCHMCP_CONFIG", command)
	case names == nil:
		return fmt.Errorf("no API in %s has oauth with flow code or device", c.File)
	}
	return fmt.Errorf("%s takes the name of one API: %s", command, strings.Join(names, ", "))
}

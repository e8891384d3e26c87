package config

import (
	"flag"
	"fmt"
	"strings"
)

// AddFlags are the flags that only the add command takes.
type AddFlags struct {
	TokenStdin, Replace      bool
	TokenHeader, User, Probe string
	// OpenAPI is the new API's document. GraphQL is its schema, or "true".
	OpenAPI, GraphQL string
}

func (a *AddFlags) declare(flags *flag.FlagSet) {
	flags.BoolVar(&a.TokenStdin, "token-stdin", false, "Read the token from standard input.")
	flags.StringVar(&a.TokenHeader, "token-header", "", "Send the token as the value of the header `NAME`.")
	flags.StringVar(&a.User, "user", "", "Send the token as the password of `NAME`, by Basic authentication.")
	flags.StringVar(&a.Probe, "probe", "", "The `PATH` on which check tries the token, such as /me.")
	flags.BoolVar(&a.Replace, "replace", false, "Replace the API of that name, with its rules.")
	flags.BoolFunc("graphql", "The URL is a GraphQL endpoint. --graphql=PATH also names its schema.", func(value string) error {
		a.GraphQL = value
		if value == "false" {
			a.GraphQL = ""
		}
		return nil
	})
}

func addHelp() string {
	var help strings.Builder
	help.WriteString("\nFor add, where --openapi names the new API's document:\n")
	flags := flag.NewFlagSet("add", flag.ContinueOnError)
	new(AddFlags).declare(flags)
	flags.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		fmt.Fprintf(&help, "  %s\n      %s\n", strings.TrimSpace("--"+f.Name+" "+value), usage)
	})
	return help.String()
}

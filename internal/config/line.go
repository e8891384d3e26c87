package config

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/text"
)

// Env looks up an environment variable, as [os.LookupEnv] does.
type Env func(name string) (value string, ok bool)

func (env Env) trimmed(name string) string {
	value, _ := env(name)
	return strings.TrimSpace(value)
}

// A CommandLine is parsed arguments whose values have not been judged yet.
type CommandLine struct {
	// Words are the arguments that are not flags.
	Words         []string
	Help, Version bool
	Add           AddFlags

	given   map[*setting][]string
	presets map[string]string // by flag
}

// Parse splits arguments into flags and words, which may come in any order.
func Parse(args []string) (*CommandLine, error) {
	line := &CommandLine{given: map[*setting][]string{}, presets: map[string]string{}}
	flags := flag.NewFlagSet("fetchmcp", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&line.Version, "version", false, "")
	line.Add.declare(flags)
	for _, s := range settings {
		collect := func(value string) error {
			line.given[s] = append(line.given[s], value)
			return nil
		}
		switch {
		case s.flag == "":
		case s.value == "":
			flags.BoolFunc(s.flag, "", collect)
		default:
			flags.Func(s.flag, "", collect)
		}
	}
	for {
		switch err := flags.Parse(args); {
		case errors.Is(err, flag.ErrHelp):
			line.Help = true
			return line, nil
		case err != nil:
			return nil, errors.New(strings.Replace(err.Error(), ": -", ": --", 1))
		case flags.NArg() == 0:
			return line, line.settleAddFlags()
		}
		line.Words, args = append(line.Words, flags.Arg(0)), flags.Args()[1:]
	}
}

// settleAddFlags gives --openapi to the add command, and keeps that command's flags from the others.
func (line *CommandLine) settleAddFlags() error {
	if len(line.Words) > 0 && line.Words[0] == "add" {
		for _, location := range line.given[documentSetting] {
			line.Add.OpenAPI = location
		}
		delete(line.given, documentSetting)
	} else if line.Add != (AddFlags{}) {
		return errors.New("--token-stdin, --token-header, --user, --probe, --graphql and --replace are only for the add command")
	}
	return nil
}

// File returns the path of the config file, or nothing if none is named.
func (line *CommandLine) File(env Env) string {
	paths, _ := line.values(fileSetting, env)
	return strings.Join(paths, "") // there is at most one
}

// Prefer changes a flag's default, for a command that needs another.
func (line *CommandLine) Prefer(flag, value string) { line.presets[flag] = value }

// Load applies each setting from its flag, or else its variable, or else the
// config file, or else its default. Errors name the setting, and never quote a secret.
func (line *CommandLine) Load(env Env) (*Config, error) { return line.load(&file{env: env}) }

func (line *CommandLine) load(f *file) (*Config, error) {
	named := &Config{}
	if err := line.apply(named, fileSetting, f.env); err != nil {
		return nil, err
	}
	if named.File == "" {
		return line.loadData(f, nil)
	}
	f.path = named.File
	data, err := ReadFile(f.path)
	if err != nil {
		return nil, fmt.Errorf("the config file: %w", err)
	}
	return line.loadData(f, data)
}

// LoadDraft is [CommandLine.Load] for a config file at path that would have this content.
func (line *CommandLine) LoadDraft(env Env, path, draft string) (*Config, error) {
	return line.loadData(&file{env: env, path: path}, []byte(draft))
}

func (line *CommandLine) loadData(f *file, data []byte) (_ *Config, err error) {
	if f.dir, err = filepath.Abs(filepath.Dir(f.path)); err != nil && f.path != "" {
		return nil, err
	}
	keys, err := f.parse(text.Plain(data))
	if err != nil {
		return nil, fmt.Errorf("the config file: %w", err)
	}
	c := &Config{File: f.path, FileVariables: f.variables}
	if err := line.applyAll(c, keys, f.env); err != nil {
		return nil, err
	}
	return c, c.settle(f.env)
}

// applyAll takes the config file's top level, which may be nil.
func (line *CommandLine) applyAll(c *Config, keys map[string]node, env Env) (err error) {
	for _, s := range settings {
		given, _ := line.lookUp(s, env)
		if key, isInFile := keys[s.flag]; isInFile && given == nil {
			err = key.excuse(s.setFromFile(c, key))
		} else {
			err = line.apply(c, s, env)
		}
		if err != nil {
			return err
		}
	}
	if apis, isInFile := keys["apis"]; isInFile {
		return c.readAPIs(apis)
	}
	return nil
}

func (line *CommandLine) apply(c *Config, s *setting, env Env) error {
	values, source := line.values(s, env)
	for _, value := range values {
		if err := s.set(c, Template{Text: value, Source: source}); err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
	}
	return nil
}

// lookUp returns what s's flag or variable gives, or nil, and how the operator would call its source.
func (line *CommandLine) lookUp(s *setting, env Env) (given []string, source string) {
	value := env.trimmed(s.variable)
	_, isSet := env(s.variable)
	counts := value != "" || isSet && s.emptyCounts
	if counts && line.given[s] == nil {
		return []string{value}, s.variable
	}
	return line.given[s], "--" + s.flag
}

// values returns what to apply for s, the config file aside.
func (line *CommandLine) values(s *setting, env Env) (values []string, source string) {
	given, source := line.lookUp(s, env)
	if preset := cmp.Or(line.presets[s.flag], s.preset); given == nil && preset != "" {
		given = []string{preset}
	}
	return s.split(given), source
}

// split returns each item of a list, or else the last value that was given.
func (s *setting) split(given []string) (values []string) {
	if s.separator == "" {
		return given[max(len(given)-1, 0):]
	}
	for _, list := range given {
		for value := range strings.SplitSeq(list, s.separator) {
			if value = strings.TrimSpace(value); value != "" {
				values = append(values, value)
			}
		}
	}
	if len(values) == 0 && len(given) > 0 && !s.emptyCounts {
		return []string{""} // an empty --only-host must not mean every host
	}
	return values
}

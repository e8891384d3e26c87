package config

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

type applier = func(*Config, string) error

func verbatim(field func(*Config) *string) applier {
	return func(c *Config, value string) error {
		*field(c) = value
		return nil
	}
}

func item(field func(*Config) *[]string) applier {
	return func(c *Config, value string) error {
		*field(c) = append(*field(c), value)
		return nil
	}
}

func toggle(field func(*Config) *bool) applier {
	return func(c *Config, value string) error { return readSwitch(field(c), value) }
}

func readSwitch(target *bool, value string) error {
	on := []string{"true", "1", "yes", "on"}
	choice, err := oneOf(value, append(on, "false", "0", "no", "off")...)
	*target = slices.Contains(on, choice)
	return err
}

func pattern(field func(*Config) *policy.Patterns) applier {
	return func(c *Config, value string) error {
		p, err := policy.ParsePattern(value)
		*field(c) = append(*field(c), p)
		return err
	}
}

// secret keeps the name of the variable that holds the value, and not the value.
func secret(field func(*Config) *Template) func(*Config, Template) error {
	return func(c *Config, value Template) error {
		*field(c) = Template{Text: envPlaceholder + value.Source + "}", Source: value.Source}
		if err := CheckSpelling(value.Text); err != nil {
			return fmt.Errorf("it must hold the token itself, and nothing has filled it in. For the config file, %w", err)
		}
		return nil
	}
}

func oneOf(value string, choices ...string) (string, error) {
	if choice := strings.ToLower(value); slices.Contains(choices, choice) {
		return choice, nil
	}
	return "", fmt.Errorf("%q is not one of %s", value, strings.Join(choices, ", "))
}

// logLevels holds Python's and Uvicorn's names, which the replaced servers took.
var logLevels = map[string]slog.Level{
	"NOTSET": slog.LevelDebug, "TRACE": slog.LevelDebug, "DEBUG": slog.LevelDebug, "INFO": slog.LevelInfo,
	"WARNING": slog.LevelWarn, "WARN": slog.LevelWarn, "ERROR": slog.LevelError,
	"CRITICAL": slog.LevelError + 4, "FATAL": slog.LevelError + 4,
}

func readLogLevel(target *slog.Level, value string) error {
	level, ok := logLevels[strings.ToUpper(value)]
	if !ok {
		return fmt.Errorf("%q is not one of DEBUG, INFO, WARNING, ERROR, CRITICAL", value)
	}
	*target = level
	return nil
}

func readHost(target *string, value string) (err error) {
	*target, err = weburl.Host(value)
	return err
}

func readPort(target *int, value string) error {
	port, err := strconv.ParseUint(value, 10, 16)
	if err != nil {
		return fmt.Errorf("%q is not a port from 0 to 65535", value)
	}
	*target = int(port)
	return nil
}

// HealthPath answers 200 to anyone, with no token.
const HealthPath = "/healthz"

func readEndpoint(target *string, value string) error {
	*target = "/" + strings.TrimPrefix(value, "/")
	if strings.ContainsAny(value, "?#% ") || strings.TrimSuffix(*target, "/") == HealthPath {
		return fmt.Errorf("%q cannot be the endpoint; give a plain path such as /mcp", value)
	}
	return nil
}

func readHeaderName(target *string, value string) error {
	if !httpguts.ValidHeaderFieldName(value) {
		return errors.New("the value is not a header name such as X-API-Key")
	}
	*target = value
	return nil
}

func readSeconds(target *time.Duration, value string) error {
	const day = 24 * 60 * 60
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 && seconds <= day {
		*target = time.Duration(seconds * float64(time.Second))
		return nil
	}
	return fmt.Errorf("%q is not a number of seconds above 0 and at most %d", value, day)
}

func readFolder(target *string, value string) error {
	info, err := os.Stat(value)
	if err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a folder", value)
	}
	*target = value
	return err
}

// readFileName refuses an empty name, as from an unset shell variable: it must not turn a control off.
func readFileName(target *string, value string) error {
	if value == "" {
		return errors.New("the path is empty")
	}
	*target = value
	return nil
}

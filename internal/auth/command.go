package auth

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/text"
)

// MaxTokenBytes is the most that a command or a person may give as a token.
const MaxTokenBytes = 64 << 10

// ParseToken returns the one line in input. Its errors say what input is instead, and do not quote it.
func ParseToken(input []byte) (string, error) {
	value := strings.TrimSpace(text.Plain(input))
	switch {
	case len(input) > MaxTokenBytes:
		return "", errors.New("more than " + content.Size(MaxTokenBytes))
	case value == "":
		return "", errors.New("nothing")
	case !httpguts.ValidHeaderFieldValue(value):
		return "", errors.New("several lines or a control character")
	}
	return value, nil
}

// A command prints a token.
type command struct {
	// name is the program as the operator wrote it.
	name string
	args []string
	dir  string
}

// run never reports what the command printed: either stream may hold a secret.
func (c *command) run(ctx context.Context, _ Link) (token, error) {
	var output cappedBuffer
	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...) //nolint:gosec // the operator wrote it
	cmd.Dir, cmd.Stdout = c.dir, &output
	cmd.WaitDelay = time.Second // an agent that it started may keep the pipe open
	err := cmd.Run()
	value, unusable := ParseToken(output.kept)

	var problem string
	switch _, hasExited := errors.AsType[*exec.ExitError](err); {
	case output.isFull:
		problem = "printed more than " + content.Size(MaxTokenBytes)
	case err != nil && ctx.Err() != nil:
		problem = fmt.Sprintf("did not finish within %v", renewalTimeout)
	case hasExited:
		problem = fmt.Sprintf("failed (%v); run it in a terminal to see why", err)
	case errors.Is(err, exec.ErrNotFound):
		problem = "is not on the server's PATH; give its full path"
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		problem = fmt.Sprintf("cannot be run: %v", err)
	case unusable != nil:
		problem = fmt.Sprintf("printed %v; it must print the token alone", unusable)
	default:
		return token{Access: value, Issued: time.Now().UTC()}, nil
	}
	return token{}, fmt.Errorf("its command %s %s", c.name, problem)
}

// A cappedBuffer fails once it is given more than a token could be.
type cappedBuffer struct {
	kept   []byte
	isFull bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if len(b.kept)+len(p) > MaxTokenBytes {
		b.isFull = true
		return 0, errors.New("too much output")
	}
	b.kept = append(b.kept, p...)
	return len(p), nil
}

// Package jq runs jq filters in a child process. The interpreter has no bound on
// memory, and only a process can be stopped whatever a filter does.
package jq

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

const (
	maxFilter = 16 << 10
	maxOutput = 32 << 20
	maxError  = 500
)

// timeLimit and memoryLimit grow with the input, which has to be decoded first.
func timeLimit(input int) time.Duration { return (3 + time.Duration(input>>23)) * time.Second }
func memoryLimit(input int) int64       { return 256<<20 + 24*int64(input>>20)<<20 }

// Check reports why filter does not compile, if it does not.
func Check(filter string) error {
	_, err := compile(filter, gojq.NewIter[any]())
	return err
}

// compile gives the filter no environment and no modules, so it can read only inputs.
func compile(filter string, inputs gojq.Iter) (*gojq.Code, error) {
	if len(filter) > maxFilter {
		return nil, fmt.Errorf("it is longer than %d bytes", maxFilter)
	}
	query, err := gojq.Parse(filter)
	if err != nil {
		return nil, err
	}
	return gojq.Compile(query, gojq.WithInputIter(inputs))
}

// Run applies filter to each JSON value in input, and returns the results as
// compact JSON, one a line. It starts the running program again as the worker,
// so that program must call [Work] when [IsWorker] says so.
func Run(ctx context.Context, filter, input string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	limit := timeLimit(len(input))
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	var stdout, stderr bytes.Buffer
	worker := exec.CommandContext(bounded, self) //nolint:gosec // this program, with no arguments
	worker.Env = []string{workerVariable + "=1"}
	worker.Stdin = io.MultiReader(strings.NewReader(fmt.Sprintf("%d %q\n", len(input), filter)), strings.NewReader(input))
	worker.Stdout, worker.Stderr = &stdout, &stderr
	switch err := worker.Run(); {
	case err == nil:
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case bounded.Err() != nil:
		return "", fmt.Errorf("it was stopped at its time limit of %v", limit)
	case stderr.Len() > 0:
		message, _, _ := strings.Cut(stderr.String(), "\n")
		return "", errors.New(content.Abridge(message, maxError))
	default:
		return "", fmt.Errorf("its process failed: %w", err)
	}
}

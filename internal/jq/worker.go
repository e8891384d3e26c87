package jq

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/itchyny/gojq"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

const workerVariable = "FETCHMCP_JQ_WORKER"

// IsWorker reports whether [Run] started this process.
func IsWorker() bool { return os.Getenv(workerVariable) != "" }

// Work runs one filter over standard input, and returns the process's exit
// status. The process must then exit: the filter may still be running.
func Work() int {
	if err := work(bufio.NewReader(os.Stdin), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func work(in *bufio.Reader, out io.Writer) error {
	var size int
	var filter string
	if _, err := fmt.Fscanf(in, "%d %q\n", &size, &filter); err != nil {
		return err
	}
	limit := memoryLimit(size)
	// Nearly all that a short run allocates stays live, so it collects only when it must.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(limit / 4 * 3)

	done := make(chan error, 1)
	go func() {
		output, err := evaluate(filter, in)
		if err == nil {
			_, err = out.Write(output)
		}
		done <- err
	}()
	orphaned := time.After(2 * timeLimit(size)) // a server that was killed stops nothing
	mapped := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	for tick := time.Tick(5 * time.Millisecond); ; {
		select {
		case err := <-done:
			return err
		case <-orphaned:
			return errors.New("it was stopped at its time limit")
		case <-tick:
			if metrics.Read(mapped); float64(mapped[0].Value.Uint64()) > float64(limit) {
				return fmt.Errorf("it was stopped at its memory limit of %s", content.Size(limit))
			}
		}
	}
}

// evaluate gathers all results before any is written, so a filter that fails costs the server nothing.
func evaluate(filter string, in io.Reader) (output []byte, err error) {
	inputs := inputs{json.NewDecoder(in)}
	inputs.UseNumber()
	code, err := compile(filter, inputs)
	if err != nil {
		return nil, err
	}
	for input, ok := inputs.Next(); ok; input, ok = inputs.Next() {
		if err, failed := input.(error); failed {
			return nil, err
		}
		results := code.Run(input)
		for result, ok := results.Next(); ok; result, ok = results.Next() {
			if halt, halted := result.(*gojq.HaltError); halted && halt.Value() == nil {
				return output, nil
			}
			if output, err = appendResult(output, result); err != nil {
				return nil, err
			}
		}
	}
	return output, nil
}

func appendResult(output []byte, result any) ([]byte, error) {
	if err, failed := result.(error); failed {
		return nil, err
	}
	line, err := gojq.Marshal(result)
	if err != nil {
		return nil, err
	}
	if len(output)+len(line) >= maxOutput {
		return nil, fmt.Errorf("it was stopped at its output limit of %s", content.Size(maxOutput))
	}
	return append(append(output, line...), '\n'), nil
}

// inputs yields a stream of JSON values, as a [gojq.Iter].
type inputs struct{ *json.Decoder }

func (in inputs) Next() (any, bool) {
	var value any
	switch err := in.Decode(&value); {
	case errors.Is(err, io.EOF):
		return nil, false
	case err != nil:
		return fmt.Errorf("the body is not JSON after byte %d: %w", in.InputOffset(), err), true
	}
	return value, true
}

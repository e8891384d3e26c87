package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// A terminal is where a person answers questions.
type terminal struct {
	in  *os.File
	out io.Writer
}

// terminal returns nil unless a person is typing the standard input.
func (p process) terminal() *terminal {
	if file, ok := p.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &terminal{in: file, out: p.stderr}
	}
	return nil
}

// confirm takes anything but yes for no.
func (t *terminal) confirm(ctx context.Context, question string) (agreed bool, err error) {
	answer, err := t.readLine(ctx, printable(question)+"\nSend it? [y/N] ")
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)), err
}

// printable keeps a request's text from moving the cursor, and so hiding part of a question.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}

func (t *terminal) readLine(ctx context.Context, prompt string) (string, error) {
	fmt.Fprint(t.out, prompt)
	// A terminal gives one line to each read, so the buffer takes nothing of the next.
	return awaitInput(ctx, func() (string, error) { return bufio.NewReader(t.in).ReadString('\n') })
}

// readUnseen is readLine without the echo.
func (t *terminal) readUnseen(ctx context.Context, prompt string) (string, error) {
	fd := int(t.in.Fd())
	state, err := term.GetState(fd)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(fd, state) }() // after Ctrl-C, the read is still waiting
	fmt.Fprint(t.out, prompt)
	defer fmt.Fprintln(t.out)
	return awaitInput(ctx, func() (string, error) {
		line, err := term.ReadPassword(fd)
		return string(line), err
	})
}

// awaitInput returns what read gives, trimmed. If ctx ends first, it leaves read behind.
func awaitInput(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	failure := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		failure <- err
	}()
	select {
	case err := <-failure:
		return strings.TrimSpace(text), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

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

// readUnseen is readLine without the echo, which is off before the prompt shows.
func (t *terminal) readUnseen(ctx context.Context, prompt string) (string, error) {
	const longestLine = 4096 // package term drops the rest
	fd := int(t.in.Fd())
	state, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(fd, state) }() // nothing more can be done
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{t.in, t.out}, "")
	line, err := awaitInput(ctx, func() (string, error) { return editor.ReadPassword(prompt) })
	if len(line) >= longestLine {
		return "", errors.New("it is too long for a terminal; pipe it to --token-stdin")
	}
	return line, err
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

package asynclog

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// A slowLog takes a while over each line.
type slowLog struct {
	testkit.Log
	delay time.Duration
}

func (l *slowLog) Write(p []byte) (int, error) {
	time.Sleep(l.delay)
	return l.Log.Write(p)
}

func TestALineIsOutWhenWriteReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := &slowLog{delay: patience / 2}
		w := New(log)
		fmt.Fprintln(w, "one")
		testkit.Equal(t, log.String(), "one\n")
		fmt.Fprintln(w, "two")
		testkit.Equal(t, log.String(), "one\ntwo\n")
	})
}

func TestAnUnreadLogCostsOneWaitAndCountsWhatItDrops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unread, out := io.Pipe()
		w, began := New(out), time.Now()
		line := strings.Repeat("x", 1023) + "\n"
		const kept = 1 + maxBacklog/1024
		for range kept + 7 {
			fmt.Fprintf(w, "%s", line)
		}
		testkit.Equal(t, time.Since(began), patience)
		w.Flush()
		testkit.Equal(t, time.Since(began), 2*patience)

		log := &slowLog{delay: patience / 2}
		go func() { _, _ = io.Copy(log, unread) }()
		w.Flush() // it lasts as long as the reader goes on
		fmt.Fprintln(w, "after")
		testkit.Must(t, out.Close())
		time.Sleep(patience)
		testkit.Equal(t, strings.Count(log.String(), line), kept)
		testkit.Has(t, strings.ReplaceAll(log.String(), line, ""), "the log was not read\" lines=7\nafter\n")
	})
}

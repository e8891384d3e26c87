package spool

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const large = InMemory + 1

func fill(ctx context.Context, s *Space, size int) (*Buffer, error) {
	b := s.NewBuffer(ctx)
	_, err := b.Write(make([]byte, size))
	return b, err
}

func newFile(t *testing.T, s *Space) *File {
	t.Helper()
	b, err := fill(t.Context(), s, large)
	testkit.Must(t, err)
	_, f := b.Finish()
	t.Cleanup(f.Close)
	return f
}

func useFolder(t *testing.T, folder string) { t.Setenv(folderVariable, folder) }

func TestABufferGivesBackWhatItGot(t *testing.T) {
	s := NewSpace(4*InMemory, 0)
	for _, size := range []int{0, InMemory, large, 2 * InMemory} {
		want := bytes.Repeat([]byte("tea"), size)[:size]
		b := s.NewBuffer(t.Context())
		for piece := range slices.Chunk(want, 100_000) {
			_, err := b.Write(piece)
			testkit.Must(t, err)
		}
		got, f := b.Finish()
		testkit.Equal(t, f != nil, size > InMemory)
		if f != nil {
			f.Close() // its pin keeps it
			got, _ = io.ReadAll(f.Reader())
			f.Unpin()
			testkit.Equal(t, f.Pin(), false)
		}
		testkit.Equal(t, bytes.Equal(got, want), true)
	}
	testkit.Equal(t, s.used, 0)
}

func TestAFileIsPrivateAndHasNoName(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a file keeps its name there while it is open")
	}
	folder := t.TempDir()
	useFolder(t, folder)
	info, err := newFile(t, NewSpace(large, 0)).disk.Stat()
	testkit.Must(t, err)
	testkit.Equal(t, info.Mode().Perm(), 0o600)
	names, err := os.ReadDir(folder)
	testkit.Must(t, err)
	testkit.Equal(t, len(names), 0)
}

func TestTheLeastRecentlyUsedFileMakesRoom(t *testing.T) {
	s := NewSpace(3*large, 0)
	pinned, first, second := newFile(t, s), newFile(t, s), newFile(t, s)
	second.Unpin()
	first.Unpin()
	newFile(t, s)
	testkit.Equal(t, []bool{pinned.Pin(), first.Pin(), second.Pin()}, []bool{true, true, false})
}

func TestOnlyTheOldestWriterHasTheReserve(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewSpace(2*large, large)
		oldest, err := fill(t.Context(), s, large)
		testkit.Must(t, err)

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		late, err := fill(ctx, s, large)
		testkit.Equal(t, errors.Is(err, ErrFull), true)
		late.Discard()

		var patient sync.WaitGroup
		patient.Go(func() { newFile(t, s) })
		synctest.Wait()
		_, err = oldest.Write(make([]byte, large))
		testkit.Must(t, err)
		oldest.Discard()
		patient.Wait()
		testkit.Equal(t, s.used, large)
	})
}

func TestWithoutADiskOnlyLargeBodiesFail(t *testing.T) {
	useFolder(t, filepath.Join(t.TempDir(), "missing"))
	s := NewSpace(large, 0)
	_, err := fill(t.Context(), s, InMemory)
	testkit.Must(t, err)
	_, err = fill(t.Context(), s, large)
	testkit.Fails(t, err, "temporary file", "missing", folderVariable)
}

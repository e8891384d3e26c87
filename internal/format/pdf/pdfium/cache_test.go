package pdfium

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tetratelabs/wazero"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// An outcome is where a start got its code from.
type outcome string

const (
	uncached outcome = "compiled, with no cache"
	stored   outcome = "compiled and stored"
	loaded   outcome = "loaded"
)

func codeFile(dir string) string { return filepath.Join(dir, "code", "module") }

// startWith stands in for the compiler, which takes seconds.
func startWith(t *testing.T, dir string) (got outcome) {
	t.Helper()
	err := withCache(dir, func(cache wazero.CompilationCache) error {
		if cache == nil {
			got = uncached
			return nil
		}
		if _, err := os.Stat(codeFile(dir)); err == nil {
			got = loaded
			return nil
		}
		got = stored
		return os.WriteFile(codeFile(dir), []byte("code"), 0o600)
	})
	if err != nil {
		t.Error(err)
	}
	return got
}

func TestDamagedCodeIsCompiledAgain(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	testkit.Equal(t, startWith(t, dir), stored)
	testkit.Equal(t, startWith(t, dir), loaded)
	testkit.Must(t, os.WriteFile(codeFile(dir), []byte("coda"), 0o600))
	testkit.Equal(t, startWith(t, dir), stored)
	testkit.Equal(t, startWith(t, dir), loaded)
}

func TestStartsAtOnceCompileOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	var starts sync.WaitGroup
	var compilations atomic.Int32
	for range 4 {
		starts.Go(func() {
			if startWith(t, dir) != loaded {
				compilations.Add(1)
			}
		})
	}
	starts.Wait()
	testkit.Equal(t, compilations.Load(), 1)
}

func TestNowhereToWrite(t *testing.T) {
	notAFolder := filepath.Join(t.TempDir(), "file")
	testkit.Must(t, os.WriteFile(notAFolder, nil, 0o600))
	testkit.Equal(t, startWith(t, filepath.Join(notAFolder, "cache")), uncached)
	testkit.Equal(t, startWith(t, ""), uncached)
}

func TestOnlyItsOwnerMayWriteToTheCache(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	dir := filepath.Join(t.TempDir(), "cache")
	testkit.Equal(t, startWith(t, dir), stored)
	info, err := os.Stat(dir)
	testkit.Must(t, err)
	testkit.Equal(t, info.Mode().Perm(), 0o700)
	testkit.Must(t, os.Chmod(dir, 0o770))
	testkit.Equal(t, startWith(t, dir), uncached)
}

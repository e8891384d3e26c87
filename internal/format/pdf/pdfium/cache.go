package pdfium

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/tetratelabs/wazero"
)

const (
	// lockWait is how long to wait for another process to finish compiling.
	lockWait = 15 * time.Second
	lockPoll = 10 * time.Millisecond
)

// cacheDir returns the folder for compiled code, or "" if the user has none.
func cacheDir() string {
	base, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(base, "fetchmcp-pdf")
}

// withCache calls compile with the cache in dir. If anything about that fails,
// it calls compile with none: the cache only saves time.
func withCache(dir string, compile func(wazero.CompilationCache) error) error {
	if dir != "" && compileIn(dir, compile) == nil {
		return nil
	}
	return compile(nil)
}

// compileIn keeps native code in dir/code, and its checksum in dir/seal. Code
// that does not match its seal is damaged, or was left by a killed process.
// wazero's own checksum leaves out the offsets that it jumps to.
func compileIn(dir string, compile func(wazero.CompilationCache) error) error {
	unlock, err := lockDir(dir)
	if err != nil {
		return err
	}
	defer unlock()

	code, sealFile := filepath.Join(dir, "code"), filepath.Join(dir, "seal")
	seal, _ := os.ReadFile(sealFile) // a missing seal matches nothing
	if sum, err := checksum(code); err != nil || sum != string(seal) {
		if err := os.RemoveAll(code); err != nil {
			return err
		}
	}
	cache, err := wazero.NewCompilationCacheWithDir(code)
	if err != nil {
		return err
	}
	if err := compile(cache); err != nil {
		return err
	}
	if sum, err := checksum(code); err == nil && sum != string(seal) {
		_ = os.WriteFile(sealFile, []byte(sum), 0o600) // without it the next process compiles again
	}
	return nil
}

// lockDir makes dir, and takes it from other processes. The system unlocks it if this one dies.
func lockDir(dir string) (unlock func(), _ error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return nil, err
	}
	if !isPrivate(info) {
		return nil, errors.New("another user could have put code in it")
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(dir, "lock"))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// checksum covers the names and contents of the files under dir.
func checksum(dir string) (string, error) {
	files, sum := os.DirFS(dir), crc32.NewIEEE()
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		f, err := files.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		fmt.Fprintln(sum, path)
		_, err = io.Copy(sum, f)
		return err
	})
	return fmt.Sprintf("%08x\n", sum.Sum32()), err
}

// Package files moves uploads and downloads in and out of one folder, and never
// outside it, symbolic links included.
package files

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

// MaxSize is the most that one download, or all the files of one upload, may hold.
const MaxSize = 1 << 30

// A Folder is the one place that files come from and go to. It is safe for concurrent use.
type Folder struct {
	root  *os.Root
	limit int64
}

// Open returns the folder at path. The caller must close it.
func Open(path string) (*Folder, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(absolute)
	if err != nil {
		return nil, err
	}
	return &Folder{root: root, limit: MaxSize}, nil
}

// Close releases the folder.
func (f *Folder) Close() error { return f.root.Close() }

// Path returns the folder's absolute path.
func (f *Folder) Path() string { return f.root.Name() }

// relative reads a path as the model gave it: relative to the folder, or absolute and inside it.
func (f *Folder) relative(path string) (string, error) {
	name := filepath.Clean(path)
	if inside, err := filepath.Rel(f.Path(), name); err == nil && filepath.IsAbs(name) {
		name = inside
	}
	if !filepath.IsLocal(name) || name == "." {
		return "", fmt.Errorf("%q is not a file inside --files-dir", path)
	}
	return name, nil
}

// refusal explains an error from the file system, which names no flag.
func refusal(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%q already exists in --files-dir, and is never overwritten; choose another name", path)
	}
	return fmt.Errorf("%q cannot be used in --files-dir: %w", path, err)
}

func (f *Folder) tooLarge() error {
	return fmt.Errorf("it is larger than the limit of %s", content.Size(f.limit))
}

// CheckNew reports why path could not be saved to, so that no request is wasted.
func (f *Folder) CheckNew(path string) error {
	name, err := f.relative(path)
	if err != nil {
		return err
	}
	switch _, err := f.root.Lstat(name); {
	case err == nil:
		return refusal(path, fs.ErrExist)
	case !errors.Is(err, fs.ErrNotExist):
		return refusal(path, err)
	}
	return nil
}

// Saved describes a download.
type Saved struct {
	Path   string
	Size   int64
	SHA256 []byte
}

// Save streams body to a new file. The file appears only once it is whole.
// The declared size is negative if it is not known.
func (f *Folder) Save(path string, body io.Reader, declared int64) (Saved, error) {
	name, err := f.relative(path)
	if err != nil {
		return Saved{}, err
	}
	if declared > f.limit {
		return Saved{}, f.tooLarge()
	}
	partial := ".partial-" + rand.Text()
	file, err := f.root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return Saved{}, refusal(path, err)
	}
	defer f.root.Remove(partial) //nolint:errcheck // it is gone already when all went well

	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(file, hash), io.LimitReader(body, f.limit+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return Saved{}, err
	}
	if size > f.limit {
		return Saved{}, f.tooLarge()
	}
	if err := f.publish(partial, name); err != nil {
		return Saved{}, refusal(path, err)
	}
	return Saved{Path: filepath.Join(f.Path(), name), Size: size, SHA256: hash.Sum(nil)}, nil
}

// publish claims name before renaming onto it, because a rename would replace a file.
func (f *Folder) publish(partial, name string) error {
	if err := f.root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	claim, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = claim.Close(); err == nil {
		err = f.root.Rename(partial, name)
	}
	if err != nil {
		return errors.Join(err, f.root.Remove(name))
	}
	return nil
}

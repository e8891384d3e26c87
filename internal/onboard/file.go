package onboard

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/auth"
	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/text"
)

// A File is a config file, which need not exist yet.
type File struct {
	// Path is absolute.
	Path string
	// MayReplace lets an entry take the place of the one with its name.
	MayReplace bool
}

const byteOrderMark = "\uFEFF"

// With returns the text that f would have with e in it.
func (f File) With(e *Entry) (string, error) {
	data, err := config.ReadFile(f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	before := text.Plain(data)
	if strings.Count(before, "\uFFFD") > bytes.Count(data, []byte("\uFFFD")) {
		return "", fmt.Errorf("%s is not in UTF-8, so writing it would spoil some of its letters; save it as UTF-8 first", f.Path)
	}
	after, err := splice(before, e, f.MayReplace)
	if err != nil {
		return "", fmt.Errorf("%s: %w", f.Path, err)
	}
	if bytes.HasPrefix(data, []byte(byteOrderMark)) {
		after = byteOrderMark + after
	}
	return after, nil
}

// PlaceToken points e at a file for its token: with the user's logins, and so out
// of any project. The name ties it to f and to the base URL, so no other API can get it.
func (f File) PlaceToken(e *Entry) error {
	folder, err := auth.TokenFolder()
	if err != nil {
		return fmt.Errorf("there is no folder for the token: %w", err)
	}
	sum := sha256.Sum256([]byte(f.Path + "\n" + e.BaseURL.String()))
	e.TokenPath = filepath.Join(folder, fmt.Sprintf("%s-%x.token", e.Name, sum[:8]))
	e.Token = "{file." + e.TokenPath + "}"
	if e.documentCopy != nil {
		e.OpenAPI = strings.TrimSuffix(e.TokenPath, ".token") + ".openapi"
	}
	return nil
}

// Save puts e in f, which keeps its mode and stays a link if it is one. It
// writes token to e.TokenPath, if there is one, for its owner alone to read.
func (f File) Save(ctx context.Context, e *Entry, token string) error {
	const ownerOnly fs.FileMode = 0o600
	path, mode := f.Path, ownerOnly
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	write := func(path, content string) error {
		return replace(ctx, path, ownerOnly, func() (string, error) { return content, nil })
	}
	return replace(ctx, path, mode, func() (string, error) {
		content, err := f.With(e)
		if err == nil && e.documentCopy != nil {
			err = write(e.OpenAPI, string(e.documentCopy))
		}
		if err == nil && e.TokenPath != "" {
			err = write(e.TokenPath, token+"\n")
		}
		return content, err
	})
}

// replace writes a draft and renames it, so a crash leaves the old file or the new
// one. The draft is also a lock: compose runs while no other command can change the file.
func replace(ctx context.Context, path string, mode fs.FileMode, compose func() (string, error)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := createAlone(ctx, path+".lock")
	if err != nil {
		return err
	}
	content, err := compose()
	if err == nil {
		_, err = draft.WriteString(content)
	}
	if err = errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}

// createAlone waits a moment for a file of the same name to go.
func createAlone(ctx context.Context, path string) (*os.File, error) {
	const patience, polling = 3 * time.Second, 20 * time.Millisecond
	for deadline := time.Now().Add(patience); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(polling) {
		if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
	return nil, errors.Join(ctx.Err(), fmt.Errorf("%s is in the way; if no other fetchmcp add is running, delete it", path))
}

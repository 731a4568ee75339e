package workspace

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Content is a file's exact bytes and mode.
type Content struct {
	Bytes []byte
	Mode  fs.FileMode
}

// Create writes a new file whole, and never over another.
func (w Workspace) Create(ctx context.Context, path string, content Content) error {
	file, err := newDraft(path, cmp.Or(content.Mode, 0o666))
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if content.Mode != 0 {
		err = file.Chmod(content.Mode)
	}
	_, writeErr := file.Write(content.Bytes)
	if err := errors.Join(err, writeErr, file.Close()); err != nil {
		return err
	}
	return w.place(ctx, file.Name(), path)
}

// Move renames a file, never over another, and its buffer with it.
func (w Workspace) Move(ctx context.Context, from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return w.place(ctx, from, to)
}

func (w Workspace) place(ctx context.Context, from, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return &fs.PathError{Op: "create", Path: to, Err: fs.ErrExist}
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return w.Lua.Call(ctx, "buffer.moved", map[string]string{"from": from, "to": to}, nil)
}

// Delete removes a file and closes its buffer. It gives keep what was there first, for the journal.
func (w Workspace) Delete(ctx context.Context, path string, keep func(Content)) error {
	info, err := os.Stat(path)
	if err == nil {
		var bytes []byte
		if bytes, err = os.ReadFile(path); err == nil {
			keep(Content{bytes, info.Mode().Perm()})
			err = os.Remove(path)
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return w.Lua.Call(ctx, "buffer.close", Ref{Path: path}, nil)
}

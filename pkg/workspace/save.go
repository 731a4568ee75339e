package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"aide/pkg/text"
)

// ErrUsersWork says that a save would take along what the user typed, or overwrite a change on disk.
var ErrUsersWork = errors.New("it holds unsaved work")

type saving struct {
	Buf  int    `msgpack:"buf"`
	Path string `msgpack:"path"`
	// Tick is the one that the buffer must have, unless it is zero.
	Tick int `msgpack:"tick"`
	// Draft is empty where the file is written in place.
	Draft string `msgpack:"draft"`
}

// Save writes the user's own work with Neovim's own write, which alone knows whether the file has changed since it was read.
func (w Workspace) Save(ctx context.Context, buf int) error {
	s := saving{Buf: buf}
	if err := w.Lua.Call(ctx, "buffer.path", Ref{Buf: buf}, &s.Path); err != nil {
		return err
	}
	if s.Path == "" {
		return errClosed
	}
	if _, err := os.Lstat(s.Path); errors.Is(err, fs.ErrNotExist) {
		s.Draft = draftLike(s.Path)
	}
	_, err := w.save(ctx, s)
	return err
}

// SaveEdit saves the edit that took a buffer from before to a tick, and nothing of the user's.
// It gives the buffer's lines if a formatter changed them on the way.
func (w Workspace) SaveEdit(ctx context.Context, before Doc, tick int) ([]string, error) {
	if before.Modified || before.Outdated {
		return nil, ErrUsersWork
	}
	s := saving{Buf: before.Buf, Path: before.Path, Tick: tick}
	// Only Neovim's own write knows whether a file that differs is newer, or just in another encoding.
	if data, err := os.ReadFile(s.Path); errors.Is(err, fs.ErrNotExist) || slices.Equal(text.Buffered(data), before.Lines) {
		s.Draft = draftLike(s.Path)
	}
	if formatted, err := w.save(ctx, s); err != nil || !formatted {
		return nil, err
	}
	doc, _ := w.Peek(ctx, Ref{Buf: s.Buf}) // it is saved, whatever has become of the buffer
	if doc.Buf == 0 {
		return nil, nil
	}
	return doc.Lines, nil
}

func (w Workspace) save(ctx context.Context, s saving) (formatted bool, err error) {
	var result string
	if err = w.Lua.Call(ctx, "save.buffer", s, &result); result == "moved" {
		err = ErrUsersWork
	}
	return result == "formatted", err
}

// Package workspace reads and changes files as the user has them: buffers over disk.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"aide/pkg/editor"
	"aide/pkg/project"
	"aide/pkg/text"
)

// Ref names a file by its resolved path or, lacking one, by its buffer.
type Ref struct {
	Path string `msgpack:"path"`
	Buf  int    `msgpack:"buf"`
}

// Doc is the present state of a file. Buf is zero when it came from disk.
type Doc struct {
	editor.Buffer
	Lines []string
	// Missing says that there is neither a file nor unsaved text. A buffer may still show what was deleted.
	Missing bool
	Binary  bool
}

// ErrTooLarge refuses a buffer whose text was left out for its size.
var ErrTooLarge = fmt.Errorf("the buffer is larger than the limit of %d MB", project.MaxFile>>20)

var errClosed = errors.New("its buffer has been closed")

// Workspace reaches the user's files.
type Workspace struct{ Lua editor.Lua }

// Peek returns a file's loaded buffer, or a Doc with no Buf. A clean buffer is first brought up to date.
func (w Workspace) Peek(ctx context.Context, ref Ref) (Doc, error) {
	return w.buffer(ctx, "buffer.read", ref)
}

// Load returns a file's buffer, loading it if need be, so that Neovim handles its encoding and line ends.
func (w Workspace) Load(ctx context.Context, ref Ref) (Doc, error) {
	return w.buffer(ctx, "buffer.load", ref)
}

func (w Workspace) buffer(ctx context.Context, function string, ref Ref) (Doc, error) {
	var doc Doc
	if err := w.Lua.Call(ctx, function, ref, &doc.Buffer); err != nil {
		return Doc{}, err
	}
	doc.Lines = doc.Buffer.Lines()
	if doc.TooLarge {
		return Doc{}, ErrTooLarge
	}
	if doc.Path = cmp.Or(ref.Path, doc.Path); doc.Path != "" && !doc.Modified {
		_, err := os.Lstat(doc.Path)
		doc.Missing = errors.Is(err, fs.ErrNotExist)
	}
	return doc, nil
}

// Read returns a file's buffer, else its text on disk.
func (w Workspace) Read(ctx context.Context, ref Ref) (Doc, error) {
	doc, err := w.Peek(ctx, ref)
	if err != nil || doc.Buf != 0 || doc.Missing {
		return doc, err
	}
	if ref.Path == "" {
		return doc, errClosed
	}
	content, err := project.ReadText(ref.Path)
	doc.Lines = text.Lines(content)
	doc.Text = text.Join(doc.Lines)
	return doc, err
}

// ReadAny is Read for a file that is only moved or deleted, and so may be binary.
func (w Workspace) ReadAny(ctx context.Context, ref Ref) (Doc, error) {
	doc, err := w.Read(ctx, ref)
	if errors.Is(err, project.ErrBinary) {
		var data []byte
		data, err = os.ReadFile(ref.Path)
		doc.Lines, doc.Binary = text.Lines(text.Decode(data)), true
	}
	return doc, err
}

// LoadText is Load, but makes no buffer for what is missing, too large or no text.
func (w Workspace) LoadText(ctx context.Context, ref Ref) (Doc, error) {
	doc, err := w.Read(ctx, ref)
	if err != nil || doc.Buf != 0 || doc.Missing {
		return doc, err
	}
	return w.Load(ctx, ref)
}

// ErrMoved says that the user typed between reading a buffer and editing it.
var ErrMoved = errors.New("the buffer keeps changing")

// Retry runs work that reads a buffer and then edits it, and again while the user's typing comes between the two.
func Retry(work func() error) error {
	err := ErrMoved
	for try := 0; try < 20 && errors.Is(err, ErrMoved); try++ {
		err = work()
	}
	return err
}

// Edit makes the edits as one undo step, unless the buffer has changed since doc was read.
// It gives the buffer's tick after them, and waits while they would disturb an operator of the user's.
func (w Workspace) Edit(ctx context.Context, doc Doc, edits []text.Edit) (tick int, err error) {
	err = w.Lua.Stream(ctx, "apply.between_operators", map[string]any{"buf": doc.Buf, "tick": doc.Tick, "edits": edits}, nil, &tick)
	if err == nil && tick == 0 {
		return 0, ErrMoved
	}
	return tick, err
}

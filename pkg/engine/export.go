package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"aide/pkg/editor"
	"aide/pkg/project"
)

func (e *Engine) exportChat(in editor.Input) error {
	t := e.thread(in)
	if !t.begun() {
		return errNoChat
	}
	path, err := project.New(in.Cwd, project.Options{}).Resolve(cmp.Or(argument(in.Text), time.Now().Format("chat-2006-01-02-150405.md")))
	if err != nil {
		return err
	}
	format, flags := t.conversation.Markdown, os.O_EXCL
	if strings.EqualFold(filepath.Ext(path.Name), ".json") {
		format = t.conversation.JSON
	}
	if in.Bang {
		flags = os.O_TRUNC
	}
	file, err := os.OpenFile(path.Abs, os.O_WRONLY|os.O_CREATE|flags, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists; add ! to write over it", path.Name)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(format())
	if err = errors.Join(err, file.Close()); err == nil {
		e.inform("wrote " + path.Name)
	}
	return err
}

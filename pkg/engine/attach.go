package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/llm"
	"aide/pkg/project"
	"aide/pkg/text"
	"aide/pkg/view"
)

var contextVerbs = []string{"add", "pin", "remove", "list", "clear", "tree"}

func (e *Engine) contextWords(in editor.Input) []string {
	if in.Text == "" {
		return contextVerbs
	}
	return slices.Concat(contextVerbs, e.pipeline.Load().CompleteFile(e.ctx, rootOf(in), "", in.Text))
}

func (e *Engine) manageContext(in editor.Input) error {
	verb, name, _ := strings.Cut(strings.TrimSpace(in.Text), " ")
	root := rootOf(in)
	switch verb {
	case "", "tree":
		return e.openTree(root)
	case "list":
		e.listAttached(root)
	case "clear":
		e.inform("removed " + text.Count(e.attached.Remove(root, func(action.Attachment) bool { return true }), "file"))
	case "add", "pin", "remove":
		target, err := e.contextTarget(in, argument(name))
		if err != nil {
			return err
		}
		if target.Pinned = verb == "pin"; verb == "remove" {
			return e.detach(root, target)
		}
		return e.attach(root, target)
	default:
		return fmt.Errorf("%q is not one of %s", verb, strings.Join(contextVerbs, ", "))
	}
	return nil
}

// contextTarget finds what a name stands for, by default the buffer. A folder's name ends with a slash, and the root's is empty.
func (e *Engine) contextTarget(in editor.Input, name string) (target action.Attachment, err error) {
	if name == "" || name == "%" {
		if name = in.Buffer.Path; name == "" {
			target.Name, target.Buf = fmt.Sprintf("buffer %d", in.Buffer.Buf), in.Buffer.Buf
			return target, nil
		}
	}
	if _, err := os.Stat(filepath.Join(in.Cwd, name)); err == nil && !filepath.IsAbs(name) {
		name = filepath.Join(in.Cwd, name)
	}
	target.Path, err = e.pipeline.Load().Project(rootOf(in)).Resolve(name)
	if info, missing := os.Stat(target.Abs); missing == nil && info.IsDir() {
		target.Name = strings.TrimPrefix(target.Name+"/", "./")
	}
	return target, err
}

func (e *Engine) detach(root string, target action.Attachment) error {
	removed := e.attached.Remove(root, func(file action.Attachment) bool { return view.Within(target.Name, file.Name) })
	if removed == 0 {
		return fmt.Errorf("%s is not attached", cmp.Or(target.Name, "."))
	}
	e.inform("removed " + text.Count(removed, "file"))
	return nil
}

func (e *Engine) attach(root string, target action.Attachment) (err error) {
	files := []action.Attachment{target}
	if target.Name != "" && !strings.HasSuffix(target.Name, "/") {
		_, err = e.pipeline.Load().ReadAttachment(e.ctx, target)
	} else if !target.Inside {
		err = fmt.Errorf("%s lies outside the project; attach its files one by one", target.Name)
	} else if names, failure := e.attachable(root); failure != nil {
		err = failure
	} else {
		files, err = e.texts(root, view.Under(names, target.Name), target.Pinned)
	}
	if err == nil {
		err = e.attached.Add(root, files)
	}
	if err == nil {
		e.inform("attached " + text.Count(len(files), "file"))
	}
	return err
}

// attachable lists a project's files, less those whose names show that nobody reads them.
func (e *Engine) attachable(root string) ([]string, error) {
	names, err := e.pipeline.Load().Project(root).Files(e.ctx)
	binary := map[string]bool{}
	for extension := range strings.FieldsSeq(`.png .jpg .jpeg .gif .webp .ico .pdf .zip .gz .xz .tar .jar .class .pyc .o .a .so .dylib .dll .exe
		.wasm .bin .db .sqlite .woff .woff2 .ttf .otf .mp3 .mp4 .wav .map`) {
		binary[extension] = true
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return binary[filepath.Ext(name)] || project.IsLockFile(name) || strings.Contains(name, ".min.")
	}), err
}

// texts makes attachments of those files that hold text.
func (e *Engine) texts(root string, names []string, pinned bool) (files []action.Attachment, err error) {
	if len(names) > action.MostAttached {
		return nil, action.TooMany(len(names))
	}
	in := e.pipeline.Load().Project(root)
	for _, name := range names {
		path, err := in.Resolve("./" + name)
		if err == nil {
			_, err = project.ReadText(path.Abs)
		}
		if path.Name = name; err == nil {
			files = append(files, action.Attachment{Path: path, Pinned: pinned})
		}
	}
	if len(files) == 0 {
		return nil, errors.New("there is no text file to attach here")
	}
	return files, nil
}

func (e *Engine) listAttached(root string) {
	files, total := e.attached.Of(root), 0
	if len(files) == 0 {
		e.inform("nothing is attached")
		return
	}
	panel := view.Panel{Name: "context", Title: "Context", Show: "focus"}
	for _, file := range files {
		doc, err := e.pipeline.Load().ReadAttachment(e.ctx, file)
		tokens, remark := llm.Tokens(len(doc.Text)), ""
		switch {
		case err != nil:
			remark = "  (left out: " + err.Error() + ")"
		case file.Pinned:
			remark = "  (pinned)"
		case tokens > e.config().Attachments.Large:
			remark = "  (goes as an outline and excerpts)"
		}
		total += tokens
		panel.Line(fmt.Sprintf("%7s  %s", view.Tokens(tokens), text.Visible(file.Name+remark)), "")
	}
	panel.Line(fmt.Sprintf("%7s  tokens in %s, estimated", view.Tokens(total), text.Count(len(files), "file")), "Dim")
	panel.Send(e.lua)
}

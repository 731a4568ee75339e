package engine

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aide/pkg/attach"
	"aide/pkg/editor"
	"aide/pkg/llm"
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
		e.inform("removed " + text.Count(e.attached.Remove(root, func(attach.File) bool { return true }), "file"))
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
func (e *Engine) contextTarget(in editor.Input, name string) (target attach.File, err error) {
	if name == "" || name == "%" {
		if name = in.Buffer.Path; name == "" {
			target.Name, target.Buf = fmt.Sprintf("buffer %d", in.Buffer.Buf), in.Buffer.Buf
			return target, nil
		}
	}
	if _, err := os.Stat(filepath.Join(in.Cwd, name)); err == nil && !filepath.IsAbs(name) {
		name = filepath.Join(in.Cwd, name)
	}
	target.Path, err = e.project(rootOf(in)).Resolve(name)
	if info, missing := os.Stat(target.Abs); missing == nil && info.IsDir() {
		target.Name = strings.TrimPrefix(target.Name+"/", "./")
	}
	return target, err
}

func (e *Engine) detach(root string, target attach.File) error {
	removed := e.attached.Remove(root, func(file attach.File) bool { return view.Within(target.Name, file.Name) })
	if removed == 0 {
		return fmt.Errorf("%s is not attached", cmp.Or(target.Name, "."))
	}
	e.inform("removed " + text.Count(removed, "file"))
	return nil
}

func (e *Engine) attach(root string, target attach.File) (err error) {
	files := []attach.File{target}
	if target.Name != "" && !strings.HasSuffix(target.Name, "/") {
		_, err = target.Read(e.ctx, e.files)
	} else if !target.Inside {
		err = fmt.Errorf("%s lies outside the project; attach its files one by one", target.Name)
	} else if names, failure := attach.Candidates(e.ctx, e.project(root)); failure != nil {
		err = failure
	} else {
		files, err = attach.Texts(e.project(root), view.Under(names, target.Name), target.Pinned)
	}
	if err == nil {
		err = e.attached.Add(root, files)
	}
	if err == nil {
		e.inform("attached " + text.Count(len(files), "file"))
	}
	return err
}

func (e *Engine) listAttached(root string) {
	files, total := e.attached.Of(root), 0
	if len(files) == 0 {
		e.inform("nothing is attached")
		return
	}
	panel := view.Panel{Name: "context", Title: "Context", Show: "focus"}
	for _, file := range files {
		doc, err := file.Read(e.ctx, e.files)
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

// argument is a command's text as one file name, whose spaces may be escaped.
func argument(typed string) string { return strings.ReplaceAll(strings.TrimSpace(typed), `\ `, " ") }

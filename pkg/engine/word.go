package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"aide/pkg/action"
	"aide/pkg/editor"
	"aide/pkg/proc"
	"aide/pkg/text"
	"aide/pkg/view"
)

// wordOf is the given word, else the selection, else the word under or after the cursor, else the line's last.
func wordOf(in editor.Input) string {
	given, _ := in.Options["word"].(string)
	if given = cmp.Or(strings.TrimSpace(in.Text), given); given != "" || in.Buffer.TooLarge {
		return given
	}
	lines := in.Buffer.Lines()
	if in.Range != nil {
		return strings.Join(strings.Fields(text.Join(in.Range.Of(lines))), " ")
	}
	line, word := lines[in.Cursor.Row], ""
	for _, at := range regexp.MustCompile(`[\pL\pM\pN]+(?:['’-][\pL\pM\pN]+)*`).FindAllStringIndex(line, -1) {
		if word = line[at[0]:at[1]]; in.Cursor.Col < at[1] {
			break
		}
	}
	return word
}

func (e *Engine) showsSecret(in editor.Input) bool {
	file, _ := e.project(rootOf(in)).Resolve(cmp.Or(in.Buffer.Path, "/"+in.Buffer.Name))
	return file.Secret
}

// lookUp runs the dictionary, and no model.
func (e *Engine) lookUp(in editor.Input) error {
	word, dictionary := wordOf(in), e.config().Dictionary
	language := e.pipeline.Load().Voice().Language
	language.Pair = dictionary.Or(language.Pair)
	language, err := action.WithOptions(language, in.Options)
	switch {
	case err != nil:
		return err
	case word == "":
		return errors.New("there is no word here; put the cursor on one, or give it")
	case text.Blank(in.Text) && in.Options["word"] == nil && e.showsSecret(in):
		return fmt.Errorf("%s may hold secrets, so no word of it was looked up; give the word after :AIWord", in.Buffer.Name)
	case len(dictionary.Command) == 0:
		return errors.New("dictionary.command is empty")
	}
	argv := append(slices.Clone(dictionary.Command), strings.TrimPrefix(language.String(), "auto"))
	if strings.HasPrefix(word, "-") {
		argv = append(argv, "--")
	}
	command := proc.Command{Argv: append(argv, word), Env: e.models().Environ(), Timeout: 30 * time.Second, MaxOutput: 64 << 10}
	var result proc.Result
	e.launch("word", func(ctx context.Context) (err error) {
		result, err = proc.Run(ctx, command)
		return err
	}, func(err error) error {
		switch entry := strings.TrimSpace(result.Stdout); {
		case errors.Is(err, proc.ErrNotFound):
			return fmt.Errorf("%w; install translate-shell, or set dictionary.command", err)
		case err != nil:
			return err
		case result.TimedOut:
			return fmt.Errorf("%s gave no answer in %s", argv[0], command.Timeout)
		case result.ExitCode != 0 || entry == "":
			return fmt.Errorf("%s found nothing for %q: %s", argv[0], word, cmp.Or(strings.TrimSpace(result.Stderr), entry, "it printed nothing"))
		default:
			e.showEntry(word, text.Visible(entry))
			return nil
		}
	})
	return nil
}

func (e *Engine) showEntry(word, entry string) {
	if strings.Count(entry, "\n") < 8 {
		e.inform(word + ": " + entry)
		return
	}
	panel := view.Panel{Name: "word", Title: text.Clip(word, 40), Show: "aside"}
	panel.Line(entry, "")
	panel.Send(e.lua)
}

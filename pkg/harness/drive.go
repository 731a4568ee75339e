package harness

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"syscall"

	"github.com/neovim/go-client/msgpack/rpc"
	"github.com/neovim/go-client/nvim"
)

var errorMessage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bE\d+:|^Error (executing|detected|in )|(Lua|vim\.schedule|Lua :command) callback:`)
})

var angle = sync.OnceValue(func() *regexp.Regexp {
	const names = `cr|nl|enter|return|esc|tab|bs|del|space|lt|bar|bslash|nul|up|down|left|right|home|end|` +
		`pageup|pagedown|insert|f\d+|cmd|plug|leader|localleader`
	return regexp.MustCompile(`(?i)<(([csmad]-)+(\w+|.)>|(` + names + `)>)?`)
})

// spell makes up for nvim_input, which drops the text after a "<" that starts no key, and knows no leaders.
func spell(key string) string {
	switch strings.ToLower(key) {
	case "<":
		return "<lt>"
	case "<leader>", "<localleader>":
		return `\`
	}
	return key
}

// Type sends keys, in <> notation, as a user would, and returns once they are consumed.
// The leaders are the default ones, and a "<" that starts no key is itself.
func (n *Nvim) Type(keys string) error {
	keys = angle().ReplaceAllStringFunc(keys, spell)
	for keys != "" {
		var taken int
		if err := n.call("nvim_input", &taken, keys); err != nil {
			return n.unlessQuit(err)
		}
		keys = keys[taken:]
		if err := n.Sync(); err != nil {
			return n.unlessQuit(err)
		}
	}
	return nil
}

// unlessQuit drops the error of a connection that closed because the keys made Neovim quit.
func (n *Nvim) unlessQuit(err error) error {
	for _, closed := range []error{rpc.ErrClosed, io.EOF, os.ErrClosed, syscall.EPIPE} {
		if errors.Is(err, closed) {
			return n.sandbox.Wait(func() error { return Unless(n.Exited(), "%v", err) })
		}
	}
	return err
}

// Sync waits until Neovim has consumed its keys, and Screen and Records have caught up with it.
// It fails if the message history holds an error.
func (n *Nvim) Sync() error {
	// Neovim answers nvim_get_mode only when it has no key left, and also while it waits for one.
	var mode nvim.Mode
	if err := n.call("nvim_get_mode", &mode); err != nil {
		return err
	}
	if mode.Blocking {
		return n.sandbox.Wait(func() error {
			return Unless(mode.Mode != "r" && mode.Mode != "rm" || n.Screen().prompting(), "a hit-enter prompt is not drawn")
		})
	}
	n.syncs++
	var messages string
	if err := n.Lua("return harness.sync(...)", &messages, n.syncs); err != nil {
		return err
	}
	n.change(func() {
		for line := range strings.Lines(messages) {
			if errorMessage().MatchString(line) && !n.allows(line) && n.problem == nil {
				n.problem = fmt.Errorf("error message in Neovim:\n%s", messages)
			}
		}
	})
	return n.sandbox.Wait(func() error {
		n.mu.Lock()
		defer n.mu.Unlock()
		return Unless(n.synced == n.syncs, "Neovim's notifications lag")
	})
}

// Lua runs code with args as "...", and decodes what it returns into result, unless that is nil.
func (n *Nvim) Lua(code string, result any, args ...any) error {
	return n.call("nvim_exec_lua", result, code, append([]any{}, args...))
}

// Expect waits until a Lua expression is truthy. One that raises an error is not yet so.
func (n *Nvim) Expect(expression string) error {
	code := "local ok, value = pcall(function() return " + expression + "\nend)\n" +
		"return ok and value and '' or tostring(value)"
	return n.sandbox.Poll(func() error {
		var got string
		if err := n.Lua(code, &got); err != nil {
			return err
		}
		return Unless(got == "", "%s gives %s", expression, got)
	})
}

// Text returns a loaded buffer's lines, each with a newline. Its name may be "%".
// A buffer that is missing is "not yet" to a wait.
func (n *Nvim) Text(name string) (string, error) {
	var text string
	if err := n.Lua("return harness.text(...) or ''", &text, name); err != nil {
		return "", err
	}
	return text, Unless(text != "", "no buffer is named %s", name)
}

// Group follows a highlight group's links to their end.
func (n *Nvim) Group(name string) (string, error) {
	var group string
	if err := n.Lua("return vim.fn.synIDattr(vim.fn.synIDtrans(vim.fn.hlID(...)), 'name')", &group, name); err != nil {
		return "", err
	}
	return group, Unless(group != "", "no highlight group is named %s", name)
}

// Answer queues the answer to a vim.ui.input, or a part of the label to choose in a vim.ui.select.
func (n *Nvim) Answer(text string) error { return n.Lua("harness.answer(...)", nil, text) }

// Dismiss queues the cancelling of a vim.ui.input or vim.ui.select.
func (n *Nvim) Dismiss() error { return n.Lua("harness.answer(false)", nil) }

// Resize changes the size of the screen.
func (n *Nvim) Resize(width, height int) error {
	return n.call("nvim_ui_try_resize", nil, width, height)
}

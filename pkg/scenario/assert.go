package scenario

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"aide/pkg/harness"

	"github.com/rogpeppe/go-internal/diff"
)

func (s *scene) expect(args []string) error {
	expression := strings.Join(args, " ")
	if s.negated {
		expression = "not (" + expression + ")"
	}
	return s.nvim().Expect(expression)
}

func (s *scene) await(args []string) error {
	var tests []func(harness.Record) bool
	for _, field := range args[1:] {
		i := strings.IndexAny(field, "=~")
		if i < 0 {
			return fmt.Errorf("%q is neither KEY=VALUE nor KEY~REGEXP", field)
		}
		accepts := func(value string) bool { return value == field[i+1:] }
		if field[i] == '~' {
			accepts = s.pattern(field[i+1:]).MatchString
		}
		tests = append(tests, func(r harness.Record) bool {
			value, present := r.Data[field[:i]]
			return present && accepts(fmt.Sprint(value))
		})
	}
	match := func(r harness.Record) bool {
		return !slices.ContainsFunc(tests, func(test func(harness.Record) bool) bool { return !test(r) })
	}
	n := s.nvim()
	if !s.negated {
		_, err := n.Await(args[0], match)
		return err
	}
	s.sync()
	found := slices.ContainsFunc(n.Records(), func(r harness.Record) bool {
		return r.Kind == harness.Event && r.Text == args[0] && !r.Taken && match(r)
	})
	return s.holds(found, strings.Join(args, " "), "the events")
}

func recorded(kind harness.Kind) func(*scene, []string) error {
	return func(s *scene, args []string) error {
		n, pattern := s.nvim(), s.pattern(args[0])
		return s.happened(func() error {
			found := slices.ContainsFunc(n.Records(), func(r harness.Record) bool {
				return r.Kind == kind && pattern.MatchString(r.Text)
			})
			return s.holds(found, args[0], "any "+string(kind))
		})
	}
}

// happened waits for a check of history. Negated, it checks once, since history is never undone.
func (s *scene) happened(check func() error) error {
	if s.negated {
		s.sync()
		return check()
	}
	return s.Wait(check)
}

func (s *scene) pollText(name string, check func(text string) error) error {
	n := s.nvim()
	return s.Poll(func() error {
		text, err := n.Text(name)
		if err != nil {
			return err
		}
		return check(text)
	})
}

func (s *scene) buffer(args []string) error {
	want := s.ts.ReadFile(args[1])
	if want == "" {
		want = "\n" // a buffer has at least one line
	}
	return s.pollText(args[0], func(got string) error {
		return s.holds(got == want, args[1], "the buffer\n"+string(diff.Diff(args[1], []byte(want), args[0], []byte(got))))
	})
}

func (s *scene) lines(args []string) error {
	pattern := s.pattern(args[1])
	return s.pollText(args[0], func(text string) error {
		return s.holds(pattern.MatchString(text), args[1], args[0]+":\n"+text)
	})
}

func (s *scene) screen(args []string) error {
	n := s.nvim()
	s.sync()
	if len(args) == 0 {
		_, err := io.WriteString(s.ts.Stdout(), n.Screen().String())
		return err
	}
	pattern := s.pattern(args[0])
	return s.Wait(func() error { return s.holds(pattern.MatchString(n.Screen().String()), args[0], "the screen") })
}

func (s *scene) highlight(args []string) error {
	n := s.nvim()
	s.sync()
	return s.Poll(func() error {
		group, err := n.Group(args[0])
		if err != nil {
			return err
		}
		return s.holds(n.Screen().Highlighted(group, args[1]), args[1], "highlight "+args[0])
	})
}

package scenario

import (
	"fmt"
	"slices"
	"strings"

	"aide/pkg/harness"
	"aide/pkg/harness/script"
)

type stepKind struct {
	arity int
	build func(args []string) script.Step
}

func (s *scene) stepKinds() map[string]stepKind {
	return map[string]stepKind{
		"say":    {1, func(a []string) script.Step { return script.Say(unescape(a[0])) }},
		"file":   {1, func(a []string) script.Step { return script.Say(s.ts.ReadFile(a[0])) }},
		"think":  {1, func(a []string) script.Step { return script.Think(unescape(a[0])) }},
		"call":   {2, func(a []string) script.Step { return script.Call(a[0], a[1]) }},
		"raw":    {1, func(a []string) script.Step { return script.Raw(s.ts.ReadFile(a[0])) }},
		"hold":   {0, func(a []string) script.Step { return script.Hold(strings.Join(a, "")) }},
		"finish": {1, func(a []string) script.Step { return script.Finish(a[0]) }},
		"usage":  {2, func(a []string) script.Step { return script.Usage(s.number(a[0]), s.number(a[1])) }},
		"cut":    {0, func([]string) script.Step { return script.Cut() }},
		"header": {2, func(a []string) script.Step { return script.Header(a[0], a[1]) }},
		"fail":   {2, func(a []string) script.Step { return script.Fail(s.number(a[0]), a[1]) }},
	}
}

func (s *scene) steps(args []string) []script.Step {
	var steps []script.Step
	kinds := s.stepKinds()
	for len(args) > 0 {
		kind, known := kinds[args[0]]
		if args[0] == "hold" && len(args) > 1 && kinds[args[1]].build == nil {
			kind.arity = 1
		}
		if !known || len(args) <= kind.arity {
			s.ts.Fatalf("unknown or incomplete model step %q", args)
		}
		steps = append(steps, kind.build(args[1:1+kind.arity]))
		args = args[1+kind.arity:]
	}
	return steps
}

func (s *scene) model(args []string) error {
	switch verb, rest := args[0], args[1:]; {
	case verb == "release" && len(rest) <= 1:
		return s.Wait(func() error {
			released, err := s.Model.Release(strings.Join(rest, ""))
			if err != nil {
				return err
			}
			return harness.Unless(released, "no reply has reached the hold")
		})
	case verb == "wait" && len(rest) == 1:
		return s.arrived(s.number(rest[0]))
	case verb == "hangup" && len(rest) <= 1:
		return s.Wait(func() error {
			left := slices.ContainsFunc(s.selected(rest), func(r script.Request) bool { return r.HungUp })
			return harness.Unless(left, "the client has not hung up")
		})
	case verb == "route" && len(rest) == 2:
		s.Model.Route(rest[0], rest[1])
	case verb == "when" && len(rest) > 1:
		s.Model.When(unescape(rest[0]), s.steps(rest[1:])...)
	default:
		s.Model.Queue(s.steps(args)...)
	}
	return nil
}

func (s *scene) arrived(count int) error {
	return s.Wait(func() error {
		got := len(s.Model.Requests())
		return harness.Unless(got >= count, "%d requests were sent, want %d", got, count)
	})
}

func (s *scene) requests(args []string) error {
	want := s.number(args[0])
	s.check(s.arrived(want))
	s.sync()
	got := len(s.Model.Requests())
	return harness.Unless(got == want, "%d requests were sent, want %d", got, want)
}

// selected returns the requests so far that "N" or "any" names; by default, the last.
func (s *scene) selected(which []string) []script.Request {
	all := s.Model.Requests()
	switch {
	case len(which) == 0:
		return all[max(0, len(all)-1):]
	case which[0] == "any":
		return all
	}
	number := s.number(which[0])
	return slices.DeleteFunc(all, func(r script.Request) bool { return r.Number != number })
}

func (s *scene) sent(args []string) error {
	source, which := args[len(args)-1], args[:len(args)-1]
	view := script.Request.Text
	views := map[string]func(script.Request) string{"-raw": func(r script.Request) string { return string(r.Body) }, "-headers": headers}
	if len(which) > 0 && views[which[0]] != nil {
		view, which = views[which[0]], which[1:]
	}
	if len(which) > 1 {
		return fmt.Errorf("unknown flag %s", which[0])
	}
	// A claim about one request needs that request, or it could never fail.
	if !slices.Contains(which, "any") {
		s.check(s.Wait(func() error { return harness.Unless(len(s.selected(which)) > 0, "no such request was sent") }))
	}
	pattern := s.pattern(source)
	return s.happened(func() error {
		var texts []string
		for _, request := range s.selected(which) {
			texts = append(texts, view(request))
		}
		return s.holds(slices.ContainsFunc(texts, pattern.MatchString), source, "what was sent:\n"+strings.Join(texts, "---\n"))
	})
}

func headers(r script.Request) string {
	var text strings.Builder
	_ = r.Header.Write(&text)
	return "POST " + r.Path + "\n" + strings.ReplaceAll(text.String(), "\r", "")
}

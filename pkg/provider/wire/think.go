package wire

import "strings"

const (
	thinkOpen  = "<think>"
	thinkClose = "</think>"
	whitespace = " \t\r\n"
)

// thinkFilter turns a leading <think> block into reasoning. A tag anywhere else is text.
type thinkFilter struct {
	answer, reasoning func(string)

	state int
	held  string
	blank strings.Builder // whitespace whose fate depends on what follows it
}

const (
	beforeThought = iota
	inThought
	afterThought
	inAnswer
)

func (f *thinkFilter) write(text string) {
	text, f.held = f.held+text, ""
	switch f.state {
	case beforeThought:
		text = f.skipBlank(text)
		if thought, ok := strings.CutPrefix(text, thinkOpen); ok {
			f.state = inThought
			f.blank.Reset()
			f.write(thought)
		} else if strings.HasPrefix(thinkOpen, text) {
			f.held = text
		} else {
			f.state = inAnswer
			f.answer(f.blank.String() + text)
		}
	case inThought:
		if thought, rest, closed := strings.Cut(text, thinkClose); closed {
			f.reasoning(thought)
			f.state = afterThought
			f.write(rest)
			return
		}
		if i := strings.LastIndexByte(text, '<'); i >= 0 && strings.HasPrefix(thinkClose, text[i:]) {
			text, f.held = text[:i], text[i:]
		}
		f.reasoning(text)
	case afterThought:
		// Blank lines go, but the first line of code keeps its indentation.
		if text = f.skipBlank(text); text != "" {
			f.state = inAnswer
			blank := f.blank.String()
			f.answer(blank[strings.LastIndexByte(blank, '\n')+1:] + text)
		}
	default:
		f.answer(text)
	}
}

func (f *thinkFilter) skipBlank(text string) string {
	rest := strings.TrimLeft(text, whitespace)
	f.blank.WriteString(text[:len(text)-len(rest)])
	return rest
}

func (f *thinkFilter) flush() {
	switch f.state {
	case beforeThought:
		f.answer(f.blank.String() + f.held)
	case inThought:
		f.reasoning(f.held)
	}
	f.state, f.held = inAnswer, ""
}

package wire

import "strings"

const whitespace = " \t\r\n"

// thinkTags open the reasoning of models that write it into their text.
var thinkTags = [...]string{"<think>", "<thinking>", "<thought>"}

func closing(tag string) string { return "</" + tag[1:] }

// SplitThought takes a leading <think> block off a whole reply.
func SplitThought(reply string) (thought, answer string) {
	f := thinkFilter{answer: func(text string) { answer += text }, reasoning: func(text string) { thought += text }}
	f.write(reply)
	f.flush()
	return thought, answer
}

// thinkFilter turns a leading <think> block into reasoning. A tag anywhere else is text.
type thinkFilter struct {
	answer, reasoning func(string)

	state int
	held  string
	end   string          // the tag that closes the thought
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
		for _, tag := range thinkTags {
			if thought, ok := strings.CutPrefix(text, tag); ok {
				f.state, f.end = inThought, closing(tag)
				f.blank.Reset()
				f.write(thought)
				return
			} else if strings.HasPrefix(tag, text) {
				f.held = text
				return
			}
		}
		f.state = inAnswer
		f.answer(f.blank.String() + text)
	case inThought:
		if thought, rest, closed := strings.Cut(text, f.end); closed {
			f.reasoning(thought)
			f.state = afterThought
			f.write(rest)
			return
		}
		if i := strings.LastIndexByte(text, '<'); i >= 0 && strings.HasPrefix(f.end, text[i:]) {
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

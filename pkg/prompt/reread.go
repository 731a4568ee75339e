package prompt

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/text"
)

// GoOn begins the note under a read that stops before the file's end.
const GoOn = "[Not the end: "

// Numbered is the line at index i as a read shows it. To save tokens, no number is padded,
// and an empty line between others has none. The bar, unlike a tab, cannot be taken for indentation.
func Numbered(lines []string, first, i int) string {
	if lines[i] == "" && i > 0 && i < len(lines)-1 {
		return ""
	}
	return strconv.Itoa(first+i) + "|" + lines[i]
}

// excerpt is the result of a read, taken apart again.
type excerpt struct {
	first int
	lines []string
	// notes are whatever follows the lines.
	notes string
}

func (e excerpt) end() int    { return e.first + len(e.lines) }
func (e excerpt) toEnd() bool { return !strings.Contains(e.notes, GoOn) }

func parseExcerpt(result string) (e excerpt) {
	e.notes = result
	empty := 0
	for rest := result; rest != ""; {
		var line string
		if line, rest, _ = strings.Cut(rest, "\n"); line == "" {
			empty++
			continue
		}
		digits, content, _ := strings.Cut(line, "|")
		number, err := strconv.Atoi(digits)
		if err != nil || e.lines != nil && number != e.end()+empty {
			break
		}
		if e.lines == nil {
			e.first, empty = number, 0
		}
		e.lines, e.notes, empty = append(append(e.lines, make([]string, empty)...), content), rest, 0
	}
	return e
}

// within reports whether an earlier excerpt shows all that this one does.
func (e excerpt) within(earlier excerpt) bool {
	if len(e.lines) == 0 || e.first < earlier.first || e.end() > earlier.end() || e.toEnd() && e.end() < earlier.end() {
		return false
	}
	return slices.Equal(e.lines, earlier.lines[e.first-earlier.first:e.end()-earlier.first])
}

// Rereads shortens each read of a file that the same messages show already, to a diff or a line.
// As it looks only at what is about to be sent, the model always has the earlier text, and since it looks
// only backward, a longer history starts with the same bytes.
func Rereads(messages []llm.Message) []llm.Message {
	messages = slices.Clone(messages)
	files, shown := map[string]string{}, map[string]string{}
	for m, message := range messages {
		for _, call := range message.Calls() {
			var args struct{ Path string }
			if call.Name == "read_file" && json.Unmarshal([]byte(call.Arguments), &args) == nil {
				files[call.ID] = path.Clean(args.Path)
			}
		}
		for p, part := range message.Parts {
			if part.Kind != llm.ResultPart || part.Failed || files[part.Call.ID] == "" {
				continue
			}
			file := files[part.Call.ID]
			short, news := again(shown[file], part.Text)
			if news {
				shown[file] = part.Text
			}
			if short != "" && len(short) < len(part.Text)/2 {
				messages[m].Parts = slices.Clone(messages[m].Parts)
				messages[m].Parts[p].Text = short
			}
		}
	}
	return messages
}

// again words a result by an earlier one, if it can, and reports whether it shows anything new.
func again(earlier, result string) (short string, news bool) {
	if earlier == "" {
		return "", true
	}
	was, now := parseExcerpt(earlier), parseExcerpt(result)
	switch {
	case now.within(was):
		return fmt.Sprintf("Lines %d-%d are unchanged since you read them.\n%s", now.first, now.end()-1, now.notes), false
	case was.first == 1 && now.first == 1 && was.toEnd() && now.toEnd():
		return "Changes since you last read it:\n" + text.Join(text.Unified(was.lines, text.Diff(was.lines, now.lines), 2)) + "\n" + now.notes, true
	}
	return "", len(now.lines) > 0
}

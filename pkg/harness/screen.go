package harness

import (
	"reflect"
	"slices"
	"strings"
)

type cell struct {
	text   string   // empty in the right half of a wide character
	groups []string // the highlight groups that are combined here
}

// Screen is what the user saw at one redraw.
type Screen struct{ rows [][]cell }

// String gives the rows without trailing space.
func (s Screen) String() string {
	var text strings.Builder
	for _, row := range s.rows {
		text.WriteString(strings.TrimRight(rowText(row, ""), " ") + "\n")
	}
	return text.String()
}

// Highlighted reports whether a row shows text wholly in group. Neovim names
// the group at the end of a chain of links; Nvim.Group finds it.
func (s Screen) Highlighted(group, text string) bool {
	return slices.ContainsFunc(s.rows, func(row []cell) bool { return strings.Contains(rowText(row, group), text) })
}

// rowText blanks out with NUL what is not in group, if one is given.
func rowText(row []cell, group string) string {
	var text strings.Builder
	for _, c := range row {
		if group == "" || slices.Contains(c.groups, group) {
			text.WriteString(c.text)
		} else {
			text.WriteByte(0)
		}
	}
	return text.String()
}

// prompting reports whether the last rows hold a hit-enter or more prompt.
func (s Screen) prompting() bool {
	var text string
	for _, row := range s.rows[max(0, len(s.rows)-2):] {
		text += rowText(row, "MoreMsg") + rowText(row, "Question")
	}
	return strings.Contains(text, "Press ENTER") || strings.Contains(text, "-- More --")
}

// grid follows the events of Neovim's linegrid protocol.
type grid struct {
	rows    [][]cell
	groups  map[int][]string
	flushed Screen
}

func (g *grid) apply(event string, args []any) {
	switch event {
	case "grid_resize":
		rows := make([][]cell, number(args[2]))
		for i := range rows {
			rows[i] = slices.Repeat([]cell{{text: " "}}, number(args[1]))
			if i < len(g.rows) {
				copy(rows[i], g.rows[i])
			}
		}
		g.rows = rows
	case "grid_clear":
		for i, row := range g.rows {
			g.rows[i] = slices.Repeat([]cell{{text: " "}}, len(row))
		}
	case "hl_attr_define":
		g.define(number(args[0]), args[3].([]any))
	case "grid_line":
		g.line(g.rows[number(args[1])][number(args[2]):], args[3].([]any))
	case "grid_scroll":
		g.scroll(number(args[1]), number(args[2]), number(args[3]), number(args[4]), number(args[5]))
	case "flush":
		g.flushed = Screen{make([][]cell, len(g.rows))}
		for i, row := range g.rows {
			g.flushed.rows[i] = slices.Clone(row)
		}
	}
}

func (g *grid) define(id int, sources []any) {
	g.groups[id] = nil
	for _, source := range sources {
		for _, key := range []string{"hi_name", "ui_name"} {
			if name, ok := source.(map[string]any)[key].(string); ok {
				g.groups[id] = append(g.groups[id], name)
			}
		}
	}
}

func (g *grid) line(row []cell, runs []any) {
	var groups []string
	for _, item := range runs {
		run, count := item.([]any), 1
		if len(run) > 1 {
			groups = g.groups[number(run[1])]
		}
		if len(run) > 2 {
			count = number(run[2])
		}
		row = row[copy(row, slices.Repeat([]cell{{run[0].(string), groups}}, count)):]
	}
}

func (g *grid) scroll(top, bottom, left, right, by int) {
	for i := range bottom - top - max(by, -by) {
		to := top + i
		if by < 0 {
			to = bottom - 1 - i
		}
		copy(g.rows[to][left:right], g.rows[to+by][left:right])
	}
}

// number reads a msgpack integer, which may be decoded as signed or unsigned.
func number(value any) int {
	return int(reflect.ValueOf(value).Convert(reflect.TypeFor[int]()).Int())
}

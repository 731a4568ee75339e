package view

import (
	"slices"

	"aide/pkg/editor"
	"aide/pkg/markdown"
)

// Pane keeps the buffer aide://Name showing a page, by sending only what changed.
type Pane struct {
	Lua  editor.Lua
	Name string

	spots []RowSpot // they go with the rows, so that no key meets one without the other
	page  *Page
	lines []string // what Lua has
	marks []markdown.Marks
}

type patch struct {
	Name  string           `msgpack:"name"`
	From  int              `msgpack:"from"`
	Lines []string         `msgpack:"lines"`
	Marks []markdown.Marks `msgpack:"marks"`
	Folds [][2]int         `msgpack:"folds"`
	Spots []RowSpot        `msgpack:"spots,omitempty"`
}

// patchRows is as much as the editor takes without a stall.
const patchRows = 1000

// Show brings the buffer up to date with a page.
func (p *Pane) Show(page *Page) { p.send(p.patches(page)) }

func (p *Pane) send(patches []patch) {
	for _, next := range patches {
		p.Lua.Send("pane.patch", next)
	}
}

func (p *Pane) patches(page *Page) (all []patch) {
	from, fresh := 0, page != p.page
	if !fresh {
		from = page.dirty
		for from < min(len(p.lines), page.Len()) && p.lines[from] == page.lines[from] && p.marks[from] == page.marks[from] {
			from++
		}
	}
	p.page, page.dirty = page, page.Len()
	if !fresh && from == page.Len() && from == len(p.lines) {
		return nil
	}
	p.lines, p.marks = append(p.lines[:from], page.lines[from:]...), append(p.marks[:from], page.marks[from:]...)
	for {
		to := min(from+patchRows, page.Len())
		next := patch{Name: p.Name, From: from, Lines: slices.Clone(page.lines[from:to]), Marks: slices.Clone(page.marks[from:to])}
		for _, fold := range slices.Backward(page.folds) {
			if fold[1] <= from {
				break
			}
			if fold[1] <= to {
				next.Folds = append(next.Folds, fold)
			}
		}
		if slices.Reverse(next.Folds); from == 0 {
			next.Spots = p.spots
		}
		if all, from = append(all, next), to; from == page.Len() {
			return all
		}
	}
}

// Resend sends the whole page again, to a buffer that was wiped.
func (p *Pane) Resend() {
	if page := p.page; page != nil {
		p.page = nil
		p.Show(page)
	}
}

package tool

import (
	"crypto/sha256"
	"maps"
	"slices"
	"sync"

	"aide/pkg/project"
	"aide/pkg/text"
)

// Memory is what one conversation's model has seen, and what it has yet to hear. It is safe for concurrent use.
type Memory struct {
	mu    sync.Mutex
	files map[string]sight
	news  []string
	// errors are those that the editor had before an accept, or nil when none is being watched.
	errors map[place]bool
}

type version = [sha256.Size]byte

func versionOf(lines []string) version { return sha256.Sum256([]byte(text.Join(lines))) }

type sight struct {
	name string
	// read is the version that the model knows, and told the last that it has heard of.
	read, told    version
	whole, edited bool
}

func (m *Memory) update(file project.Path, change func(*sight)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.files == nil {
		m.files = map[string]sight{}
	}
	s := m.files[file.Abs]
	s.name = file.Name
	change(&s)
	m.files[file.Abs] = s
}

func (m *Memory) saw(file project.Path, lines []string, whole bool) {
	now := versionOf(lines)
	m.update(file, func(s *sight) { s.whole, s.read, s.told = whole || s.whole && s.read == now, now, now })
}

// wrote keeps a model's own edit from counting as a change that it has not seen.
func (m *Memory) wrote(file project.Path, before, after []string) {
	was, now := versionOf(before), versionOf(after)
	m.update(file, func(s *sight) {
		if s.told == was || s.told == (version{}) {
			s.told = now
		}
		if s.edited = true; s.read == was {
			s.read = now
		}
	})
}

func (m *Memory) forget(file project.Path) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.files, file.Abs)
}

// Fade notes that the model may no longer have all the text that it read, so it must read again to replace a file whole.
func (m *Memory) Fade() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for path, s := range m.files {
		s.whole = false
		m.files[path] = s
	}
}

// Copy returns a memory whose use leaves this one as it is.
func (m *Memory) Copy() *Memory {
	m.mu.Lock()
	defer m.mu.Unlock()
	return &Memory{files: maps.Clone(m.files), news: slices.Clone(m.news), errors: maps.Clone(m.errors)}
}

// knows reports whether the model has read these very lines, in part and in whole.
func (m *Memory) knows(file project.Path, lines []string) (current, whole bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.files[file.Abs]
	current = s.read == versionOf(lines)
	return current, current && s.whole
}

// outdated reports whether the model has read another version of a file than this.
func (m *Memory) outdated(file project.Path, lines []string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	read := m.files[file.Abs].read
	return read != version{} && read != versionOf(lines)
}

func (m *Memory) paths() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Keys(m.files))
}

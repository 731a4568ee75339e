// Package index searches a project's code by the words in it, and draws a map of it.
// It also outlines a single text, and picks the parts of one that bear on a question.
package index

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"sync"

	"aide/pkg/project"
	"aide/pkg/syntax"
)

const (
	// format is in the cache file's name, so that two versions of aide never fight over one.
	// Raise it with any change to the schema, terms or chunks.
	format       = 2
	minChunkSize = 200
)

// Options are the user's settings.
type Options struct {
	// ChunkSize is the most bytes in a chunk. Zero means 2000, and the least is 200.
	ChunkSize int
}

func (o Options) chunkSize() int {
	if o.ChunkSize <= 0 {
		return defaultChunkSize
	}
	return max(o.ChunkSize, minChunkSize)
}

// Index is safe for concurrent use, and for several hosts. Between uses it holds no file, timer or data.
type Index struct {
	path      string
	project   *project.Project
	parser    syntax.Parser
	chunkSize int

	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup

	mu   sync.Mutex
	busy bool
	// failure is why the last update failed.
	failure error
}

// Open does no I/O: the first search or map starts the build.
func Open(cacheDir string, p *project.Project, parser syntax.Parser, o Options) *Index {
	x := &Index{project: p, parser: parser, chunkSize: o.chunkSize()}
	key := sha256.Sum256(fmt.Append(nil, format, x.chunkSize, p.Root))
	x.path = filepath.Join(cacheDir, fmt.Sprintf("%s%x.db", filePrefix, key[:12]))
	x.life, x.end = context.WithCancel(context.Background())
	return x
}

// Close stops a build, and waits for it. The next one goes on from there.
func (x *Index) Close() {
	x.mu.Lock()
	x.end()
	x.mu.Unlock()
	x.background.Wait()
}

// tidy follows a use, in the background: it updates the index if that is behind, and gives memory back.
func (x *Index) tidy(s *snapshot) {
	const manyFiles = 1000
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.busy || x.life.Err() != nil || !s.behind && len(s.current) < manyFiles {
		return
	}
	x.busy = true
	behind, damaged := s.behind, s.damaged
	x.background.Go(func() {
		var err error
		if behind {
			err = x.update(x.life, damaged)
		}
		debug.FreeOSMemory()
		syntax.ReleaseMemory()
		x.mu.Lock()
		defer x.mu.Unlock()
		x.busy, x.failure = false, err
	})
}

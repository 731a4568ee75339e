package action

import (
	"context"
	"sync"
	"time"

	"aide/pkg/index"
)

// projects is what a pipeline keeps about each root between requests.
type projects struct {
	mu      sync.Mutex
	indexes map[string]*index.Index
	lists   map[string]*fileList
}

type fileList struct {
	names []string
	read  time.Time
	done  chan struct{} // of the reading under way, if any
}

// Index returns a project's code index, which is built by its first search.
func (p *Pipeline) Index(root string) *index.Index {
	p.projects.mu.Lock()
	defer p.projects.mu.Unlock()
	if p.projects.indexes == nil {
		p.projects.indexes = map[string]*index.Index{}
	}
	if p.projects.indexes[root] == nil {
		p.projects.indexes[root] = index.Open(p.Cache, p.Project(root), p.Parser(), index.Options{ChunkSize: p.Config.Economy.ChunkSize})
	}
	return p.projects.indexes[root]
}

// Close stops the indexes' builds, the agents and the MCP servers.
func (p *Pipeline) Close() {
	p.Models.Close()
	p.projects.mu.Lock()
	defer p.projects.mu.Unlock()
	for _, opened := range p.projects.indexes {
		opened.Close()
	}
}

const (
	listLife = 3 * time.Second
	// listPatience is enough to list a small project afresh, and too short to be felt.
	listPatience = 8 * time.Millisecond
)

// knownFiles gives a project's files as last listed, and lists them anew in the background.
func (p *Pipeline) knownFiles(ctx context.Context, root string) []string {
	p.projects.mu.Lock()
	defer p.projects.mu.Unlock()
	if p.projects.lists == nil {
		p.projects.lists = map[string]*fileList{}
	}
	if p.projects.lists[root] == nil {
		p.projects.lists[root] = &fileList{}
	}
	list := p.projects.lists[root]
	if list.done != nil || time.Since(list.read) < listLife {
		return list.names
	}
	done := make(chan struct{})
	list.done = done
	go func() {
		defer close(done)
		names, _ := p.Project(root).Files(ctx) // with no project there is nothing to offer
		p.projects.mu.Lock()
		defer p.projects.mu.Unlock()
		*list = fileList{names: names, read: time.Now()}
	}()
	p.projects.mu.Unlock()
	select {
	case <-done:
	case <-time.After(listPatience):
	}
	p.projects.mu.Lock()
	return list.names
}

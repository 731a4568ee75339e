// Package mcp offers the tools of the user's MCP servers to a model.
package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"aide/pkg/config"
	"aide/pkg/text"
	"aide/pkg/tool"
)

const (
	// firstWait is how long after its start a request waits for a server. A slower one is reached by search.
	firstWait = time.Second
	// surveyWait is how long a search or a report waits for all of them.
	surveyWait = 3 * time.Second
	// listedBytes is how much of each request the servers' own definitions may fill.
	listedBytes = 4000
)

// Client has the servers of one configuration. It is safe for concurrent use.
type Client struct {
	configured map[string]config.MCPServer
	environ    func() []string
	life       context.Context
	end        context.CancelFunc
	calling    sync.RWMutex // read-locked by each call under way

	mu      sync.Mutex
	servers map[[2]string]*server // by name and folder
}

// New starts nothing. Environ gives the environment of a server's process.
func New(configured map[string]config.MCPServer, environ func() []string) *Client {
	c := &Client{configured: configured, environ: environ, servers: map[[2]string]*server{}}
	c.life, c.end = context.WithCancel(context.Background())
	return c
}

// Close ends the servers once the calls under way have ended. It does not wait.
func (c *Client) Close() {
	go func() {
		c.calling.Lock()
		defer c.calling.Unlock()
		c.end()
	}()
}

// started returns a project's servers in the order of their names, with each running or on its way.
func (c *Client) started(root string) (servers []*server) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(c.configured)) {
		// Not the project by default, whose files a launcher such as npx would run in place of the server.
		home, _ := os.UserHomeDir()
		dir := c.configured[name].Cwd
		if dir == "project" {
			dir = root
		}
		key := [2]string{name, cmp.Or(dir, home)}
		c.servers[key] = cmp.Or(c.servers[key], &server{MCPServer: c.configured[name], name: name, dir: key[1], client: c})
		c.servers[key].start()
		servers = append(servers, c.servers[key])
	}
	return servers
}

// Tools returns what a request offers: the tools of small servers, and one that searches and calls the rest.
// Warn hears once of each server that does not start.
func (c *Client) Tools(ctx context.Context, root string, warn func(string)) (tools []tool.Tool) {
	var unlisted []*server
	room := listedBytes
	for _, s := range c.started(root) {
		s.mu.Lock()
		l, first := s.latest, s.known == nil && !s.told
		s.mu.Unlock()
		if first {
			select {
			case <-l.ready:
			case <-ctx.Done():
			case <-time.After(time.Until(l.began.Add(firstWait))):
			}
		}
		if l.settled() && l.err != nil {
			if s.news() {
				warn(l.err.Error())
			}
			continue
		}
		offered, size := s.offered(), 0
		for _, one := range offered {
			definition, _ := json.Marshal(one.Tool) // it was read from JSON
			size += len(definition)
		}
		if size > room || len(offered) == 0 && !l.settled() {
			unlisted = append(unlisted, s)
		} else {
			tools, room = append(tools, offered...), room-size
		}
	}
	if len(unlisted) > 0 {
		tools = append(tools, searchTool(unlisted))
	}
	return tools
}

// Status is how a server is, with all its tools.
type Status struct {
	Message string
	OK      bool
	Tools   []tool.Tool
}

// Named returns the tools of the server to which a tool's name belongs, if there is one.
func (c *Client) Named(ctx context.Context, root, name string) (tools []tool.Tool) {
	if strings.Contains(name, separator) {
		tools, _ = gather(ctx, c.started(root), name) // Check tells why a server has none
	}
	return tools
}

// Check starts every server, and waits a few seconds for them.
func (c *Client) Check(ctx context.Context, root string) (all []Status) {
	ctx, cancel := context.WithTimeout(ctx, surveyWait)
	defer cancel()
	for _, s := range c.started(root) {
		if _, err := s.await(ctx); err != nil {
			all = append(all, Status{Message: err.Error()})
		} else {
			all = append(all, Status{"the MCP server " + s.name + " has " + text.Count(len(s.tools()), "tool"), true, s.offered()})
		}
	}
	return all
}

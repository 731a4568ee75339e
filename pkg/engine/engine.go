// Package engine runs requests, keeps the conversations and waiting items, and has the commands that call no model.
package engine

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"aide/pkg/action"
	"aide/pkg/attach"
	"aide/pkg/change"
	"aide/pkg/config"
	"aide/pkg/editor"
	"aide/pkg/permit"
	"aide/pkg/queue"
	"aide/pkg/store"
	"aide/pkg/tool"
	"aide/pkg/view"
	"aide/pkg/workspace"
)

// Start is what Lua tells a new host.
type Start struct {
	Config string `msgpack:"config"` // JSON
	Data   string `msgpack:"data"`
	Cache  string `msgpack:"cache"`
	Log    string `msgpack:"log"`
	Editor string `msgpack:"editor"` // tells this Neovim from any other
	// Before is the last status of the host that this one replaces, if any.
	Before Status `msgpack:"before"`
}

// Engine is the state of one Neovim. Its jobs run one at a time on the loop, which owns every field below it.
type Engine struct {
	lua      editor.Lua
	start    Start
	store    *store.Store
	files    workspace.Workspace
	log      *slog.Logger
	level    slog.LevelVar
	consents permit.Consents
	attached attach.List
	pipeline atomic.Pointer[action.Pipeline]
	ctx      context.Context
	stop     context.CancelFunc
	running  sync.WaitGroup

	loop        *queue.Serial
	next        []func() // the job under way, and those that follow it at once
	taken       int      // commands that were counted
	lastID      int      // of requests and items
	jobs        map[int]*job
	rest        *time.Timer // runs once after the last job
	waiting     []*item
	applied     []*change.Set
	unsaved     []unsaved
	plan        *agenda         // the one that :AIPlan steps through
	unfinished  *action.Request // the last bulk edit that left places undone
	provenance  provenance
	resultShown bool        // the output of a command that has ended may be on the screen
	byHand      tool.Memory // of :AITool
	roots       []string    // whose orphaned changes have been looked for
	threads     map[string]*thread
	answers     []*thread
	unshown     []func()     // requests of :AIShow that wait for the one under way
	listed      store.Search // what the list of chats shows
	tree        view.Tree
	oriented    []string // the roots for which :AIOrient has started by itself
	panes       map[string]*view.Pane
	cost        float64
	voiced      bool   // the voice has been set in this host
	told        string // the last status sent

	summaries summaries
}

// New returns an engine. It touches neither disk nor network until a command needs them.
func New(lua editor.Lua, start Start) *Engine {
	e := &Engine{
		lua: lua, start: start, files: workspace.Workspace{Lua: lua}, loop: queue.NewSerial(),
		lastID: start.Before.LastID, cost: start.Before.Cost,
		jobs: map[int]*job{}, threads: map[string]*thread{}, panes: map[string]*view.Pane{},
	}
	e.ctx, e.stop = context.WithCancel(context.Background())
	e.rest = time.AfterFunc(restAfter, debug.FreeOSMemory)
	e.rest.Stop()
	e.log = newLog(start.Log, &e.level, func(line string) string { return e.models().Redact(line) })
	options, err := config.Parse(start.Config)
	if err != nil {
		options = config.Default()
	}
	e.store = store.New(databasePath(start.Data, options.Sessions.Folder), e.fail)
	e.use(options)
	e.fail(err)
	e.post(e.recover)
	return e
}

// databasePath takes a relative folder to lie in the usual one.
func databasePath(usual, folder string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(folder+"/", "~/") {
		folder = home + folder[1:]
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(usual, folder)
	}
	return filepath.Join(folder, "aide.db")
}

// post runs a job on the loop. A panic in it is reported, and the host lives on.
func (e *Engine) post(job func()) {
	e.loop.Post(func() {
		for e.next = []func(){job}; len(e.next) > 0; e.next = e.next[1:] {
			e.fail(e.guard(func() error { e.next[0](); return nil }))
		}
		e.tellStatus()
	})
}

// afterwards runs a job once the present one has ended, ahead of any command, so that no cancel slips between them.
func (e *Engine) afterwards(job func()) { e.next = append(e.next, job) }

func (e *Engine) guard(work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			e.log.Error("panic", "fault", fault, "stack", string(debug.Stack()))
			err = fmt.Errorf("aide hit a fault of its own (%v); :AILog has the details", fault)
		}
	}()
	return work()
}

// Handle runs a command. It never waits.
func (e *Engine) Handle(in editor.Input) {
	e.post(func() {
		e.log.Debug("command", "op", in.Op, "text", in.Text)
		if e.takeUpVoice(in.Voice); in.Counted {
			e.taken++
		}
		e.fail(e.dispatch(in))
	})
}

// Close ends every request, and stores what they leave.
func (e *Engine) Close() {
	e.stop()
	e.loop.Do(func() {})
	e.running.Wait()
	e.loop.Do(func() {})
	e.pipeline.Load().Close()
	e.store.Close()
}

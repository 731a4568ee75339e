package scenario

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestLanguage(t *testing.T) {
	params := Params()
	params.Dir, params.Cmds["post"] = "testdata", post
	testscript.Run(t, params)
}

// post stands in for the product: it sends a message and prints the response.
func post(ts *testscript.TestScript, _ bool, args []string) {
	body := fmt.Sprintf(`{"stream":true,"messages":[{"content":%q}]}`, args[0])
	response, err := http.Post(ts.Getenv("URL")+"/v1/chat/completions", "application/json", strings.NewReader(body))
	ts.Check(err)
	ts.Check(response.Write(ts.Stdout()))
}

// outcome stands in for testing.T around a script that should fail.
type outcome struct {
	log    strings.Builder
	failed bool
}

func (o *outcome) Skip(...any)       { runtime.Goexit() }
func (o *outcome) Fatal(args ...any) { o.Log(args...); o.FailNow() }
func (o *outcome) Parallel()         {}
func (o *outcome) Log(args ...any)   { fmt.Fprintln(&o.log, args...) }
func (o *outcome) FailNow()          { o.failed = true; runtime.Goexit() }
func (o *outcome) Verbose() bool     { return false }
func (o *outcome) Run(_ string, run func(testscript.T)) {
	done := make(chan struct{})
	go func() { defer close(done); run(o) }()
	<-done
}

func TestEveryAssertionCanFail(t *testing.T) {
	const event = `lua 'vim.api.nvim_exec_autocmds("User", {pattern="AideX", data={a=1}})'` + "\n"
	const request = "model say hi\npost hello\n"
	for _, c := range [][2]string{
		{"nvim ':nonsense'", "E492"},
		{`nvim ':echo "a\nb"'`, "hit-enter prompt in Neovim"},
		{`lua 'vim.schedule(function() error("bo".."om") end)'`, "boom"},
		{`lua 'error("bo".."om")'`, "boom"},
		{"nvim g\nhurry\nlua return", "does not answer"},
		{"nvim\nconfig {}", "too late"},
		{"nvim\nhurry\nexpect 1==2", "gives false"},
		{"nvim\nhurry\n! expect 1==1", "gives false"},
		{event + "hurry\nawait AideX a=2", "no such AideX"},
		{event + "await AideX\nhurry\nawait AideX", "no such AideX"},
		{event + "! await AideX", "unwanted match"},
		{"nvim ione\nwrite want 'two\\n'\nhurry\nbuffer % want", "+one"},
		{"nvim ione\nhurry\nlines % two", "no match"},
		{"nvim\nhurry\n! lines missing two", "no buffer is named"},
		{"nvim ione\nhurry\nscreen two", "no match"},
		{"nvim ione\nhurry\n! screen one", "unwanted match"},
		{"nvim ione\nhurry\nhighlight Search one", "no match"},
		{"nvim\nhurry\nnotified x", "no match"},
		{"lua 'vim.notify(\"x\")'\n! notified x", "unwanted match"},
		{"post hello", "unscripted request 1"},
		{request + "hurry\nsent bye", "no match"},
		{request + "! sent any hello", "unwanted match"},
		{"hurry\n! sent hello", "no such request"},
		{request + "requests 0", "1 requests were sent"},
		{request + "hurry\nmodel hangup", "not hung up"},
		{"model release", "no hold"},
		{"model hold\nhurry\nmodel release", "no reply has reached"},
		{"write f 'a\\r'\nhurry\nbytes f a", `holds "a\r"`},
		{fmt.Sprintf("write pid %d\nhurry\ngone pid", os.Getpid()), "still runs"},
		{"crash host", "no host runs"},
		{"sql 'select * from missing'", "no such table"},
	} {
		t.Run(c[1], func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(t.TempDir(), "failing.txtar")
			if err := os.WriteFile(file, []byte("init\n"+c[0]+"\n"), 0o644); err != nil {
				t.Fatal(err)
			}
			params := Params(file)
			params.Cmds["post"] = post
			params.Cmds["hurry"] = func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Value(sceneKey{}).(*scene).Timeout = 300 * time.Millisecond
			}
			var got outcome
			testscript.RunT(&got, params)
			if !got.failed || !strings.Contains(got.log.String(), c[1]) {
				t.Errorf("want a failure with %q, got failed=%v:\n%s", c[1], got.failed, &got.log)
			}
		})
	}
}

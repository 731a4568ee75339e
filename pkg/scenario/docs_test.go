package scenario

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"aide/pkg/harness"
	"aide/pkg/harness/script"
)

var (
	luaExample  = regexp.MustCompile("(?ms)^```lua\n(.*?)^```$|^>lua\n(.*?)^<$")
	someOptions = regexp.MustCompile(`^\w+ = `)
	commandName = regexp.MustCompile(`:(AI[A-Za-z]*)`)
	pageLink    = regexp.MustCompile(`\]\(([^):#]+)[)#]`)
)

// TestTheManualHolds runs each Lua example, and checks that each command and page that the manual names exists.
func TestTheManualHolds(t *testing.T) {
	checkout, err := harness.Checkout()
	if err != nil {
		t.Fatal(err)
	}
	pages, _ := filepath.Glob(filepath.Join(checkout, "doc/*.md"))
	for _, page := range append(pages, filepath.Join(checkout, "README.md"), filepath.Join(checkout, "doc/aide.txt")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			r := newRig(t)
			text, err := os.ReadFile(page)
			r.must(err)
			nvim := r.start(harness.Setup("{ providers = { work = { type = 'openai_compat', base_url = URL, model = 'm' } } }"))
			r.Model.Queue(script.Say("an answer"))
			r.must(nvim.Lua("vim.env.TRACKER_TOKEN = 'token'", nil))
			for _, example := range luaExample.FindAllSubmatch(text, -1) {
				var problems []string
				code := string(example[1]) + string(example[2])
				if someOptions.MatchString(code) {
					code = "require('aide').setup({\n" + code + "})"
				}
				code = "do " + code + " end return require('aide.config').problems"
				if err := nvim.Lua(code, &problems); err != nil || len(problems) > 0 {
					t.Errorf("%s\n%v %v", example[0], err, problems)
				}
			}
			for _, name := range commandName.FindAllSubmatch(text, -1) {
				var exists int
				// :AIDebug is the manual's usual example of a user's command.
				if r.must(nvim.Lua("return vim.fn.exists(':' .. ...)", &exists, string(name[1]))); exists != 2 && string(name[1]) != "AIDebug" {
					t.Errorf("there is no %s", name[0])
				}
			}
			for _, link := range pageLink.FindAllSubmatch(text, -1) {
				if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(link[1]))); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

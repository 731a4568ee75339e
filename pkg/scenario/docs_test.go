package scenario

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"aide/pkg/action"
	"aide/pkg/config"
	"aide/pkg/engine"
	"aide/pkg/harness"
	"aide/pkg/harness/script"
)

var (
	luaExample  = regexp.MustCompile("(?ms)^```lua\n(.*?)^```$|^>lua\n(.*?)^<$")
	someOptions = regexp.MustCompile(`^\w+ = `)
	commandName = regexp.MustCompile(`:(AI[A-Za-z]*)`)
	pageLink    = regexp.MustCompile(`\]\(([^):#]+)[)#]`)
	tableRow    = regexp.MustCompile(`(?m)^\|(.*)\|$`)
	dottedName  = regexp.MustCompile("`(\\w+(?:\\.\\w+)+)[` ]")
	plugName    = regexp.MustCompile(`<Plug>\(aide-[a-z-]+\)`)
	defaultRow  = regexp.MustCompile("(?m)^\\| `(safety\\.\\w+)` \\| `([^`]+)` \\|")
)

// manual returns the checkout's pages that match a pattern, by path.
func manual(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	checkout, err := harness.Checkout()
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(checkout, pattern))
		if len(paths) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages[path] = string(text)
		}
	}
	return pages
}

// hasOption follows a path through the schema. A map takes any key, unless its keys are a set of names.
func hasOption(schema *config.Schema, path []string) bool {
	switch {
	case len(path) == 0:
		return true
	case schema.Kind == "map":
		return (schema.Keys == "" || slices.Contains(action.Names()[schema.Keys], path[0]) || schema.Keys == "op" && slices.Contains(engine.Asking(), path[0])) &&
			hasOption(schema.Item, path[1:])
	}
	field := schema.Fields[path[0]]
	return field != nil && hasOption(field, path[1:])
}

func TestOptionsInTablesExist(t *testing.T) {
	schema, checked := config.Describe(), 0
	for page, text := range manual(t, "doc/*.md", "README.md") {
		for _, row := range tableRow.FindAllStringSubmatch(text, -1) {
			cells := row[1]
			if filepath.Base(page) == "coming-from.md" { // whose first column is another plugin's
				_, cells, _ = strings.Cut(cells, "|")
			}
			for _, name := range dottedName.FindAllStringSubmatch(cells, -1) {
				path := strings.Split(name[1], ".")
				if schema.Fields[path[0]] == nil {
					continue
				}
				if checked++; !hasOption(schema, path) {
					t.Errorf("%s: there is no option %s", filepath.Base(page), name[1])
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no table names an option")
	}
}

func TestDocumentedSafetyDefaultsAreTheRealOnes(t *testing.T) {
	documented := map[string]string{}
	for _, text := range manual(t, "doc/safety.md") {
		for _, row := range defaultRow.FindAllStringSubmatch(text, -1) {
			documented[row[1]] = row[2]
		}
	}
	actual := map[string]string{}
	for name, value := range config.Plain(config.Default().Safety).(map[string]any) {
		if value == nil { // an empty list
			value = []any{}
		}
		actual["safety."+name] = config.LuaValue(value, "")
	}
	if !maps.Equal(documented, actual) {
		t.Errorf("the manual says %v\nthe defaults are %v", documented, actual)
	}
}

// TestTheManualHolds runs each Lua example, and checks that each command, mapping and page that the manual names exists.
func TestTheManualHolds(t *testing.T) {
	for page, content := range manual(t, "doc/*.md", "README.md", "doc/aide.txt") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			r, text := newRig(t), []byte(content)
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
			for _, name := range plugName.FindAllString(content, -1) {
				var mapped bool
				if r.must(nvim.Lua("return vim.fn.maparg(..., 'n') ~= ''", &mapped, name)); !mapped {
					t.Errorf("there is no %s", name)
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

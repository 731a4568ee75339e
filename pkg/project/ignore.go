package project

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// noise is ignored outside a git repository, where a .gitignore is seldom kept.
const noise = `node_modules/
bower_components/
__pycache__/
.venv/
venv/
.tox/
.*_cache/
.cache/
.next/
.gradle/
.idea/
.terraform/
.hg/
.svn/
.jj/
/target/
/dist/
/build/
.DS_Store`

// rule is a line of a .gitignore.
type rule struct {
	dir, pattern string // dir is empty, or ends with a slash
	// prefix and suffix are the pattern's plain ends, which rule out most names cheaply.
	prefix, suffix                 string
	negated, anchored, foldersOnly bool
}

// rules are in rising order of precedence.
type rules []rule

// with adds the lines of the ignore file in dir, and leaves r as it is.
func (r rules) with(dir, content string) rules {
	r = slices.Clip(r)
	for line := range strings.SplitSeq(content, "\n") {
		pattern := strings.TrimRight(line, " ")
		if strings.HasSuffix(pattern, `\`) && pattern != line {
			pattern += " "
		}
		if pattern == "" || pattern[0] == '#' {
			continue
		}
		next := rule{dir: dir}
		pattern, next.negated = strings.CutPrefix(pattern, "!")
		pattern, next.foldersOnly = strings.CutSuffix(pattern, "/")
		next.anchored = strings.Contains(pattern, "/")
		pattern = strings.TrimPrefix(pattern, "/")
		// Unlike doublestar, git has no braces, and its a/** does not match a itself.
		pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "{", `\{`), "}", `\}`)
		if strings.HasSuffix(pattern, "/**") {
			pattern += "/*"
		}
		next.pattern, next.prefix = pattern, pattern
		if special := strings.IndexAny(pattern, `*?[\`); special >= 0 {
			next.prefix, next.suffix = pattern[:special], pattern[strings.LastIndexAny(pattern, `*?]\/`)+1:]
		}
		r = append(r, next)
	}
	return r
}

// withFile is with for a file, which need not exist.
func (r rules) withFile(dir, abs string) rules {
	content, _ := ReadText(abs)
	return r.with(dir, content)
}

func (r rules) ignores(name, base string, isFolder bool) bool {
	for i := len(r) - 1; i >= 0; i-- {
		rule, subject := &r[i], base
		if rule.foldersOnly && !isFolder {
			continue
		}
		if rule.anchored {
			subject = name[len(rule.dir):]
		}
		if strings.HasSuffix(subject, rule.suffix) && strings.HasPrefix(subject, rule.prefix) &&
			doublestar.MatchUnvalidated(rule.pattern, subject) {
			return !rule.negated
		}
	}
	return false
}

// baseRules are those that hold before any .gitignore is read.
func (p *Project) baseRules(ctx context.Context) rules {
	ask := func(args ...string) string { // with no git, or no answer, the usual place holds
		answer, _ := p.runGit(ctx, nil, args...)
		return strings.TrimSuffix(answer, "\n")
	}
	place := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(p.Root, path)
	}
	configHome := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expandHome("~/.config"))
	global := place(cmp.Or(ask("config", "--path", "core.excludesFile"), filepath.Join(configHome, "git", "ignore")))
	if !p.hasRepository() {
		return rules{}.with("", noise).withFile("", global)
	}
	local := place(cmp.Or(ask("rev-parse", "--git-path", "info/exclude"), ".git/info/exclude"))
	return rules{}.withFile("", global).withFile("", local)
}

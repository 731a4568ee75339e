package project

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

type tree map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sample makes a project in a home directory of its own.
func sample(t testing.TB, files tree) *Project {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CEILING_DIRECTORIES", home)
	p := New(home+"/proj", Options{})
	must(t, os.Mkdir(p.Root, 0o700))
	write(t, p, files)
	return p
}

// write makes files, and links where the content starts with an arrow.
func write(t testing.TB, p *Project, files tree) {
	for name, content := range files {
		abs := filepath.Join(p.Root, name)
		must(t, os.MkdirAll(filepath.Dir(abs), 0o700))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			must(t, os.Symlink(target, abs))
		} else {
			must(t, os.WriteFile(abs, []byte(content), 0o700))
		}
	}
}

func git(t testing.TB, p *Project, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...)
	cmd.Dir = p.Root
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %s", args, out)
	}
	return string(out)
}

func TestFindRoot(t *testing.T) {
	p := sample(t, tree{
		"../.git/HEAD": "", "../Makefile": "", "repo/.git": "gitdir: x", "repo/sub/go.mod": "", "mod/go.mod": "",
		"alias": "-> repo/sub", "mod/link.go": "-> ../repo/a.go", "loose/a": "",
	})
	home := filepath.Dir(p.Root)
	for _, c := range [][3]string{
		{"repo/sub/new/a.go", p.Root, p.Root + "/repo"},
		{"alias/a.go", p.Root, p.Root + "/repo"},
		{"mod/link.go", p.Root, p.Root + "/mod"},
		{"", p.Root + "/repo", p.Root + "/repo"},
		{"loose/a", p.Root, p.Root},
		{"proj/loose/a", home, ""},
		{"", filepath.Dir(home), ""},
		{"", "/", ""},
	} {
		if got := FindRoot(c[0], c[1]); got != c[2] {
			t.Errorf("%q in %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestLinksDoNotLeadOutUnnoticed(t *testing.T) {
	p := sample(t, tree{
		"../other/x": "", "out": "-> ../other", "dangling": "-> ../other/new", "rules.md": "-> .env",
		".env.local": "-> a", "a": "", "loop": "-> loop",
	})
	home := filepath.Dir(p.Root)
	outside := func(name string) Path { return Path{Abs: home + name, Name: home + name} }
	for given, want := range map[string]Path{
		"":                    {p.Root, ".", true, false},
		"new/../b/c":          {p.Root + "/b/c", "b/c", true, false},
		"rules.md":            {p.Root + "/.env", ".env", true, true},
		".env.local":          {p.Root + "/a", "a", true, true},
		"~/proj/a":            {p.Root + "/a", "a", true, false},
		"out/new/deep":        outside("/other/new/deep"),
		"missing/../out/../a": outside("/a"),
		"dangling":            outside("/other/new"),
		"../proj2/x":          outside("/proj2/x"),
	} {
		if got, err := p.Resolve(given); err != nil || got != want {
			t.Errorf("%q: got %+v, %v", given, got, err)
		}
	}
	if _, err := p.Resolve("loop"); err == nil {
		t.Error("a loop of links resolved")
	}
	if got, _ := New("", Options{}).Resolve(p.Root + "/a"); got != outside("/proj/a") {
		t.Errorf("with no project, got %+v", got)
	}
}

func TestSecrets(t *testing.T) {
	root := sample(t, nil).Root
	p := New(root, Options{Secrets: []string{"*.Vault", "private/", "conf/**/prod.*", "~/proj/mine", "proj"}})
	for want, names := range map[bool]string{
		true: `.env .ENV.Production a/.envrc prod.env id_rsa k/id_ed25519_work tls.key a.pem .netrc .npmrc .git/config
			.git/modules/a/config ~/.aws/credentials ~/.ssh/work credentials.json secrets.yaml .git-credentials
			a/b.vault a/private/b/c conf/a/prod.yml mine/a`,
		false: `.env.example .env.local.sample id_rsa.pub ~/.ssh/work.pub secrets.go credentials.py id_rsa_test.go key.go
			environment.ts config .gitignore secrets/main.go privateer conf/dev.yml`,
	} {
		for name := range strings.FieldsSeq(names) {
			if got, err := p.Resolve(name); err != nil || got.Secret != want {
				t.Errorf("%s: got %+v, %v", name, got, err)
			}
		}
	}
}

func TestSecretsStaySecretWhenTheirFolderIsTheRoot(t *testing.T) {
	if got, err := New(sample(t, nil).Root+"/.ssh", Options{}).Resolve("work"); err != nil || !got.Secret {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestReadText(t *testing.T) {
	long := strings.Repeat("line\n", sniffSize)
	p := sample(t, tree{"wide": "\xff\xfea\x00\r\x00\n\x00", "empty": "", "long": long, "binary": "a\x00", "huge": ""})
	must(t, os.Truncate(p.Root+"/huge", MaxFile+1))
	must(t, syscall.Mkfifo(p.Root+"/fifo", 0o600))
	for name, want := range (tree{"wide": "a\n", "empty": "", "long": long}) {
		if got, err := ReadText(p.Root + "/" + name); err != nil || got != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for name, want := range (tree{"": "is a folder", "fifo": "not a regular file", "huge": "16 MB"}) {
		if _, err := ReadText(p.Root + "/" + name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for name, want := range map[string]error{"binary": ErrBinary, "missing": fs.ErrNotExist} {
		if _, err := ReadText(p.Root + "/" + name); !errors.Is(err, want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestFilesAgreeWithGit(t *testing.T) {
	files := tree{
		".gitignore":            "# c\n*.log\n!keep.log\n/top\nout/\ndocs/**\n!docs/a.md\n**/gen/*.go\n{a,b}\n\\#x\nsp  \r\nt[0-9]?\n",
		"sub/.gitignore":        "!b.log\n/only\ndeep/x\n",
		"../.config/git/ignore": "*.swp\n",
	}
	for name := range strings.FieldsSeq(`a a.b a-b/c a.log keep.log top topper sub/top out/x sub/out docs/a.md docs/b.md gen/a.go
		x/gen/a.go x/gen/y/a.go {a,b} #x sp t1x tax sub/b.log sub/only sub/z/only sub/deep/x a.swp mine node_modules/a é`) {
		files[name] = ""
	}
	p := sample(t, files)
	git(t, p, "init")
	write(t, p, tree{".git/info/exclude": "mine\n"})
	want := splitNull(git(t, p, "ls-files", "-z", "--others", "--exclude-standard"))
	if got, err := p.Files(t.Context()); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestFilesLeaveOutNoiseSecretsAndEscapes(t *testing.T) {
	root := sample(t, tree{
		".gitignore": "*.o", "a.o": "", "a": "", "node_modules/a": "", "pkg/build/a": "", "gen/a": "", ".env": "", "../x": "",
		"in": "-> a", "out": "-> ../x", "key": "-> .env", "dangling": "-> none", "cycle": "-> .",
	}).Root
	must(t, syscall.Mkfifo(root+"/fifo", 0o600))
	got, err := New(root, Options{Ignore: []string{"gen"}}).Files(t.Context())
	if err != nil || !slices.Equal(got, []string{".gitignore", "a", "in", "pkg/build/a"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := New("", Options{}).Files(t.Context()); !errors.Is(err, ErrNoProject) {
		t.Errorf("got %v", err)
	}
}

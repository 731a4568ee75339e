package store

import (
	"bytes"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run changes a database as another program would.
func run(t *testing.T, path, statement string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = db.Exec(statement)
	must(t, errors.Join(err, db.Close()))
}

// use records a call and saves a chat, and returns what was reported.
func use(path string) (reported error) {
	s := New(path, func(err error) { reported = errors.Join(reported, err) })
	s.Record(Call{})
	id := NewID()
	s.Thread(Session{ID: id, Kind: "chat"}, func(string) Message { return Message{ID: id, Data: "{}"} }).Start(id, "title", "{}")
	s.Close()
	return reported
}

func TestADatabaseThatIsNotOursIsNamedAndLeftAlone(t *testing.T) {
	holding := func(content string) func(*testing.T, string) {
		return func(t *testing.T, path string) { must(t, os.WriteFile(path, []byte(content), 0o600)) }
	}
	damaged := func(spoil func([]byte) []byte) func(*testing.T, string) {
		return func(t *testing.T, path string) {
			must(t, use(path))
			data, err := os.ReadFile(path)
			must(t, errors.Join(err, os.WriteFile(path, spoil(data), 0o600)))
		}
	}
	for name, prepare := range map[string]func(*testing.T, string){
		"one byte": holding("x"), "a word": holding("garbage"), "zeros": holding(strings.Repeat("\x00", 8192)),
		"cut short": damaged(func(data []byte) []byte { return data[:len(data)/2] }),
		"pages":     damaged(func(data []byte) []byte { return append(data[:4096], bytes.Repeat([]byte("x"), len(data)-4096)...) }),
		"one table": func(t *testing.T, path string) {
			must(t, use(path))
			run(t, path, "PRAGMA writable_schema = on; UPDATE sqlite_schema SET rootpage = (SELECT rootpage FROM sqlite_schema WHERE name = 'raises') WHERE name = 'usage'")
		},
		"foreign":  func(t *testing.T, path string) { run(t, path, "CREATE TABLE recipes (name)") },
		"negative": func(t *testing.T, path string) { run(t, path, "PRAGMA user_version = -1") },
		"newer":    func(t *testing.T, path string) { must(t, use(path)); run(t, path, "PRAGMA user_version = 99") },
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "aide.db")
			prepare(t, path)
			before, _ := os.ReadFile(path)
			if err := use(path); err == nil || strings.Count(err.Error(), path) != 1 {
				t.Errorf("reported %v", err)
			}
			if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
				t.Error("the file has changed")
			}
		})
	}
}

func TestARunningHostStopsWritingOnceANewerOneHasMigrated(t *testing.T) {
	path := filepath.Join(t.TempDir(), "aide.db")
	var reported error
	s := New(path, func(err error) { reported = err })
	defer s.Close()
	s.Record(Call{})
	s.Flush()
	run(t, path, "PRAGMA user_version = 99")
	s.Record(Call{})
	sums, err := s.Usage("")
	must(t, err)
	if reported == nil || !strings.Contains(reported.Error(), "a newer aide") || sums[0].Requests != 1 {
		t.Errorf("reported %v, and holds %+v", reported, sums[0])
	}
}

func TestEverythingStoredIsPrivate(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	folder := filepath.Join(t.TempDir(), "aide")
	path := filepath.Join(folder, "aide.db")
	for _, stage := range []string{"new", "restored from a backup"} {
		s := New(path, func(err error) { t.Error(err) })
		must(t, s.Check())
		must(t, filepath.Walk(folder, func(name string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode().Perm() != map[bool]fs.FileMode{true: 0o700, false: 0o600}[info.IsDir()] {
				t.Errorf("%s: %s has mode %v", stage, name, info.Mode())
			}
			return err
		}))
		s.Close()
		must(t, errors.Join(os.Chmod(folder, 0o755), os.Chmod(path, 0o644)))
	}
}

func TestAMigrationKeepsTheRowsOrChangesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "aide.db")
	must(t, use(path))
	if _, err := OpenDatabase(path, append(migrations[:1:1], "DELETE FROM sessions; no such statement")); err == nil {
		t.Fatal("the broken migration passed")
	}
	db, err := OpenDatabase(path, append(migrations[:1:1], "ALTER TABLE sessions ADD later DEFAULT 'new'"))
	must(t, err)
	defer func() { must(t, db.Close()) }()
	var row string
	must(t, db.QueryRow("SELECT title || later || (SELECT * FROM pragma_user_version) FROM sessions").Scan(&row))
	if row != "titlenew2" {
		t.Errorf("got %q", row)
	}
}

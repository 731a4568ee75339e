package index

import (
	"context"
	"database/sql"
	"errors"

	"golang.org/x/sys/unix"

	"aide/pkg/project"
)

// file is a project's file as it is now.
type file struct {
	name string
	size int64
	// stamp changes with every write, even one that keeps the size and restores the time.
	stamp   int64
	unsaved *string
}

// stat finds only regular files: a link would repeat its target, or lead to an ignored one.
func (x *Index) stat(name string) (f file, found bool) {
	var s unix.Stat_t
	if unix.Lstat(x.project.Root+"/"+name, &s) != nil || s.Mode&unix.S_IFMT != unix.S_IFREG {
		return file{}, false
	}
	const prime = 1000003
	return file{name: name, size: s.Size, stamp: ((s.Ctim.Nano()*prime+s.Mtim.Nano())*prime+int64(s.Ino))*prime + s.Size}, true
}

func (x *Index) list(ctx context.Context, scope project.Query) ([]file, error) {
	if x.project.Root == "" {
		return nil, project.ErrNoProject
	}
	names, err := x.project.Searchable(ctx, scope)
	files := make([]file, 0, len(names))
	for _, name := range names {
		if text, unsaved := scope.Overlay[x.project.Root+"/"+name]; unsaved {
			files = append(files, file{name: name, size: int64(len(text)), unsaved: &text})
		} else if f, found := x.stat(name); found {
			files = append(files, f)
		}
	}
	return files, err
}

// snapshot sets the files in a scope against one state of the index. Only what is current in the index
// is ever used, so a file that is gone, ignored or secret drops out before the index hears of it.
type snapshot struct {
	db *sql.DB
	tx *sql.Tx // nil where the index cannot be read
	// current holds the files that the index has right, by number, and pending the rest.
	current map[int64]file
	pending []file
	// chunks counts those in the whole index.
	chunks          int
	behind, damaged bool
}

// use runs work on a snapshot. If the index proves unreadable, it runs the work again without it.
func (x *Index) use(ctx context.Context, scope project.Query, work func(*snapshot) error) error {
	files, err := x.list(ctx, scope)
	if err != nil {
		return err
	}
	s := &snapshot{current: make(map[int64]file, len(files))}
	if err = x.compare(s, files, scope); err == nil {
		err = work(s)
	}
	s.close()
	if err != nil && ctx.Err() == nil {
		s = &snapshot{pending: files, behind: true, damaged: true}
		err = work(s)
	}
	x.tidy(s)
	return errors.Join(err, ctx.Err())
}

func (x *Index) compare(s *snapshot, files []file, scope project.Query) (err error) {
	if s.db, err = x.openDatabase(); err != nil {
		return err
	}
	// A read-only transaction never waits for a writer.
	if s.tx, err = s.db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: true}); err != nil {
		return err
	}
	records, err := readRecords(s.tx)
	for _, r := range records {
		s.chunks += r.chunks
	}
	for _, f := range files {
		if r, known := records[f.name]; known && f.unsaved == nil && r.stamp == f.stamp {
			s.current[r.id] = f
		} else {
			s.pending, s.behind = append(s.pending, f), s.behind || f.unsaved == nil
		}
		delete(records, f.name)
	}
	s.behind = s.behind || len(records) > 0 && scope.Under == "" && scope.Glob == ""
	return err
}

func (s *snapshot) close() {
	if s.tx != nil {
		_ = s.tx.Rollback()
	}
	if s.db != nil {
		_ = s.db.Close()
	}
}

package index

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"aide/pkg/project"
	"aide/pkg/store"
)

const (
	// parsers is small, to bound memory and leave cores for the user.
	parsers = 2
	// batch is how many bytes of source one transaction adds.
	batch = 8 << 20
	// clockTick is the longest that a file system's clock stands still. Two writes within it may leave one stamp.
	clockTick = 10 * time.Millisecond
	// frugal makes a build's buffer of words small, like the cache of pages.
	frugal = "INSERT INTO words (words, rank) VALUES ('hashsize', 131072)"
)

// update brings the index level with the disk, unless another host is doing so. A damaged one is built anew.
func (x *Index) update(ctx context.Context, damaged bool) error {
	if err := os.MkdirAll(filepath.Dir(x.path), 0o700); err != nil {
		return err
	}
	turn, err := os.OpenFile(x.path+".build", os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = turn.Close() }()
	if errors.Is(syscall.Flock(int(turn.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		return nil
	}
	prune(filepath.Dir(x.path))
	files, err := x.list(ctx, project.Query{})
	if err != nil {
		return err
	}
	if !damaged {
		if err := x.write(ctx, files); err == nil || ctx.Err() != nil {
			return err
		}
	}
	discard(x.path)
	return x.write(ctx, files)
}

func (x *Index) write(ctx context.Context, files []file) error {
	db, err := x.openDatabase()
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	if _, err := db.Exec(frugal); err != nil {
		return err
	}
	outdated, err := readRecords(db)
	if err != nil {
		return err
	}
	var changed []file
	for _, f := range files {
		if r, known := outdated[f.name]; known && r.stamp == f.stamp {
			delete(outdated, f.name)
		} else {
			changed = append(changed, f)
		}
	}
	err = store.Transact(db, func(tx *sql.Tx) error {
		for _, r := range outdated {
			if err := errors.Join(ctx.Err(), remove(tx, r.id)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	time.Sleep(clockTick) // so that a write after our read changes the stamp
	parsing, stop := context.WithCancel(ctx)
	documents := x.analyseAll(parsing, changed)
	for more := true; more && err == nil; {
		err = store.Transact(db, func(tx *sql.Tx) (err error) {
			more, err = insert(tx, documents, batch)
			return err
		})
	}
	stop()
	for range documents { //nolint:revive // waits for the parsers
	}
	return errors.Join(err, ctx.Err())
}

// analyseAll parses files until it is cancelled, and never gives one whose parse was cut short.
func (x *Index) analyseAll(ctx context.Context, files []file) <-chan *document {
	documents := make(chan *document, 16)
	var claimed atomic.Int64
	var workers sync.WaitGroup
	for range parsers {
		workers.Go(func() {
			runtime.LockOSThread() // so that the thread ends too, and with it the C allocator's cache, which pins many pages
			for i := claimed.Add(1) - 1; i < int64(len(files)); i = claimed.Add(1) - 1 {
				d := x.analyse(ctx, files[i], x.read(files[i]))
				if ctx.Err() != nil {
					return
				}
				documents <- d
			}
		})
	}
	go func() {
		workers.Wait()
		close(documents)
	}()
	return documents
}

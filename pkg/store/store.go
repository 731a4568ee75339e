// Package store keeps sessions, the change journal and usage in SQLite.
package store

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"aide/pkg/queue"
)

// Store does its work in order on one goroutine. Writes never wait, and a read sees every earlier write.
// With an unusable database, writes are dropped and reads fail, so that editing still works.
type Store struct {
	Path   string
	host   string
	jobs   *queue.Serial
	report func(error)

	forgetful atomic.Bool // conversations are not stored
	making    atomic.Bool // the database is being created

	// The rest belongs to the jobs.
	db       *sql.DB
	delta    *sql.Stmt
	alive    *os.File
	broken   error
	damage   error // stops writes, while what is whole can still be read
	reported bool
}

// New returns a store that opens on first use. It reports a failure once, until a write succeeds again.
func New(path string, report func(error)) *Store {
	return &Store{Path: path, host: NewID(), jobs: queue.NewSerial(), report: report}
}

// NewID returns an identifier that no other host will make.
func NewID() string { return rand.Text()[:16] }

func (s *Store) open() error {
	if s.db != nil || s.broken != nil {
		return s.broken
	}
	s.making.Store(s.absent())
	defer s.making.Store(false)
	err := checkHeader(s.Path)
	if err == nil {
		s.db, err = OpenDatabase(s.Path, migrations)
	}
	if err == nil {
		s.db.SetMaxOpenConns(1)
		err = os.MkdirAll(s.hostFile(""), 0o700)
	}
	if err == nil {
		s.alive, err = lock(s.hostFile(s.host), 0)
	}
	if err != nil {
		s.broken = fmt.Errorf("the database %s cannot be used: %w. It is left as it is; editing works, but nothing is stored", s.Path, err)
	}
	return s.broken
}

func (s *Store) absent() bool {
	_, err := os.Stat(s.Path)
	return err != nil
}

func (s *Store) hostFile(host string) string {
	return filepath.Join(filepath.Dir(s.Path), "hosts", host)
}

// lives reports whether a host still holds its lock, which the system frees when it dies.
func (s *Store) lives(host string) bool {
	file, err := lock(s.hostFile(host), syscall.LOCK_NB)
	if err != nil {
		return errors.Is(err, syscall.EWOULDBLOCK)
	}
	_ = os.Remove(file.Name())
	_ = file.Close()
	return false
}

func (s *Store) write(work func(*sql.Tx) error) { s.post(func() error { return s.transact(work) }) }

// addDelta runs with every frame, so it is one prepared statement. It leaves the checks to the
// write before it, such as that of the reply's first row.
func (s *Store) addDelta(message, delta string) {
	s.post(func() (err error) {
		if s.reported || s.damage != nil {
			return s.transact(statement(insertDelta, message, delta))
		}
		if s.delta == nil {
			s.delta, err = s.db.Prepare(insertDelta)
		}
		if err == nil {
			_, err = s.delta.Exec(message, delta)
		}
		s.noteDamage(err)
		return err
	})
}

const insertDelta = "INSERT INTO deltas VALUES (?, ?)"

func (s *Store) post(write func() error) {
	s.jobs.Post(func() {
		err := s.open()
		if err == nil {
			if err = write(); err != nil {
				err = fmt.Errorf("nothing could be stored in %s: %w", s.Path, err)
			}
		}
		if err != nil && !s.reported {
			s.report(err)
		}
		s.reported = err != nil
	})
}

// transact writes only to a database that is still whole and of this format, as another host may migrate it at any time.
func (s *Store) transact(work func(*sql.Tx) error) error {
	if s.damage != nil {
		return s.damage
	}
	err := Transact(s.db, func(tx *sql.Tx) error {
		if _, err := format(tx, len(migrations)); err != nil {
			return err
		}
		return work(tx)
	})
	s.noteDamage(err)
	return err
}

func (s *Store) noteDamage(err error) (damaged bool) {
	const primaryCode = 0xff
	failure, ok := errors.AsType[*sqlite.Error](err)
	if damaged = ok && failure.Code()&primaryCode == sqlite3.SQLITE_CORRUPT; damaged {
		s.damage = err
	}
	return damaged
}

func read[T any](s *Store, work func(*sql.DB) (T, error)) (result T, err error) {
	s.jobs.Do(func() {
		if err = s.open(); err == nil {
			if result, err = work(s.db); s.noteDamage(err) {
				err = fmt.Errorf("the database %s is damaged: %w", s.Path, err)
			}
		}
	})
	return result, err
}

// Check returns what is wrong with the database, if anything.
func (s *Store) Check() error {
	verdict, err := read(s, func(db *sql.DB) (verdict string, err error) {
		err = db.QueryRow("PRAGMA quick_check(1)").Scan(&verdict)
		return verdict, err
	})
	if err == nil && verdict != "ok" {
		return fmt.Errorf("the database %s is damaged: %s", s.Path, verdict)
	}
	return err
}

// Flush waits until every write so far is done.
func (s *Store) Flush() { s.jobs.Do(func() {}) }

// Close finishes the writes and gives up this host's waiting changes.
func (s *Store) Close() {
	s.jobs.Do(func() {
		if s.db != nil {
			_ = s.db.Close()
		}
		if s.alive != nil {
			_ = os.Remove(s.alive.Name())
			_ = s.alive.Close()
		}
		s.broken, s.reported = errors.New("aide is shutting down"), true
	})
}

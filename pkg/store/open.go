package store

import (
	"database/sql"
	_ "embed"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"syscall"

	_ "modernc.org/sqlite" // the driver
)

//go:embed schema.sql
var schema string

//go:embed budget.sql
var budgetSchema string

// migrations[n] takes a database from version n to n+1. A released one never changes.
var migrations = []string{schema + budgetSchema}

// OpenDatabase opens a private SQLite file that several hosts share, and brings it to the last of the migrations.
func OpenDatabase(path string, migrations []string) (*sql.DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// Switching to WAL ignores the busy timeout, so hosts that start together take turns.
	turn, err := lock(path+".lock", 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = turn.Close() }()
	// SQLite gives its side files the mode of this one. Closing an existing file would drop SQLite's locks on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	}
	source := url.URL{Scheme: "file", Path: path, RawQuery: "_txlock=immediate&_pragma=busy_timeout(20000)&_pragma=synchronous(normal)"}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	if err := migrate(db, migrations); err != nil {
		_ = db.Close()
		return nil, err
	}
	return db, nil
}

func migrate(db *sql.DB, migrations []string) error {
	var version int
	if err := db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > len(migrations) {
		return fmt.Errorf("a newer aide wrote it (format %d; this one reads up to %d), so update aide", version, len(migrations))
	}
	if _, err := db.Exec("PRAGMA journal_mode = wal"); err != nil {
		return err
	}
	for ; version < len(migrations); version++ {
		err := Transact(db, func(tx *sql.Tx) error {
			_, err := tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", migrations[version], version+1))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Transact commits the work whole or not at all.
func Transact(db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

// lock holds a file until it is closed or the process dies.
func lock(path string, flags int) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|flags); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

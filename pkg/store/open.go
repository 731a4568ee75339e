package store

import (
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
)

//go:embed schema.sql
var schema string

// migrations[n] takes a database from version n to n+1. A released one never changes.
var migrations = []string{schema}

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
	for _, name := range []string{filepath.Dir(path), path, path + "-wal", path + "-shm"} {
		if info, err := os.Stat(name); err == nil && info.Mode()&0o077 != 0 {
			_ = os.Chmod(name, info.Mode()&^0o077) // a copy may have opened it to others; some file systems have no modes
		}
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

// checkHeader finds garbage that SQLite would write over: a single byte, or any file beside the log of a killed host.
// It must come before the database is open, as closing a file drops all of the process's locks on it.
func checkHeader(path string) error {
	const header = "SQLite format 3\x00"
	file, err := os.Open(path)
	if err != nil {
		return nil // opening the database makes it, or says why not
	}
	defer func() { _ = file.Close() }()
	if start, _ := io.ReadAll(io.LimitReader(file, int64(len(header)))); len(start) > 0 && string(start) != header {
		return errors.New("it is not a database")
	}
	return nil
}

// format returns the database's version, and fails if that is newer than the known one.
func format(db Querier, known int) (int, error) {
	versions, err := Select(db, only[int], "PRAGMA user_version")
	if err != nil {
		return 0, err
	}
	if versions[0] > known {
		return 0, fmt.Errorf("a newer aide wrote it (format %d; this one reads up to %d), so update aide", versions[0], known)
	}
	return versions[0], nil
}

func migrate(db *sql.DB, migrations []string) error {
	version, err := format(db, len(migrations))
	if err != nil {
		return err
	}
	var tables int
	if err := db.QueryRow("SELECT count(*) FROM sqlite_schema").Scan(&tables); err != nil {
		return err
	}
	if version < 0 || version == 0 && tables > 0 {
		return errors.New("another program wrote it")
	}
	if _, err := db.Exec("PRAGMA journal_mode = wal"); err != nil {
		return err
	}
	for ; version < len(migrations); version++ {
		err := Transact(db, statement(fmt.Sprintf("%s; PRAGMA user_version = %d", migrations[version], version+1)))
		if err != nil {
			return err
		}
	}
	return nil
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

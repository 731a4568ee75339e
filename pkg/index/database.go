package index

import (
	"database/sql"
	_ "embed"
	"errors"
	"strconv"
	"strings"

	"aide/pkg/store"
)

//go:embed schema.sql
var schema string

// openDatabase keeps the cache of pages small, since SQLite's allocator never gives memory back.
func (x *Index) openDatabase() (*sql.DB, error) {
	markUsed(x.path)
	db, err := store.OpenDatabase(x.path, []string{schema})
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if _, err := db.Exec("PRAGMA cache_size = -256"); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// record is a file as the index last saw it.
type record struct {
	file
	id     int64
	chunks int
}

func readRecords(db store.Querier) (map[string]record, error) {
	all, err := store.Select(db, func(r *record) []any { return []any{&r.id, &r.name, &r.stamp, &r.chunks} },
		"SELECT id, name, stamp, chunks FROM files")
	records := make(map[string]record, len(all))
	for _, r := range all {
		records[r.name] = r
	}
	return records, err
}

func readPiece(tx *sql.Tx, id chunkID) (p piece, err error) {
	err = tx.QueryRow("SELECT symbol, signature, start_row, end_row, start_byte, end_byte FROM chunks WHERE id >= ? LIMIT 1",
		idOf(id.file(), id.place())).Scan(&p.Symbol, &p.signature, &p.Start, &p.End, &p.from, &p.to)
	return p, err
}

// lookUp adds what each probe finds in the index.
func lookUp(tx *sql.Tx, probes []probe) error {
	// One row for all ids is several times quicker than a row for each.
	statement, err := tx.Prepare("SELECT group_concat(rowid) FROM words WHERE words MATCH ?")
	if err != nil {
		return err
	}
	defer func() { _ = statement.Close() }()
	for i, p := range probes {
		var ids sql.NullString
		// A token holds only a mark, letters and digits, so in quotes it is never syntax.
		if err := statement.QueryRow(`"` + p.token + `"`).Scan(&ids); err != nil {
			return err
		}
		for digits := range strings.SplitSeq(ids.String, ",") {
			if id, err := strconv.ParseInt(digits, 10, 64); err == nil {
				probes[i].found = append(probes[i].found, chunkID(id))
			}
		}
	}
	return nil
}

func remove(tx *sql.Tx, file int64) error {
	_, err := tx.Exec(`DELETE FROM words WHERE rowid IN (SELECT id FROM chunks WHERE id >= ?2 AND id < ?3);
		DELETE FROM chunks WHERE id >= ?2 AND id < ?3;
		DELETE FROM links WHERE file = ?1;
		DELETE FROM files WHERE id = ?1`, file, idOf(file, 0), idOf(file+1, 0))
	return err
}

// insert adds documents until there are no more, or it has added about so many bytes.
func insert(tx *sql.Tx, documents <-chan *document, bytes int64) (more bool, err error) {
	// The transaction's end closes these.
	addChunk, err := tx.Prepare("INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?)")
	if err != nil {
		return false, err
	}
	addWords, err := tx.Prepare("INSERT INTO words (rowid, tokens) VALUES (?, ?)")
	if err != nil {
		return false, err
	}
	for d := range documents {
		added, err := tx.Exec("INSERT INTO files (name, stamp, chunks) VALUES (?, ?, ?)", d.name, d.stamp, len(d.pieces))
		if err != nil {
			return false, err
		}
		file, _ := added.LastInsertId()
		if _, err := tx.Exec("INSERT INTO links VALUES (?, ?, ?)", file, []byte(d.defines), []byte(d.mentions)); err != nil {
			return false, err
		}
		for place, p := range d.pieces {
			id := int64(d.id(file, place))
			if _, err := addChunk.Exec(id, p.Symbol, p.signature, p.Start, p.End, p.from, p.to); err != nil {
				return false, err
			}
			if _, err := addWords.Exec(id, strings.Join(d.tokens[place], " ")); err != nil {
				return false, err
			}
		}
		if bytes -= d.size; bytes <= 0 {
			return true, nil
		}
	}
	return false, nil
}

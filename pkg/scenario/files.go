package scenario

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"aide/pkg/harness"

	_ "modernc.org/sqlite" // registers the driver
)

// unescape replaces Go's escapes, and leaves any other backslash alone.
func unescape(text string) string {
	var out []byte
	for text != "" {
		value, multibyte, rest, err := strconv.UnquoteChar(text, 0)
		switch {
		case text[0] != '\\' || err != nil:
			out, rest = append(out, text[0]), text[1:]
		case multibyte:
			out = append(out, string(value)...)
		default:
			out = append(out, byte(value))
		}
		text = rest
	}
	return string(out)
}

func (s *scene) write(args []string) error {
	path, text := s.ts.MkAbs(args[0]), unescape(args[1])
	if len(args) > 2 {
		text = strings.Repeat(text, s.number(args[2]))
	}
	s.check(os.MkdirAll(filepath.Dir(path), 0o755))
	return os.WriteFile(path, []byte(text), 0o644)
}

func (s *scene) bytes(args []string) error {
	want := unescape(args[1])
	return s.Poll(func() error {
		got, err := os.ReadFile(s.ts.MkAbs(args[0]))
		if err != nil {
			return harness.Unless(false, "%v", err)
		}
		return harness.Unless(string(got) == want, "%s holds %q, want %q", args[0], got, want)
	})
}

// sql prints a line for each row, with "|" between the columns.
func (s *scene) sql(args []string) error {
	s.check(os.MkdirAll(filepath.Dir(s.Database()), 0o700))
	source := url.URL{Scheme: "file", Path: s.Database(), RawQuery: "_pragma=busy_timeout(10000)"}
	db, err := sql.Open("sqlite", source.String())
	s.check(err)
	defer func() { _ = db.Close() }()
	rows, err := db.Query(strings.Join(args, " "))
	s.check(err)
	defer func() { _ = rows.Close() }()
	columns, err := rows.Columns()
	s.check(err)
	stdout := s.ts.Stdout() // taken now, so that no rows still replace the last command's output
	for rows.Next() {
		cells, texts := make([]any, len(columns)), make([]string, len(columns))
		for i := range cells {
			cells[i] = new(sql.NullString)
		}
		s.check(rows.Scan(cells...))
		for i, cell := range cells {
			texts[i] = cell.(*sql.NullString).String
		}
		_, _ = fmt.Fprintln(stdout, strings.Join(texts, "|"))
	}
	return rows.Err()
}

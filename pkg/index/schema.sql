CREATE TABLE files (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  stamp INTEGER NOT NULL,
  chunks INTEGER NOT NULL
);

-- Apart from files, which every use reads whole.
CREATE TABLE links (file INTEGER PRIMARY KEY, defines BLOB, mentions BLOB);

CREATE TABLE chunks (
  id INTEGER PRIMARY KEY,
  symbol TEXT NOT NULL,
  signature TEXT NOT NULL,
  start_row INTEGER NOT NULL,
  end_row INTEGER NOT NULL,
  start_byte INTEGER NOT NULL,
  end_byte INTEGER NOT NULL
);

-- A row for each chunk. Its tokens come ready made, and its text is always read from the file.
CREATE VIRTUAL TABLE words USING fts5(
  tokens, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '@#/='"
);

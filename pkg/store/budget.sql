-- What each call under way is expected to cost. Its row goes when the call is recorded, or its host has died.
CREATE TABLE reservations (
  id   TEXT PRIMARY KEY,
  host TEXT NOT NULL,
  usd  REAL NOT NULL
) WITHOUT ROWID;

-- The limit that the user allowed for a day, in place of a configured one.
CREATE TABLE raises (
  day        TEXT NOT NULL,
  configured REAL NOT NULL,
  usd        REAL NOT NULL,
  PRIMARY KEY (day, configured)
) WITHOUT ROWID;

-- The sessions from which a new chat can take preferences and open tasks.
CREATE INDEX sessions_summarized ON sessions (root, updated) WHERE instr(state, '"summary":{');

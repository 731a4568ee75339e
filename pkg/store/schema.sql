-- A session points at the last message of one path through the tree of messages.
CREATE TABLE sessions (
  id      TEXT PRIMARY KEY,
  root    TEXT NOT NULL,
  kind    TEXT NOT NULL,
  title   TEXT NOT NULL,
  head    TEXT NOT NULL,
  -- JSON: the system prompt, a runner's resume token, and the compacted view that is sent.
  state   TEXT NOT NULL,
  updated INTEGER NOT NULL
);
CREATE INDEX sessions_by_root ON sessions (root, kind, updated);
CREATE INDEX sessions_by_head ON sessions (head);

CREATE TABLE messages (
  serial  INTEGER PRIMARY KEY,
  id      TEXT NOT NULL UNIQUE,
  parent  TEXT NOT NULL,
  -- A session whose path holds it: at first, the one in which it was written.
  session TEXT NOT NULL,
  data    TEXT NOT NULL,
  created INTEGER NOT NULL
);
CREATE INDEX messages_by_session ON messages (session);
CREATE INDEX messages_by_parent ON messages (parent);

-- What was typed and answered in chats, by the message's serial. Trigrams find parts of words, in any script.
CREATE VIRTUAL TABLE said USING fts5 (text, tokenize = trigram);

CREATE VIEW sayings AS
SELECT serial, coalesce(data ->> 'typed',
  (SELECT group_concat(value ->> 'text', '') FROM json_each(data, '$.parts') WHERE value ->> 'kind' = 'text'), '') AS text
FROM messages WHERE json_valid(data) AND (SELECT kind FROM sessions WHERE id = session) = 'chat';

CREATE TRIGGER message_added AFTER INSERT ON messages BEGIN
  INSERT INTO said (rowid, text) SELECT * FROM sayings WHERE serial = NEW.serial;
END;
CREATE TRIGGER message_completed AFTER UPDATE OF data ON messages BEGIN
  DELETE FROM said WHERE rowid = NEW.serial;
  INSERT INTO said (rowid, text) SELECT * FROM sayings WHERE serial = NEW.serial;
END;
CREATE TRIGGER message_deleted AFTER DELETE ON messages BEGIN
  DELETE FROM said WHERE rowid = OLD.serial;
  DELETE FROM deltas WHERE message = OLD.id;
END;

-- The text of a reply under way, appended as it streams and removed when the reply is whole.
CREATE TABLE deltas (
  message TEXT NOT NULL,
  text    TEXT NOT NULL
);
CREATE INDEX deltas_by_message ON deltas (message);

CREATE TABLE changes (
  id      TEXT PRIMARY KEY,
  root    TEXT NOT NULL,
  -- The host that shows it, while any hunk waits.
  owner   TEXT,
  -- When a hunk was last accepted, while any can be undone.
  applied INTEGER,
  data    BLOB NOT NULL
);
CREATE INDEX changes_waiting ON changes (root) WHERE owner IS NOT NULL;
CREATE INDEX changes_applied ON changes (root, applied) WHERE applied IS NOT NULL;

CREATE TABLE change_files (
  path   TEXT NOT NULL,
  change TEXT NOT NULL,
  PRIMARY KEY (path, change)
) WITHOUT ROWID;

-- One row for each call of a model. A null cost is an unknown price.
CREATE TABLE usage (
  at        INTEGER NOT NULL,
  day       TEXT NOT NULL,
  provider  TEXT NOT NULL,
  model     TEXT NOT NULL,
  root      TEXT NOT NULL,
  op        TEXT NOT NULL,
  status    TEXT NOT NULL,
  estimated INTEGER NOT NULL,
  input     INTEGER NOT NULL,
  cached    INTEGER NOT NULL,
  output    INTEGER NOT NULL,
  reasoning INTEGER NOT NULL,
  cost      REAL,
  saved     REAL NOT NULL
);

-- Running sums of usage, so that a report takes no longer as the years pass.
CREATE TABLE usage_sums (
  facet    TEXT NOT NULL,
  period   TEXT NOT NULL,
  name     TEXT NOT NULL,
  requests INTEGER NOT NULL,
  unpriced INTEGER NOT NULL,
  input    INTEGER NOT NULL,
  cached   INTEGER NOT NULL,
  output   INTEGER NOT NULL,
  cost     REAL NOT NULL,
  saved    REAL NOT NULL,
  PRIMARY KEY (facet, period, name)
) WITHOUT ROWID;

CREATE TRIGGER usage_summed AFTER INSERT ON usage BEGIN
  INSERT INTO usage_sums
  SELECT column1, substr(NEW.day, 1, 7), column2, 1, NEW.cost IS NULL,
         NEW.input, NEW.cached, NEW.output, coalesce(NEW.cost, 0), NEW.saved
  FROM (VALUES ('month', substr(NEW.day, 1, 7)), ('day', NEW.day), ('model', NEW.provider || '/' || NEW.model),
               ('project', NEW.root), ('op', NEW.op))
  WHERE true
  ON CONFLICT DO UPDATE SET
    requests = requests + 1, unpriced = unpriced + excluded.unpriced, input = input + excluded.input,
    cached = cached + excluded.cached, output = output + excluded.output,
    cost = cost + excluded.cost, saved = saved + excluded.saved;
END;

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

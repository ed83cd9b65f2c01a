-- Times are seconds since the epoch. For every score, lower is worse.

CREATE TABLE subjects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    platform TEXT NOT NULL,
    -- Survives a rename. An X handle whose id is not known yet has '@handle'.
    key TEXT NOT NULL,
    name TEXT NOT NULL COLLATE NOCASE,
    source TEXT NOT NULL,
    -- Eligible matches since the account's first evidence.
    seen INTEGER NOT NULL DEFAULT 0,
    ring_id INTEGER REFERENCES subjects ON DELETE SET NULL,
    -- The subject is accused under any limit above this, which makes previews a range query.
    tipping REAL,
    charged_at REAL,
    -- When expiry or a new setting next calls for judging it again.
    due_at REAL,
    UNIQUE (platform, key)
);
CREATE INDEX subjects_by_name ON subjects (platform, name) WHERE platform IN ('x', 'reddit');
CREATE INDEX subjects_by_ring ON subjects (ring_id) WHERE ring_id IS NOT NULL;
CREATE INDEX subjects_by_tipping ON subjects (source, tipping, ring_id, charged_at)
    WHERE tipping IS NOT NULL;
CREATE INDEX subjects_by_due ON subjects (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE watches (
    subject_id INTEGER PRIMARY KEY REFERENCES subjects ON DELETE CASCADE,
    member_name TEXT,
    member_id INTEGER,
    added_at REAL NOT NULL,
    polled_at REAL
);

CREATE TABLE evidence (
    id INTEGER PRIMARY KEY,
    subject_id INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
    -- The event. Accounts with the same ref took part in it together.
    ref TEXT NOT NULL,
    kind TEXT NOT NULL,
    at REAL NOT NULL,
    score REAL NOT NULL,
    position INTEGER,
    slot INTEGER,
    -- JSON: reasons and links, where the ref is not a stored match.
    detail TEXT,
    -- The history entry of the dismissal that cleared it.
    cleared_by INTEGER,
    -- Evidence behind a verdict is never pruned.
    kept INTEGER NOT NULL DEFAULT 0,
    UNIQUE (ref, subject_id)
);
CREATE INDEX evidence_by_subject ON evidence (subject_id);
CREATE INDEX evidence_cleared ON evidence (subject_id, score) WHERE cleared_by IS NOT NULL;
CREATE INDEX evidence_by_age ON evidence (at) WHERE NOT kept;

-- Flagged matches, near misses and a sample of the feed, all without account ids.
CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    score REAL NOT NULL,
    sampled INTEGER NOT NULL,
    body BLOB NOT NULL
);
CREATE INDEX matches_by_age ON matches (sampled, at);

-- One bit for each match id that has been counted, 63 to a row.
CREATE TABLE counted_matches (block INTEGER PRIMARY KEY, bits INTEGER NOT NULL, at REAL NOT NULL);

-- What the feed has taught each version of the match model, so that a rollback loses nothing.
CREATE TABLE baselines (
    model TEXT NOT NULL,
    mode TEXT NOT NULL,
    state BLOB NOT NULL,
    -- JSON, so that `status` need not load a model.
    summary TEXT NOT NULL,
    learned_at REAL NOT NULL,
    PRIMARY KEY (model, mode)
);

-- The latest judgement of every account scored, flagged or not.
CREATE TABLE accounts (
    subject_id INTEGER PRIMARY KEY REFERENCES subjects ON DELETE CASCADE,
    platform TEXT NOT NULL,
    scored_at REAL NOT NULL,
    weight REAL,
    declared INTEGER NOT NULL,
    reasons TEXT NOT NULL,
    features BLOB NOT NULL
);
CREATE INDEX accounts_by_age ON accounts (platform, scored_at, weight);

-- The profile and latest posts. Apart, so that whole pages come free when the text expires.
CREATE TABLE account_texts (
    subject_id INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    at REAL NOT NULL,
    record BLOB NOT NULL
);
CREATE INDEX account_texts_by_age ON account_texts (at);

CREATE TABLE cases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    subject_id INTEGER NOT NULL UNIQUE REFERENCES subjects ON DELETE CASCADE,
    source TEXT NOT NULL,
    opened_at REAL NOT NULL,
    updated_at REAL NOT NULL,
    status TEXT NOT NULL,
    kind TEXT NOT NULL,
    summary TEXT NOT NULL,
    strength REAL NOT NULL,
    occurrences INTEGER NOT NULL,
    watched INTEGER NOT NULL,
    verdict TEXT,
    decided_by TEXT,
    decided_at REAL,
    snoozed_until REAL NOT NULL,
    -- 'waiting' for the budget, 'sent', or left to the 'digest'.
    alert TEXT NOT NULL,
    replied_at REAL NOT NULL,
    search TEXT NOT NULL,
    -- How often new evidence has reopened it after a dismissal.
    dismissals INTEGER NOT NULL
);
CREATE INDEX cases_by_update ON cases (status, updated_at, id, source, kind, watched, search);
CREATE INDEX cases_by_strength ON cases (status, strength, id, source, kind, watched, search);
CREATE INDEX cases_by_occurrences ON cases (status, occurrences, id, source, kind, watched, search);
CREATE INDEX cases_waiting ON cases (source, watched, strength) WHERE alert = 'waiting';
CREATE INDEX cases_reopened ON cases (source, kind, dismissals) WHERE dismissals;
CREATE INDEX cases_decided ON cases (source, kind, verdict, subject_id) WHERE verdict IS NOT NULL;

CREATE VIRTUAL TABLE case_search USING fts5(
    search, content = cases, content_rowid = id, tokenize = trigram
);
CREATE VIRTUAL TABLE case_trigrams USING fts5vocab(case_search, instance);
CREATE TRIGGER case_added AFTER INSERT ON cases BEGIN
    INSERT INTO case_search (rowid, search) VALUES (new.id, new.search);
END;
CREATE TRIGGER case_removed AFTER DELETE ON cases BEGIN
    INSERT INTO case_search (case_search, rowid, search) VALUES ('delete', old.id, old.search);
END;
CREATE TRIGGER case_renamed AFTER UPDATE ON cases WHEN old.search != new.search BEGIN
    INSERT INTO case_search (case_search, rowid, search) VALUES ('delete', old.id, old.search);
    INSERT INTO case_search (rowid, search) VALUES (new.id, new.search);
END;

-- The audit log: what people did. Never pruned.
CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    actor TEXT NOT NULL,
    via TEXT NOT NULL,
    action TEXT NOT NULL,
    subject_id INTEGER REFERENCES subjects ON DELETE SET NULL,
    detail TEXT NOT NULL,
    note TEXT NOT NULL,
    -- The first entry of the action that this one was part of.
    batch INTEGER,
    -- JSON: what an undo restores.
    before TEXT,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX history_by_subject ON history (subject_id) WHERE subject_id IS NOT NULL;
CREATE INDEX history_by_batch ON history (batch) WHERE batch IS NOT NULL;

-- One log for all channels; each reads it from its own position.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    kind TEXT NOT NULL,
    case_id INTEGER REFERENCES cases ON DELETE CASCADE,
    title TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX outbox_by_case ON outbox (case_id) WHERE case_id IS NOT NULL;
CREATE UNIQUE INDEX outbox_one_edit ON outbox (case_id) WHERE kind = 'edit';

CREATE TABLE channels (name TEXT PRIMARY KEY, position INTEGER NOT NULL, active INTEGER NOT NULL);

-- What was posted, so that it can be edited. A message without a case is to be deleted.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    channel TEXT NOT NULL,
    case_id INTEGER REFERENCES cases ON DELETE SET NULL,
    kind TEXT NOT NULL,
    ref TEXT NOT NULL,
    fingerprint TEXT NOT NULL
);
CREATE INDEX messages_by_case ON messages (case_id, channel);

-- Alerts about strangers, for the budget.
CREATE TABLE budgeted_alerts (source TEXT NOT NULL, at REAL NOT NULL, strength REAL NOT NULL);

CREATE TABLE health (
    name TEXT PRIMARY KEY,
    last_good REAL,
    lag REAL,
    error TEXT,
    down_since REAL,
    reported INTEGER NOT NULL DEFAULT 0
);

-- Calls, money and failures, by UTC day or minute.
CREATE TABLE usage (
    period TEXT NOT NULL,
    meter TEXT NOT NULL,
    amount INTEGER NOT NULL,
    PRIMARY KEY (period, meter)
) WITHOUT ROWID;

CREATE TABLE match_scores (
    day TEXT NOT NULL,
    bucket INTEGER NOT NULL,
    matches INTEGER NOT NULL,
    PRIMARY KEY (day, bucket)
) WITHOUT ROWID;

-- Tuned settings and cursors, as JSON.
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE forgotten (digest BLOB PRIMARY KEY) WITHOUT ROWID;

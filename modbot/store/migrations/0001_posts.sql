-- The index behind copied text and amplification. It holds no text.

-- One wording of a text. Wordings that turn out to be alike share a family.
CREATE TABLE texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    family INTEGER NOT NULL,
    words BLOB NOT NULL,
    -- JSON: its rows in text_keys.
    keys TEXT NOT NULL
);
CREATE INDEX texts_by_family ON texts (family);

CREATE TABLE text_keys (
    key INTEGER NOT NULL,
    text_id INTEGER NOT NULL,
    PRIMARY KEY (key, text_id)
) WITHOUT ROWID;

-- Each account's first post of a family.
CREATE TABLE posts (
    subject_id INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
    family INTEGER NOT NULL,
    posted_at REAL,
    own_words INTEGER NOT NULL,
    has_link INTEGER NOT NULL,
    url TEXT,
    seen_at REAL NOT NULL,
    PRIMARY KEY (subject_id, family)
) WITHOUT ROWID;
CREATE INDEX posts_by_family ON posts (family, posted_at);
CREATE INDEX posts_by_age ON posts (seen_at);

CREATE TRIGGER last_post_removed AFTER DELETE ON posts
WHEN NOT EXISTS (SELECT 1 FROM posts WHERE family = old.family) BEGIN
    DELETE FROM texts WHERE family = old.family;
END;
CREATE TRIGGER text_removed AFTER DELETE ON texts BEGIN
    DELETE FROM text_keys WHERE key IN (SELECT value FROM json_each(old.keys)) AND text_id = old.id;
END;

CREATE TABLE reposts (
    subject_id INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
    -- A hash that tells one repost from another.
    post INTEGER NOT NULL,
    -- The reposted account's id, or '@handle'.
    target TEXT NOT NULL,
    seen_at REAL NOT NULL,
    PRIMARY KEY (subject_id, post)
) WITHOUT ROWID;
CREATE INDEX reposts_by_age ON reposts (seen_at);

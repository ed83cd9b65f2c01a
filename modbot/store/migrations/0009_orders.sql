-- A step now says why it was ordered and when it was done, and can outlive a forgotten member.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY,
    -- The history entry of the order, which says who gave it.
    entry_id INTEGER NOT NULL,
    source TEXT NOT NULL,
    kind TEXT NOT NULL,
    -- Null while a forgotten member's time-out is being lifted. `post` then holds their id.
    subject_id INTEGER REFERENCES subjects ON DELETE CASCADE,
    channel TEXT NOT NULL,
    post TEXT NOT NULL,
    until REAL,
    -- The position and id of the moderator's highest role. They may time out only those below it.
    rank INTEGER,
    rank_id INTEGER,
    cause TEXT NOT NULL,
    state TEXT NOT NULL,
    failure TEXT NOT NULL,
    finished_at REAL
);
INSERT INTO steps
    SELECT id, entry_id, source, kind, subject_id, channel, post, until, rank, NULL,
        iif(entry_id IN (SELECT id FROM history WHERE actor = 'modbot (automatic)'),
            'auto_timeout', 'moderator'),
        replace(state, 'lifted', 'withdrawn'), failure, NULL
    FROM actions;
DROP TABLE actions;
ALTER TABLE steps RENAME TO actions;
CREATE INDEX actions_waiting ON actions (source, kind, entry_id) WHERE state = 'waiting';
CREATE INDEX actions_by_subject ON actions (subject_id);
CREATE INDEX actions_by_entry ON actions (entry_id, state);

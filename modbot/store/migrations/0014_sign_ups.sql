-- What sheets have said of their players. It outlasts the season, so that a person can be known
-- again. `subject_id` is the row's first account.
CREATE TABLE sign_ups (
    id INTEGER PRIMARY KEY,
    subject_id INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
    has_main INTEGER NOT NULL DEFAULT 1,
    -- A digest of the sheet's address, and the number of the vetting that last saw the row.
    sheet TEXT NOT NULL DEFAULT '',
    batch INTEGER NOT NULL,
    row INTEGER NOT NULL DEFAULT 0,
    member_name TEXT,
    handle TEXT,
    member_id INTEGER,
    mmr INTEGER,
    tier INTEGER,
    team TEXT NOT NULL DEFAULT '',
    division TEXT NOT NULL DEFAULT '',
    -- The row's own findings and remarks, as JSON.
    body TEXT NOT NULL DEFAULT '[[],[]]',
    -- When the row was first seen as it is, and when it was last seen.
    since REAL NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX sign_ups_by_subject ON sign_ups (subject_id);
CREATE INDEX sign_ups_by_handle ON sign_ups (handle);
CREATE INDEX sign_ups_by_member ON sign_ups (member_id);
CREATE INDEX sign_ups_by_batch ON sign_ups (batch);

CREATE TABLE alternates (
    sign_up_id INTEGER NOT NULL REFERENCES sign_ups ON DELETE CASCADE,
    subject_id INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
    UNIQUE (sign_up_id, subject_id)
);
CREATE INDEX alternates_by_subject ON alternates (subject_id);

-- An empty team is any team.
CREATE TABLE stand_ins (
    subject_id INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
    team TEXT NOT NULL,
    since REAL NOT NULL,
    until REAL NOT NULL
);
CREATE INDEX stand_ins_by_subject ON stand_ins (subject_id);

ALTER TABLE entrants ADD team TEXT NOT NULL DEFAULT '';
ALTER TABLE entrants ADD division TEXT NOT NULL DEFAULT '';
ALTER TABLE entrants ADD entered_at REAL NOT NULL DEFAULT 0;
-- No stand-in could be approved before, so earlier games are not held against anybody.
UPDATE entrants SET entered_at = strftime('%s', 'now') + 86400;

-- When the service was last asked to look at the account again.
ALTER TABLE watches ADD refresh_asked_at REAL NOT NULL DEFAULT 0;

-- Main accounts and their alternates used to be listed in the players' own records.
INSERT INTO sign_ups (id, subject_id, batch, member_name, handle, mmr, since, at)
SELECT id, id, -id, member_name, lower(member_name), mmr, declared, declared FROM (
    SELECT subjects.id, member_name,
        (SELECT mmr FROM entrants WHERE subject_id = subjects.id AND NOT is_alternate
            ORDER BY rowid DESC) AS mmr,
        coalesce(nullif(json_extract(CAST(body AS TEXT), '$.declared_at'), 0), added_at, at)
            AS declared
    FROM subjects
    LEFT JOIN players ON players.subject_id = subjects.id
    LEFT JOIN watches ON watches.subject_id = subjects.id
    WHERE subjects.id IN (
        SELECT subject_id FROM players WHERE json_extract(CAST(body AS TEXT), '$.was_main')
        UNION SELECT subject_id FROM entrants WHERE NOT is_alternate
    )
);
INSERT OR IGNORE INTO alternates (sign_up_id, subject_id)
SELECT main.subject_id, other.subject_id
FROM players AS main, json_each(CAST(main.body AS TEXT), '$.alternates') AS listed
JOIN players AS other ON other.subject_id = listed.value
WHERE main.subject_id IN (SELECT id FROM sign_ups)
    AND main.subject_id IN (SELECT value FROM json_each(CAST(other.body AS TEXT), '$.mains'));
INSERT INTO sign_ups (subject_id, has_main, batch, since, at)
SELECT subject_id, 0, -subject_id, added_at, added_at FROM watches
WHERE subject_id IN (SELECT subject_id FROM entrants)
    AND subject_id NOT IN (SELECT subject_id FROM sign_ups UNION SELECT subject_id FROM alternates);
DELETE FROM settings WHERE key = 'vetting unfinished since';

-- Each message of the last week that got a category, for the digest and for previews. No text.
CREATE TABLE noted (
    subject_id INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
    channel TEXT NOT NULL,
    post TEXT NOT NULL,
    url TEXT,
    at REAL NOT NULL,
    category TEXT NOT NULL,
    response TEXT NOT NULL,
    sure INTEGER NOT NULL,
    reason TEXT NOT NULL,
    UNIQUE (subject_id, channel, post)
);
CREATE INDEX noted_by_time ON noted (at);

-- Whether a post was a case by itself, and not only as part of a campaign.
ALTER TABLE pushes ADD COLUMN flagged INTEGER NOT NULL DEFAULT 0;
UPDATE pushes SET flagged = 1 WHERE cited AND campaign IS NULL;
-- Posts of one moment are no longer a campaign.
DELETE FROM waves WHERE mark LIKE 'raid:%';

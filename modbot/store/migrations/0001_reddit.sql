CREATE TABLE reddit_queue (
    subject_id INTEGER PRIMARY KEY REFERENCES subjects ON DELETE CASCADE,
    due_at REAL NOT NULL,
    failures INTEGER NOT NULL
);
CREATE INDEX reddit_queue_by_due ON reddit_queue (due_at);

-- Saved with the command's effect, so that it is carried out once. Emptied when it has been sent.
CREATE TABLE reddit_commands (
    message_id TEXT PRIMARY KEY,
    sent_at REAL NOT NULL,
    answer TEXT NOT NULL
) WITHOUT ROWID;

-- Where an accused member posted around their flagged messages, so that all of it can be deleted.
-- It holds no text.
CREATE TABLE incident_posts (
    subject_id INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
    post TEXT NOT NULL,
    channel TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (subject_id, post)
);

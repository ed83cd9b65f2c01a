-- How many messages each member of the server has written, under a hash of their id.
CREATE TABLE speakers (
    key INTEGER PRIMARY KEY,
    messages INTEGER NOT NULL,
    first_at REAL NOT NULL,
    last_at REAL NOT NULL
);
CREATE INDEX speakers_by_time ON speakers (last_at);

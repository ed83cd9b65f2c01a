-- Each name under which a member was tied to an account, so that `forget` can find it later.
CREATE TABLE member_names (
    subject_id INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
    member_id INTEGER NOT NULL,
    member_name TEXT NOT NULL,
    PRIMARY KEY (subject_id, member_id, member_name)
) WITHOUT ROWID;
INSERT OR IGNORE INTO member_names (member_id, member_name, subject_id)
    SELECT member_id, detail, subject_id FROM watches JOIN history USING (subject_id)
    WHERE action = 'watch' AND member_id NOT NULL AND detail = member_name;

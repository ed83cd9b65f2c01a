-- A verdict is stored as its value. Its words are for people, and may change.
ALTER TABLE history ADD COLUMN verdict TEXT;
UPDATE history SET verdict = CASE detail
    WHEN 'Confirmed' THEN 'confirmed' WHEN 'Helpful bot' THEN 'helpful' ELSE 'dismissed' END
    WHERE action = 'label';

-- The names of the rules that fired, separated by spaces.
ALTER TABLE accounts ADD COLUMN rules TEXT NOT NULL DEFAULT '';

-- Urgent cases are found without reading the thousands of others that are in line.
CREATE INDEX cases_waiting_by_kind ON cases (source, kind) WHERE alert = 'waiting';

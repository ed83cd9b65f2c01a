-- The sign-ups say both.
ALTER TABLE entrants DROP COLUMN mmr;
ALTER TABLE entrants DROP COLUMN is_alternate;

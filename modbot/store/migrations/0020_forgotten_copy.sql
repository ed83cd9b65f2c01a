-- The next upkeep then writes the copy of the hashes that a restore falls back on.
REPLACE INTO settings (key, value) SELECT 'forgetting unfinished', 'true' FROM forgotten LIMIT 1;

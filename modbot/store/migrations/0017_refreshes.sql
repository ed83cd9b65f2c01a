ALTER TABLE watches DROP COLUMN refresh_asked_at;

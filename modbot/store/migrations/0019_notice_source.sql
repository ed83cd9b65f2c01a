-- Set on a notice that is only for the moderators of that source.
ALTER TABLE outbox ADD COLUMN source TEXT;

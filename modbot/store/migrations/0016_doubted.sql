-- The whole weight of an account that could be a bot or a person. Its verdict rests on `weight`.
ALTER TABLE accounts ADD COLUMN doubted REAL;

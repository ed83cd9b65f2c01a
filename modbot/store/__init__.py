"""SQLite: migrations, and queries by subject."""

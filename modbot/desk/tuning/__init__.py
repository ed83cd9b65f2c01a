"""The settings that make cases, and what moving them does."""

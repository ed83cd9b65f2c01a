"""A moderation bot that reports Dota 2 match abuse and bot accounts."""

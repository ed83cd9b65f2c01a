"""Every action that a moderator, an operator or a source can take, written once."""

"""Other people's text, made safe to show."""

import re

# Control characters drive terminals, direction overrides disguise names, and lone surrogates
# cannot be encoded.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\u200e\u200f\ud800-\udfff]+"
)


def plain(text: str, limit: int | None = None) -> str:
    """One printable line, of at most `limit` characters."""
    line = _UNPRINTABLE.sub(" ", text)
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"


def spreadsheet_cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula."""
    line = plain(text)
    return "'" + line if line.lstrip().startswith(("=", "+", "-", "@")) else line

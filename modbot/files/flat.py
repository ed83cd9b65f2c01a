"""One row of a sheet, or one object of JSON, read through the table of field names."""

from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from modbot.files import cells
from modbot.files.fields import LAYOUTS, MARKS, PLAYER_FIELDS, POST_FIELDS, WANTED, Field
from modbot.files.rows import tidy
from modbot.files.table import key, locate
from modbot.text import plain

Values = dict[str, Any]

# The objects inside a JSON record that are worth opening.
_NESTED = {
    key(part)
    for layout in LAYOUTS
    for field in layout.fields.values()
    for name in field.names.split()
    for part in name.split(".")[:-1]
}


def _spellings(fields: dict[str, Field]) -> dict[str, list[str]]:
    return {name: [key(text) for text in field.names.split()] for name, field in fields.items()}


_SPELLINGS = [_spellings(layout.fields) for layout in LAYOUTS]
_KNOWN = {text for spellings in _SPELLINGS for keys in spellings.values() for text in keys}


class Columns:
    """Where a layout's fields are, in rows that share their names."""

    def __init__(self, kind: str, fields: dict[str, Field], positions: dict[str, int]) -> None:
        self.kind = kind
        self.found = positions.keys()
        self.platform = next((site for site, marks in MARKS.items() if marks & self.found), "x")
        self._steps = [(name, position, fields[name]) for name, position in positions.items()]

    def values(self, row: Sequence[Any], moment: Callable[[str], datetime]) -> Values:
        """The row's known values. Raises ValueError, naming the field, at one that is no good."""
        values: Values = {}
        for name, position, field in self._steps:
            cell = row[position]
            if isinstance(cell, list | dict):
                if field.read in (list, cells.links, cells.present):
                    values[name] = field.read(cell)
                continue
            value = _read(name, field, "" if cell is None else tidy(str(cell)), moment)
            if value is not None:
                values[name] = value
        return values


def _read(name: str, field: Field, text: str, moment: Callable[[str], datetime]) -> object:
    read = field.read
    if read is None:
        return text
    if field.words and text.upper() in field.words:
        return field.words[text.upper()]
    if read is list or (len(text) < 8 and text.casefold() in cells.MISSING):
        return field.blank
    return cells.named(name, moment if read is cells.moment else read, text)


@lru_cache(maxsize=128)
def recognise(names: tuple[str, ...]) -> Columns | None:
    """The first layout that these names fit."""
    if _KNOWN.isdisjoint(map(key, names)):
        return None
    for layout, spellings in zip(LAYOUTS, _SPELLINGS, strict=True):
        positions = locate(names, spellings)
        if all(positions.keys() & group for group in layout.needs):
            return Columns(layout.kind, layout.fields, positions)
    return None


@lru_cache(maxsize=64)
def _inner_columns(kind: str, names: tuple[str, ...]) -> Columns:
    fields = PLAYER_FIELDS if kind == "players" else POST_FIELDS
    return Columns(kind, fields, locate(names, _spellings(fields)))


def inner_values(kind: str, record: object) -> Values:
    """Those of one of a match's "players", or of one of the "posts" listed with a profile."""
    row = flattened(record) if isinstance(record, dict) else {"text": record}
    return _inner_columns(kind, tuple(row)).values([*row.values()], cells.moment)


def flattened(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """A JSON object as a row, with names such as "user.id"."""
    row = {prefix + name: value for name, value in record.items()} if prefix else dict(record)
    for name in _nesting(tuple(record)):
        if isinstance(record[name], dict) and prefix.count(".") < 3:
            row.update(flattened(row.pop(prefix + name), f"{prefix}{name}."))
        elif isinstance(record[name], list):
            row[f"{prefix}{name}.list"] = row.pop(prefix + name)
    return row


@lru_cache(maxsize=512)
def _nesting(names: tuple[str, ...]) -> list[str]:
    return [name for name in names if key(name) in _NESTED]


def sought(names: Iterable[str], kinds: Collection[str] = WANTED) -> str:
    """The fields that were found, and those that these kinds of record need."""
    found = plain(", ".join(filter(None, names)), 400) or "no fields"
    wanted = "; ".join(f"for {kind}, {WANTED[kind]}" for kind in kinds)
    return f"Found: {found}. Looked for: {wanted}." if kinds else f"Found: {found}."

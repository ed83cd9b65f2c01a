"""Watch lists and labels from CSV files. A file is taken whole or not at all."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from modbot.desk.core import Desk
from modbot.desk.moderation.labels import Verdict, parse_verdict
from modbot.desk.moderation.watching import Request
from modbot.errors import ModbotError
from modbot.files.list_columns import LABEL_COLUMNS, MEMBER_PREFIX, WATCH_COLUMNS
from modbot.files.table import read_table
from modbot.platforms.naming import parse_target
from modbot.targets import Target

T = TypeVar("T")
Cells = dict[str, str]

_ERRORS_SHOWN = 10


def read_watch_list(path: Path) -> list[Request]:
    def request(cells: Cells) -> Request:
        member_id = cells["member_id"].removeprefix(MEMBER_PREFIX)
        if member_id and not re.fullmatch(r"[1-8]?[0-9]{1,18}", member_id):
            raise ModbotError("the member id is not a whole id.")
        return Request(_target(cells), cells["member"] or None, int(member_id or 0) or None)

    return _whole(path, read_table(path, WATCH_COLUMNS, ["account"]), request)


def read_labels(path: Path) -> list[tuple[Target, Verdict, str]]:
    said: dict[str, Verdict] = {}

    def verdict(cells: Cells) -> tuple[Target, Verdict, str]:
        target, given = _target(cells), parse_verdict(cells["verdict"])
        if said.setdefault(str(target).lower(), given) != given:
            raise ModbotError(f"{target} has a different verdict further up.")
        return target, given, cells["note"]

    return _whole(path, read_table(path, LABEL_COLUMNS, ["account", "verdict"]), verdict)


async def introduce(desk: Desk, path: Path) -> None:
    """Store the names of the accounts that a list gives by their fixed id."""
    rows = [cells for _, cells in read_table(path, LABEL_COLUMNS, ["account"]) if cells["fixed_id"]]
    if names := {_target(cells): cells["account"].rpartition(":")[2] for cells in rows}:
        from modbot.desk.intake import identity

        await desk.write(identity.introduce, names)


def _target(cells: Cells) -> Target:
    written = cells["fixed_id"] or cells["account"]
    if re.fullmatch(r"\d[.,]\d+e\+?\d+|7656119\d{8}00[.,]0+", written, re.IGNORECASE):
        raise ModbotError(f"a spreadsheet has rounded the id {written}. Format the column as text.")
    if re.fullmatch(r"\d{1,3}([,. '\u00a0\u202f])\d{3}(\1\d{3})*", written):
        written = re.sub(r"\D", "", written)
    return parse_target(re.sub(r"^'?(\d+)(?:[.,]0+)?$", r"\1", written))


def _whole(path: Path, rows: Iterable[tuple[int, Cells]], parse: Callable[[Cells], T]) -> list[T]:
    parsed, errors = [], []
    for line, cells in rows:
        try:
            parsed.append(parse(cells))
        except ModbotError as error:
            errors.append(f"{path}, line {line}: {error}")
    if errors:
        more = [f"and {len(errors) - _ERRORS_SHOWN:,} more"] * (len(errors) > _ERRORS_SHOWN)
        raise ModbotError("\n".join([*errors[:_ERRORS_SHOWN], *more, "Nothing was changed."]))
    if not parsed:
        raise ModbotError(f"{path} has no rows.")
    return parsed

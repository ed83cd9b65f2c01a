import csv
import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from modbot.cli.common import Json, listing, print_json
from modbot.errors import ModbotError
from modbot.text import spreadsheet_cell


def export(
    table: Annotated[Literal["cases", "labels", "watches", "history"], typer.Argument()] = "cases",
    out: Annotated[Path | None, typer.Option(help="Default: standard output.")] = None,
    as_json: Json = False,
) -> None:
    """Write what is stored as CSV, safe to open in a spreadsheet."""
    from modbot.desk.moderation import exporting

    if out and out.is_file() and not _is_export(out, exporting.COLUMNS[table]):
        raise ModbotError(f"{out} exists and is no export of {table}. Choose another name.")
    rows = listing(lambda desk: desk.read(exporting.export, table))
    as_json = as_json or (out is not None and out.suffix.lower() in (".json", ".jsonl"))
    with ExitStack() as stack:
        if out:
            out.touch(mode=0o600)
            # Spreadsheets take a file for UTF-8 only if it starts with the mark.
            file = out.open("w", encoding="utf-8" if as_json else "utf-8-sig", newline="")
            stack.enter_context(redirect_stdout(stack.enter_context(file)))
        if as_json:
            print_json(rows)
        else:
            writer = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
            sys.stdout.write(",".join(exporting.COLUMNS[table]) + "\n")
            writer.writerows(map(_cell, row.values()) for row in rows)


def _is_export(path: Path, columns: Sequence[str]) -> bool:
    """Or empty. Its first line is our header, or a JSON row that opens with our first columns."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        line = file.readline(1 << 20).strip()
    if line.startswith("{"):
        return all(f'"{name}":' in line for name in columns[:4])
    names = line.split(",")
    return not path.stat().st_size or (len(names) > 1 and set(names) <= set(columns))


def _cell(value: Any) -> Any:
    text = " ".join(value) if isinstance(value, list) else value
    return spreadsheet_cell(text) if isinstance(text, str) else value

"""Where a scan's output goes: rows to standard output; the rest to standard error."""

import sys
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec
import typer

from modbot.cli.scan.rows import Kind
from modbot.files.stream import BadRecord
from modbot.text import plain
from modbot.units import count

if TYPE_CHECKING:
    from rich.progress import Progress


class Output:
    def __init__(self, paths: Sequence[str], *, as_json: bool, only_flagged: bool) -> None:
        # A picture's id is its path as it was typed, which `Path` tidies.
        self.as_given = {str(Path(path)): path for path in paths}
        self._as_json = as_json
        self._only_flagged = only_flagged
        self._bar = _progress_bar([*map(Path, paths)]) if sys.stderr.isatty() else None
        self._header = ""
        self._tallies: dict[Kind, Counter[str]] = {}
        self._bad_records = self._bad_files = 0

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    @property
    def failed(self) -> bool:
        """A file could not be read to its end, or there were records but none could be read."""
        return bool(self._bad_files or (self._bad_records and not self._tallies))

    def advance(self, size: int) -> None:
        if self._bar:
            self._bar.advance(self._bar.task_ids[0], size)

    def set_progress(self, done: int, total: int | None = None) -> None:
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done, total=total)

    def bad(self, record: BadRecord) -> None:
        self._bad_files += record.line is None
        self._bad_records += record.line is not None
        self.note(str(record))

    def note(self, text: str) -> None:
        self._print(plain(text, 1500), err=True)

    def show(self, kind: Kind, records: Sequence[Any], results: Sequence[Any]) -> None:
        outcomes = [*map(attrgetter(kind.field), results)]
        if outcomes:
            self._tallies.setdefault(kind, Counter()).update(outcomes)
        if self._only_flagged:
            flagged = [outcome == kind.outcomes[0] for outcome in outcomes]
            records, results = [*compress(records, flagged)], [*compress(results, flagged)]
        if self._as_json:
            self._print(msgspec.json.Encoder().encode_lines(map(kind.json, records, results)))
        elif results:
            if kind.header != self._header:
                self._header = kind.header
                self._print(typer.style(kind.header, bold=True))
            self._print("\n".join(map(kind.line, records, results)))

    def summarise(self, closing: str) -> None:
        said = []
        for kind, tally in self._tallies.items():
            parts = ", ".join(f"{tally[outcome]:,} {outcome}" for outcome in kind.outcomes)
            said.append(f"{count(tally.total(), *kind.nouns)}: {parts}.")
        if closing and said:
            said.append(closing)
        said = said or ["No records were read."]
        if self._bad_records:
            said.append(f"{count(self._bad_records, 'record')} could not be read.")
        self._print(" ".join(said), err=True)

    def _print(self, text: str | bytes, *, err: bool = False) -> None:
        in_the_way = self._bar if err or sys.stdout.isatty() else None
        if in_the_way:
            in_the_way.stop()
        typer.echo(text, nl=isinstance(text, str), err=err)
        if in_the_way:
            in_the_way.start()


def _progress_bar(paths: Sequence[Path]) -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
    )
    bar.add_task("Scanning", total=sum(p.stat().st_size for p in paths if p.is_file()) or None)
    return bar

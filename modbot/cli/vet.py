import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from modbot.cli.common import Json, at_desk, operator, print_json
from modbot.errors import ModbotError
from modbot.text import plain

if TYPE_CHECKING:
    from modbot.files.sign_ups.sheet import SignUpSheet

_SHEETS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")


def vet(
    players: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYER... | SHEET",
            help="Ids or links; or a sheet, as CSV, .xlsx or a Google Sheets address.",
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(help="Write the sheet here, with results and figures for a draft."),
    ] = None,
    season: Annotated[
        str | None, typer.Option(help="Also watch them all, as the season of this name.")
    ] = None,
    stand_in: Annotated[
        str | None, typer.Option(help='Also approve them to stand in for this team, or "any".')
    ] = None,
    night: Annotated[
        str, typer.Option(help="The stand-in's night, such as 2027-06-30. Default: tonight.")
    ] = "",
    column: Annotated[
        list[str] | None,
        typer.Option(help='Overrule a guessed column, as in mmr=E or "name=Discord ID".'),
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Look up even those looked up in the last day.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Vet players' whole histories against the league's rules.

    After an interruption, or when the day's calls are spent, run it again: it goes on where it
    stopped.
    """
    from rich.console import Console

    from modbot.desk.league import results, vetting
    from modbot.files.sign_ups import vetted_copy

    sheet = _sheet(players, column or [])
    if out:
        vetted_copy.require_writable(out)
        vetted_copy.require_vetted_or_new(out, Path(players[0] if sheet.columns else ""))
    if sheet.columns:
        _tell(results.columns_read(sheet))

    vet_ = partial(vetting.vet, sign_ups=sheet.entries, origin=sheet.origin)
    orders, interrupted = vetting.Orders(operator(), season, stand_in, night), False
    try:
        rows, unfinished, done = at_desk(
            partial(vet_, progress=_progress, orders=orders, fresh=fresh)
        )
    except KeyboardInterrupt:
        interrupted = True
        rows, unfinished, _ = at_desk(partial(vet_, stopped="Vetting was stopped."))
        done = ["Nobody was entered or approved."] if season or stand_in else []
    _tell()
    if as_json:
        print_json(rows)
    else:
        console = Console(highlight=False, width=None if sys.stdout.isatty() else 10_000)
        for row in rows:
            console.print(results.row_text(row))
    if out:
        write = partial(results.write_sheet, sheet, rows)
        _tell(at_desk(lambda desk: results.save(desk, sheet.origin.key, out, write)))
    _tell(results.tally(rows), unfinished, *done, f"Wrote {out}." if out else "")
    if interrupted:
        raise typer.Exit(130)


def _sheet(written: list[str], columns: list[str]) -> "SignUpSheet":
    from modbot.desk.league.sheets import is_shared, shared_sheet
    from modbot.files.sign_ups.sheet import read_sign_ups, sheet_of

    if not any(it.lower().endswith(_SHEETS) or is_shared(it) or _is_file(it) for it in written):
        return sheet_of(written)
    if len(written) > 1:
        raise ModbotError("Give one sheet, or players, but not both.")
    if is_shared(written[0]):
        return at_desk(lambda desk: shared_sheet(desk, written[0], columns))
    if not _is_file(written[0]):
        raise ModbotError(f"There is no file {written[0]}.")
    return read_sign_ups(Path(written[0]), columns)


def _is_file(written: str) -> bool:
    return len(written) < 4000 and "://" not in written and Path(written).exists()


def _progress(line: str) -> None:
    start, end = ("\r\x1b[K", "") if sys.stderr.isatty() else ("", "\n")
    print(start + line, end=end, file=sys.stderr, flush=True)


def _tell(*lines: str) -> None:
    """On standard error, in place of the progress line."""
    sys.stdout.flush()
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr)
    for line in filter(None, lines):
        print(plain(line), file=sys.stderr)

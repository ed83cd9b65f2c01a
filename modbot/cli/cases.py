"""Looking at cases and subjects."""

from typing import Annotated, Literal

import typer

from modbot.cli.common import (
    Json,
    Subject,
    at_desk,
    listing,
    named,
    print_json,
    print_report,
    print_table,
    say,
)
from modbot.errors import ModbotError
from modbot.platforms.choices import Source
from modbot.units import utc_minute

_TABLE_ROWS = 50


def check(
    target: Annotated[str, typer.Argument(help="An id, a handle or a pasted link.")],
    as_json: Json = False,
) -> None:
    """Look up whatever an id or a link names. A check opens no case."""
    from modbot.desk.moderation import checking

    print_report(at_desk(lambda desk: checking.check(desk, checking.choose(desk, target))), as_json)


def suspects(
    status: Literal["open", "confirmed", "dismissed", "expired", "all"] = "open",
    source: Source | None = None,
    kind: Annotated[str | None, typer.Option(help="Such as scam, raid, bot or feeder.")] = None,
    search: Annotated[str, typer.Option(help="Part of a subject or a member's name.")] = "",
    watched: Annotated[bool, typer.Option("--watched", help="Watched accounts only.")] = False,
    order: Literal["newest", "strongest", "repeats"] = "newest",
    limit: Annotated[int | None, typer.Option(min=1, help="Default: 50, or all as JSON.")] = None,
    as_json: Json = False,
) -> None:
    """List cases."""
    from modbot.desk.cases.kinds import CASE_KINDS
    from modbot.desk.cases.suspects import Query, count_cases, list_cases
    from modbot.desk.moderation.exporting import case_row

    if kind and kind not in CASE_KINDS:
        raise ModbotError(f"There is no kind {kind}. Choose from: {', '.join(CASE_KINDS)}.")
    query = Query(None if status == "all" else status, source, kind, watched, search, order)
    rows = limit or (-1 if as_json else _TABLE_ROWS)
    listed, total = listing(
        lambda desk: desk.read(lambda tx: (list_cases(tx, query, 0, rows), count_cases(tx, query)))
    )
    if as_json:
        print_json(map(case_row, listed))
        return
    if not listed:
        say("No cases." if status == "all" else f"No {status} cases.")
        return
    table = [
        (
            found.subject + (f" ({', '.join(found.members)})" if found.members else ""),
            found.kind + (f", {len(found.accounts)} accounts" if len(found.accounts) > 1 else ""),
            found.verdict or ("snoozed" if found.snoozed else found.status),
            utc_minute(found.updated_at),
            found.summary,
        )
        for found in listed
    ]
    print_table(("Subject", "Kind", "Status", "Updated (UTC)", "Evidence"), table)
    if total > len(listed):
        say(f"and {total - len(listed):,} more; see --limit")


def case(subject: Subject, as_json: Json = False) -> None:
    """Show what is stored about a subject, with its notes and verdicts."""
    from modbot.desk.cases.suspects import dossier

    target = named(subject)
    found = listing(lambda desk: desk.read(dossier, target))
    print_report(found.report, as_json)
    if not as_json:
        for entry in reversed(found.history):
            what = " ".join(filter(None, [entry.action, entry.detail, entry.note]))
            say(f"{utc_minute(entry.at)}  {entry.actor} ({entry.via}): {what}")

"""/suspects, /case and /log."""

import math
from collections.abc import Sequence
from typing import Literal

import discord
import msgspec
from discord import app_commands

from modbot.desk.cases import suspects
from modbot.desk.cases.kinds import CASE_KINDS
from modbot.desk.cases.suspects import Order, Query, Suspect
from modbot.desk.core import Desk
from modbot.desk.reports.building import case_report
from modbot.errors import ModbotError
from modbot.platforms.choices import Source
from modbot.platforms.discord import rendering
from modbot.platforms.discord.case_buttons import case_buttons
from modbot.platforms.discord.commands import naming
from modbot.platforms.discord.commands.naming import Subject
from modbot.platforms.discord.details import details, entry_line
from modbot.platforms.discord.markup import DESCRIPTION, fit, inert, label, moment, subject
from modbot.platforms.discord.rendering import Message
from modbot.platforms.discord.replies import Action, Control, Interaction, answer, lines, update
from modbot.text import plain
from modbot.units import count

_PAGE = 10
_LOG_ENTRIES = 25
# The paging buttons carry the whole query, in 100 characters.
_SEARCH = 40


@app_commands.command(name="suspects", extras={"right": "check"})
@app_commands.autocomplete(kind=naming.kinds)
async def list_suspects(
    interaction: Interaction,
    source: Source | None = None,
    status: Literal["open", "confirmed", "dismissed", "expired", "all"] = "open",
    kind: str | None = None,
    watched: bool = False,
    search: app_commands.Range[str, 1, _SEARCH] = "",
    order: Order = "newest",
) -> None:
    """List cases.

    Args:
        source: Only this source
        status: Open cases, unless you choose otherwise
        kind: Only this kind of case
        watched: Only watched accounts
        search: Part of an id, a handle or a member's name
        order: Newest first, unless you choose otherwise
    """
    if kind and kind not in CASE_KINDS:
        raise ModbotError(f'"{plain(kind, 40)}" is no kind of case. Pick one of the suggestions.')
    text = plain(search).encode("utf-16-le")[: 2 * _SEARCH].decode("utf-16-le", "ignore")
    query = Query(None if status == "all" else status, source, kind, watched, text, order)
    await answer(interaction, *await _page(interaction.client.desk, query, 0))


@app_commands.command(extras={"right": "check"})
async def case(interaction: Interaction, subject: Subject) -> None:
    """Show what is stored about a subject, with its notes and verdicts.

    Args:
        subject: A member, or a case's subject
    """
    dossier = await interaction.client.desk.read(suspects.dossier, subject)
    await answer(interaction, rendering.alert(dossier.report), case_buttons(dossier.report))
    if dossier.history:
        await answer(interaction, details(dossier))


@app_commands.command(extras={"right": "check"})
async def log(interaction: Interaction) -> None:
    """Show who last decided, ordered or changed what."""
    entries = await interaction.client.desk.read(suspects.audit_log, _LOG_ENTRIES)
    text = fit([entry_line(entry, named=True) for entry in entries], DESCRIPTION)
    await answer(interaction, Message("", [{"description": text or "Nothing has been done yet."}]))


async def _page(desk: Desk, query: Query, page: int) -> tuple[Message, Sequence[Control]]:
    total = await desk.read(suspects.count_cases, query)
    pages = math.ceil(total / _PAGE)
    page = max(0, min(page, pages - 1))
    cases = await desk.read(suspects.list_cases, query, page * _PAGE, _PAGE)
    if not cases:
        return lines("No case matches."), []
    embed = {
        "title": count(total, f"{query.status or ''} case".strip()),
        "description": fit([_line(found) for found in cases], DESCRIPTION),
        "footer": {"text": f"Page {page + 1:,} of {pages:,}"},
    }
    options = [
        discord.SelectOption(
            label=label(found.subject, 100),
            value=str(found.case_id),
            description=label(naming.caption(found), 100),
        )
        for found in cases
    ]
    items: list[Control] = [
        discord.ui.Select(custom_id=_OPEN.custom_id(), placeholder="Open a case", options=options)
    ]
    if pages > 1:
        items += [
            _TURN.button("Previous", _pack(query, page - 1), disabled=page == 0),
            _TURN.button("Next", _pack(query, page + 1), disabled=page + 1 == pages),
        ]
    return Message("", [embed]), items


def _line(found: Suspect) -> str:
    snoozed = ", snoozed" if found.snoozed else ""
    return (
        f"{subject(found.subject)} **{inert(naming.caption(found), 120)}**{snoozed}\n"
        f"{inert(found.summary, 120)} · {moment(found.updated_at)}"
    )


def _pack(query: Query, page: int) -> str:
    fields = (page, query.status, query.source, query.kind, int(query.watched), query.order)
    return ",".join([*("" if field is None else str(field) for field in fields), query.search])


async def _turn(interaction: Interaction, packed: str) -> None:
    page, *values = packed.split(",", 6)
    names = ("status", "source", "kind", "watched", "order", "search")
    fields = {"status": None} | {k: v for k, v in zip(names, values, strict=True) if v}
    query = msgspec.convert(fields, Query, strict=False)
    await update(interaction, *await _page(interaction.client.desk, query, int(page)))


async def _open(interaction: Interaction, case_id: str) -> None:
    report = await interaction.client.desk.read(case_report, int(case_id))
    await answer(interaction, rendering.alert(report), case_buttons(report))


_TURN = Action("page", "check", _turn, updates=True)
_OPEN = Action("open", "check", _open)

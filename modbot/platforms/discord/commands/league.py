"""/vet, /link, /bar and the rest of a league's commands."""

import asyncio
import io
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import discord
from discord import app_commands

from modbot.desk.core import Desk
from modbot.desk.league import bars, members, results, roster, sheets, vetting
from modbot.desk.moderation import checking
from modbot.detectors.players.finding import RESULTS
from modbot.errors import ModbotError
from modbot.files.sign_ups.cells import references
from modbot.files.sign_ups.sheet import sheet_of
from modbot.platforms import registry
from modbot.platforms.discord.commands import naming
from modbot.platforms.discord.commands.checks import spend_a_check
from modbot.platforms.discord.commands.naming import Subjects
from modbot.platforms.discord.markup import DESCRIPTION, fit, inert, subject
from modbot.platforms.discord.rendering import Message
from modbot.platforms.discord.replies import (
    Interaction,
    actor,
    answer,
    arguments,
    carry_out,
    lines,
    update,
)
from modbot.platforms.discord.rights import RefusedError
from modbot.platforms.discord.settings import DiscordSettings
from modbot.text import plain

_LARGEST_SHEET = 5 << 20
_PROGRESS_SECONDS = 10


def _one_at_a_time(_: Desk) -> asyncio.Lock:
    """Two runs would share one allowance, and buy the same players twice."""
    return asyncio.Lock()


@app_commands.command(extras={"right": "label"})
async def vet(
    interaction: Interaction,
    sheet: discord.Attachment | None = None,
    players: str | None = None,
    season: str | None = None,
    fresh: bool = False,
    columns: str = "",
    stand_in: str | None = None,
    night: str = "",
) -> None:
    """Vet a sign-up sheet, or a few players, against the league's rules.

    Args:
        sheet: A CSV or .xlsx file. It comes back with results and figures for a draft
        players: Ids or links, separated by spaces, or the address of a Google Sheet
        season: Also watch them all, as the season of this name
        fresh: Look up even those looked up in the last day
        columns: Overrule guessed columns, as in: mmr=E; name=Discord ID
        stand_in: Also approve the players to stand in for this team, or "any"
        night: The stand-in's night, such as 2027-06-30. Default: tonight
    """
    if (sheet is None) == (players is None):
        raise ModbotError("Give either a sheet or players.")
    if sheet and sheet.size > _LARGEST_SHEET:
        raise ModbotError(f"A sheet may have {_LARGEST_SHEET >> 20} MB at most.")
    # A stand-in is wanted at once, and costs two calls.
    lock = asyncio.Lock() if stand_in else interaction.client.desk.shared(_one_at_a_time)
    if lock.locked():
        raise RefusedError("Somebody's vetting is under way. Try again when it has finished.")
    async with lock:
        desk, typed, name = interaction.client.desk, players or "", "vetted.xlsx"
        choices = re.split(r"[;,]\s*(?=\w+\s*=)", columns) if columns.strip() else []
        if sheet:
            read = await sheets.uploaded_sheet(await sheet.read(), sheet.filename, choices)
            name = name if read.workbook else "vetted.csv"
        elif sheets.is_shared(typed):
            read = await sheets.shared_sheet(desk, typed, choices)
        else:
            read, name = sheet_of(references(typed) or [typed]), "vetted.csv"
        orders = vetting.Orders(actor(interaction), season, stand_in, night)
        said = ["Reading the sheet."]
        showing = asyncio.create_task(_show_progress(interaction, said))
        try:
            done = await vetting.vet(
                desk, read.entries, said.append, origin=read.origin, orders=orders, fresh=fresh
            )
        finally:
            showing.cancel()
    said = [results.tally(done.rows), done.unfinished]
    said += [results.columns_read(read)] if read.columns else []
    message = Message(lines(*filter(None, said), *done.done).content, _needing_a_look(done))
    vetted = await asyncio.to_thread(_written, name, partial(results.write_sheet, read, done.rows))
    await _deliver(interaction, message, vetted, name)


def _written(name: str, write: Callable[[Path], None]) -> bytes:
    with tempfile.TemporaryDirectory(prefix="modbot-") as folder:
        write(Path(folder, name))
        return Path(folder, name).read_bytes()


async def _show_progress(interaction: Interaction, said: list[str]) -> None:
    with suppress(discord.HTTPException):
        while True:
            await asyncio.sleep(_PROGRESS_SECONDS)
            await update(interaction, lines(said[-1]))


def _needing_a_look(done: vetting.Vetting) -> list[dict[str, str]]:
    rows = sorted(done.rows, key=lambda row: RESULTS.index(row.result))
    listed = [
        " ".join([f"**{row.result}**", inert(row.name, 60), *map(subject, row.accounts[:1])])
        + "".join(f"\n- {inert(reason, 550)}" for reason in results.reasons(row)[:3])
        for row in rows
        if row.result != "pass"
    ]
    return [{"description": fit(listed, DESCRIPTION)}] if listed else []


async def _deliver(interaction: Interaction, message: Message, sheet: bytes, name: str) -> None:
    """A long sheet outlasts the 15 minutes in which a command can be answered."""
    sent, client = arguments(message), interaction.client
    with suppress(discord.HTTPException):
        file = discord.File(io.BytesIO(sheet), name)
        await interaction.edit_original_response(**sent, attachments=[file])
        return
    try:
        await interaction.user.send(**sent, file=discord.File(io.BytesIO(sheet), name))
    except discord.HTTPException:
        found = client.desk.config.of(DiscordSettings).routes
        if not found:
            raise
        route = max(found, key=lambda each: registry.games().name in each.sources)
        channel = client.get_partial_messageable(route.channel_id)
        await channel.send(**sent, file=discord.File(io.BytesIO(sheet), name))


@app_commands.command(extras={"right": "member"})
async def link(interaction: Interaction, accounts: str = "") -> None:
    """Declare your Dota accounts for the moderators, or see whether you meet the league's rules.

    Args:
        accounts: Your Dotabuff, OpenDota or Steam links, with spaces between. Omit to check
    """
    spend_a_check(interaction)
    desk, user = interaction.client.desk, interaction.user
    if accounts.strip():
        written = (references(accounts) or [accounts])[: members.MOST_LINKS + 1]
        named = list(dict.fromkeys([await checking.named(desk, each) for each in written]))
        said = await desk.write(members.link, actor(interaction), user.id, user.display_name, named)
        said.append("/link alone shows whether you meet the league's rules.")
    else:
        rows = await vetting.vet_member(desk, actor(interaction), user.id)
        said = [line for row in rows for line in results.own_eligibility(row)]
    await answer(interaction, lines(*said))


@app_commands.command(extras={"right": "member"})
async def unlink(interaction: Interaction, account: str) -> None:
    """Take back an account that you linked by mistake.

    Args:
        account: Its link or id
    """
    spend_a_check(interaction)
    target = await checking.named(interaction.client.desk, account)
    await carry_out(interaction, members.unlink, interaction.user.id, target)


@app_commands.command(extras={"right": "label"})
@app_commands.autocomplete(accounts=naming.watched)
async def bar(interaction: Interaction, accounts: Subjects, reason: str, until: str = "") -> None:
    """Bar an account from the league: it then fails vetting, under any name.

    Args:
        accounts: Ids or links, or a member, for all of their linked accounts
        reason: Why. Vetting shows it
        until: A date such as 2027-06-30, or a length such as 90 days. Default: no end
    """
    await carry_out(
        interaction, lambda tx, who: [bars.bar(tx, who, it, reason, until) for it in accounts]
    )


@app_commands.command(extras={"right": "label"})
async def unbar(interaction: Interaction, accounts: Subjects) -> None:
    """Lift a bar.

    Args:
        accounts: Ids or links, or a member
    """
    await carry_out(interaction, lambda tx, who: [bars.unbar(tx, who, it) for it in accounts])


@app_commands.command(name="roster", extras={"right": "check"})
async def show_roster(
    interaction: Interaction, season: str | None = None, export: bool = False
) -> None:
    """List the league's players who are barred, break a rule or need a look.

    Args:
        season: Only the players of this season
        export: Attach all of them as a workbook for captains
    """
    desk, file = interaction.client.desk, None
    rows = await desk.read(roster.roster, season)
    if export:
        book = await asyncio.to_thread(_written, "roster.xlsx", partial(results.write_roster, rows))
        file = discord.File(io.BytesIO(book), "roster.xlsx")
    listed = [
        f"**{row.result}** {inert(row.member, 60)} {subject(row.account)} {inert(row.gist)}"
        for row in rows
        if row.result != "pass"
    ]
    seasons = (await desk.read(members.seasons)).items()
    head = [
        results.tally(rows),
        *(f'Season "{name}": {size:,} accounts.' for name, size in seasons),
    ]
    embeds = [{"description": fit(listed, DESCRIPTION)}] if listed else []
    await answer(interaction, Message(lines(*head).content, embeds), file=file)


@app_commands.command(name="end-season", extras={"right": "label"})
async def end_season(interaction: Interaction, season: str) -> None:
    """Stop watching the accounts that a season's sheet added.

    Args:
        season: As given to /vet. /roster lists them
    """
    await carry_out(interaction, members.end_season, plain(season))

"""For a check: who played a match, and a ticket game beside its player's own history."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from modbot.desk.cases.lineups import seat_ref
from modbot.desk.core import EVIDENCE_LIFE, Desk, Transaction
from modbot.desk.league.account import Account
from modbot.desk.league.ticket_games import appearances, seated, stored_usual
from modbot.desk.reports.report import Basis, Card, Report
from modbot.detectors.heroes import hero_name
from modbot.detectors.matches.eligibility import is_private
from modbot.detectors.matches.record import Match
from modbot.detectors.players.finding import day
from modbot.detectors.players.record import DIRE, History, Lineup
from modbot.detectors.players.ringers import likenesses, usual_of
from modbot.detectors.players.summary import Usual
from modbot.errors import ModbotError
from modbot.model_files.players import player_model
from modbot.platforms.dota.opendota import OpenDotaClient
from modbot.store import evidence
from modbot.targets import Target
from modbot.text import plain
from modbot.units import count

_GAMES_SHOWN = 3
_SINCE = "That was when the game was checked; today's teams and rules find nothing."


async def _ticket_of(desk: Desk, client: OpenDotaClient) -> dict[int, int]:
    """By match id. A history does not say which games were a league's."""
    tickets = desk.config.league.tickets
    return {id_: ticket for ticket in tickets for id_ in await client.league_matches(ticket)}


async def own_ticket_games(desk: Desk, client: OpenDotaClient, history: History) -> list[str]:
    """A sentence on each of the player's latest."""
    recent = np.flatnonzero(~history.matchmade & (history.start > desk.clock() - EVIDENCE_LIFE))
    try:
        listed = await _ticket_of(desk, client) if len(recent) else {}
    except ModbotError as error:
        return [f"Its ticket games could not be listed: {error}"]
    said, norms = [], player_model().norms
    for at in [at for at in recent[::-1] if history.games[at].match_id in listed][:_GAMES_SHOWN]:
        usual = usual_of(history[:at], norms)
        found = likenesses([(history[at : at + 1], usual)], norms)[0] if usual else None
        game = f"Ticket game match:{history.games[at].match_id}, {day(history.start[at])}"
        said.append(f"{game}. {found or 'Too few earlier games to compare it with.'}")
    return said


async def habits_wanted(
    desk: Desk, client: OpenDotaClient, match: Match
) -> dict[Target, Usual | None]:
    """For a ticket game, those of its players who have no history stored: a call for each."""

    async def fetched(target: Target) -> Usual | None:
        try:
            history = await asyncio.to_thread(History.of, await client.history(int(target.name)))
        except ModbotError:
            return None
        return usual_of(history[history.start < (match.start_time or 0)], player_model().norms)

    if is_private(match) and not match.leagueid:
        with suppress(ModbotError):
            match.leagueid = (await _ticket_of(desk, client)).get(match.match_id)
    wanted = await desk.read(_unknown, match) if match.leagueid else []
    return dict(zip(wanted, await asyncio.gather(*map(fetched, wanted)), strict=True))


def _unknown(tx: Transaction, match: Match) -> list[Target]:
    return [each for each in seated(tx, match).values() if not stored_usual(tx, each)]


def add_players(
    tx: Transaction,
    report: Report,
    match: Match,
    lineup: Lineup,
    fetched: Mapping[Target, Usual | None],
) -> None:
    facts, accused = [], []
    found = {each.seat: each for each in appearances(tx, match, lineup, fetched)}
    for seat, player in sorted(enumerate(match.players), key=lambda pair: pair[1].slot or 0):
        side = "Dire" if (player.slot or 0) >= DIRE else "Radiant"
        label, said = f"{side} {hero_name(player.hero_id or 0)}", "anonymous"
        if each := found.get(seat):
            said = _named(tx, each.target, lineup.players[seat].personaname)
            if match.leagueid and each.kind:
                accused.append(f"{said}: {' '.join(each.reasons)}")
            elif report.status in ("open", "confirmed"):
                for item in evidence.of_event(tx.db, seat_ref(match.match_id, seat)):
                    then = " ".join(json.loads(item.detail or "{}").get("reasons", ()))
                    accused += [f"{said}: {then} {_SINCE}"] * (not item.cleared_by)
            if match.leagueid:
                said += f". {each.likeness or 'No history to compare it with.'}"
        facts.append((label, said))
    report.card, report.reasons = Card("Players", facts, None, [], tx.now), accused + report.reasons
    if accused:
        report.offer(Basis.FINDING, "lineup", f"{count(len(accused), 'player')} to ask about")


def _named(tx: Transaction, target: Target, steam_name: str | None) -> str:
    account = Account(tx, target)
    name = account.watch.member_name if account.watch else ""
    team = account.entrants[-1].team if account.entrants else ""
    known = ", ".join(filter(None, [name or plain(steam_name or "", 40), team]))
    return f"{target} ({known})" if known else str(target)

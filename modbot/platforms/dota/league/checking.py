"""Checking one player: the card from the whole history, and any suspect game among the latest."""

import asyncio
from collections import Counter

from modbot.desk.core import Desk, Transaction
from modbot.desk.intake.matches import judge_matches
from modbot.desk.league.account import Account
from modbot.desk.league.card import add_player
from modbot.desk.league.records import cleared_until
from modbot.desk.reports.building import subject_report
from modbot.desk.reports.matches import link_to, scoreboard
from modbot.desk.reports.report import Basis, Occurrence, Report
from modbot.detectors.matches.record import Match
from modbot.detectors.matches.repeats import Offence, beyond_chance
from modbot.detectors.players.conduct import suspect
from modbot.detectors.players.finding import day
from modbot.detectors.players.record import History
from modbot.errors import ModbotError, ServiceError
from modbot.platforms.dota.checks import blamed_names, check_client
from modbot.platforms.dota.league.fetching import PlayerFetch
from modbot.platforms.dota.league.lineups import own_ticket_games
from modbot.platforms.dota.league.steam_accounts import account_facts
from modbot.store import subjects
from modbot.store.league import PlayerRecord
from modbot.targets import Target
from modbot.units import count

_LATEST = 20


async def check_player(desk: Desk, account: int) -> Report:
    """Stores nothing."""
    target, client = Target("dota", str(account)), desk.shared(check_client)
    draft = PlayerRecord(desk.clock(), (await account_facts(desk, [account])).get(account))
    fetch = PlayerFetch(desk, client, target, draft, keep=False)
    failures: list[BaseException] = []
    try:
        await fetch.buy()
    except ServiceError as error:
        if draft.findings is None:
            raise
        failures.append(error)
    history = fetch.history or History.of([])
    cleared = await desk.read(cleared_until, target)
    latest = history[history.real][-_LATEST:]
    latest = latest[latest.start >= cleared]
    asked = (client.match(match_id) for match_id in latest[suspect(latest)].match_ids())
    played = []
    for had in await asyncio.gather(*asked, return_exceptions=True):
        if isinstance(had, Match):
            played.append(had)
        elif isinstance(had, ModbotError):
            failures.append(had)
        else:
            raise had
    report = await desk.read(_report, target, await fetch.finish(), latest.match_ids(), played)
    report.reasons += await own_ticket_games(desk, client, history)
    if failures:
        missing = count(len(failures), "suspect match", "suspect matches")
        report.reasons.append(f"{missing} could not be had: {failures[0]}")
    return report


def _report(
    tx: Transaction,
    target: Target,
    record: PlayerRecord,
    latest: tuple[int, ...],
    played: list[Match],
) -> Report:
    subject = subjects.find(tx.db, target)
    report = (
        subject_report(tx, subject, with_card=False)
        if subject
        else Report(str(target), "dota", "unflagged", "")
    )
    offences = _offences(tx, report, int(target.name), latest, played)
    add_player(tx, report, target, record)
    blamed = f"To blame in {len(offences)} of its last {count(len(latest), 'game')}"
    if report.status in ("open", "confirmed") or report.accused_in_ring:
        if offences:
            counts = "The case counts only the games that the bot has seen while running."
            report.reasons.append(f"{blamed}, as listed just now. {counts}")
    elif beyond_chance(offences):
        kind = Counter(offence.kind for offence in offences).most_common(1)[0][0]
        report.offer(Basis.MANY_GAMES, kind, f"{blamed}: too many for chance")
    elif offences:
        report.offer(Basis.FEW_GAMES, "inconclusive", f"{blamed}: too few for a case")
    if report.verdict == "dismissed" and (dismissal := Account(tx, target).dismissal).at:
        report.reasons.append(f"What the verdict of {day(dismissal.at)} cleared is not counted.")
    return report


def _offences(
    tx: Transaction, report: Report, account: int, latest: tuple[int, ...], played: list[Match]
) -> list[Offence]:
    """Puts each on the report as well. `played` is oldest first."""
    offences = []
    for match, result in zip(played, judge_matches(tx, played), strict=True):
        slots = [player.slot for player in match.players if player.account_id == account]
        if result.status != "flagged" or not result.kind or set(slots).isdisjoint(result.culprits):
            continue
        position = latest.index(match.match_id) + 1
        offences.append(Offence(match.match_id, result.kind, result.score or 0, position))
        target = Target("match", str(match.match_id))
        report.reasons, report.links = list(result.reasons), link_to(target)
        report.scoreboard = scoreboard(tx, match, result, blamed_names(tx, match, result))
        if all(known.title != str(target) for known in report.occurrences):
            when = match.start_time or tx.now
            found = Occurrence(when, result.kind, str(target), [*result.reasons], link_to(target))
            report.occurrences.insert(0, found)
            report.occurrence_count += 1
    return offences

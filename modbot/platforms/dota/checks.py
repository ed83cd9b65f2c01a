"""Checking a match through OpenDota, and a vanity name through Steam."""

from contextlib import suppress

from modbot.desk.core import Desk, Transaction
from modbot.desk.intake.matches import judge_matches
from modbot.desk.reports.building import add_case, stored_report
from modbot.desk.reports.matches import match_report
from modbot.desk.reports.report import Report
from modbot.detectors.matches.record import Match
from modbot.detectors.matches.result import MatchResult
from modbot.errors import ModbotError, NotFoundError
from modbot.platforms.dota import opendota_quota
from modbot.platforms.dota.league import lineups
from modbot.platforms.dota.opendota import OpenDotaClient
from modbot.platforms.dota.settings import DotaSettings
from modbot.platforms.dota.steam_pace import steam_client
from modbot.store import cases, forgotten, subjects
from modbot.targets import Target


def check_client(desk: Desk) -> OpenDotaClient:
    """For `desk.shared`, so that checks share the matches that it remembers."""
    return opendota_quota.client(desk, "check")


async def resolve_vanity(desk: Desk, name: str) -> Target:
    if not desk.config.of(DotaSettings).steam_key:
        raise ModbotError(
            "A vanity name needs a Steam key (MODBOT_STEAM_KEY). Without one, paste the player's "
            "Dotabuff or OpenDota link, or their friend id."
        )
    return Target("dota", str(await steam_client(desk).resolve_vanity(name)))


async def check_match(desk: Desk, match_id: int) -> Report:
    # The feed holds matches that OpenDota does not know.
    try:
        match, lineup = await desk.shared(check_client).whole_match(match_id)
    except ModbotError:
        with suppress(NotFoundError):
            return await desk.read(stored_report, Target("match", str(match_id)))
        raise
    habits = await lineups.habits_wanted(desk, desk.shared(check_client), match)
    report = await desk.read(_report_match, match)
    await desk.read(lineups.add_players, report, match, lineup, habits)
    return report


def blamed_names(tx: Transaction, match: Match, result: MatchResult) -> dict[int | None, str]:
    return {
        player.slot: f"dota:{player.account_id}"
        for player in match.players
        if player.slot in result.culprits
        and player.account
        and not forgotten.holds(tx.db, "dota", str(player.account_id))
    }


def _report_match(tx: Transaction, match: Match) -> Report:
    (result,) = judge_matches(tx, [match])
    report = match_report(tx, match, result, blamed_names(tx, match, result))
    subject = subjects.by_key(tx.db, "match", str(match.match_id))
    if subject and (case := cases.of_subject(tx.db, subject.id)):
        add_case(tx, report, case)
    return report

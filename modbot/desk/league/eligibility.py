"""Who may play in a ticket game: the season's entrants, for their own teams, and stand-ins."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from modbot.desk.cases.lineups import games_naming
from modbot.desk.cases.reconciling import reconcile_cases
from modbot.desk.core import Actor, Transaction
from modbot.desk.league.account import BARRED_ELSEWHERE, Account
from modbot.desk.league.assessment import assess_sign_up
from modbot.desk.moderation.labels import known_subject
from modbot.detectors.players.finding import listing
from modbot.errors import ModbotError
from modbot.store import evidence, forgotten, history, league
from modbot.store.sign_ups import SignedUp
from modbot.targets import Target
from modbot.text import plain
from modbot.units import DAY, HOUR, utc_minute

# Admins often enter a season on the morning after its first games.
_ENTERED_LATE = DAY
# A side is a team's if this many of its players are.
_MOST_OF_A_SIDE = 3
# An approval also covers a game that is under way, or has just ended.
_APPROVED_LATE = 4 * HOUR
# From this time UTC, 24 hours hold that date's evening from Australia to the Americas.
_NIGHT_BEGINS = 8 * HOUR
# The objections that an approval answers.
_EXCUSABLE = {"unregistered", "wrong_team"}


class Objection(NamedTuple):
    kind: Literal["barred", "unregistered", "over_rank", "wrong_team"]
    reason: str


def objections(
    tx: Transaction, sides: Sequence[Sequence[Target]], at: float
) -> dict[Target, list[Objection]]:
    """Why accounts should not have been in a game that began `at`. None outside a season."""
    began = league.season_began(tx.db)
    if began is None or at < began - _ENTERED_LATE:
        return {}
    # Bars, medals and declared MMRs count as they stood at the time.
    then, found = replace(tx, now=at), {}
    for side in sides:
        known = [Account(then, each) for each in side if not forgotten.holds(tx.db, *each)]
        teams = {account: _teams(account) for account in known}
        named = Counter(team for own in teams.values() for team in own if team)
        playing = [team for team, players in named.items() if players >= _MOST_OF_A_SIDE]
        for account, own in teams.items():
            found[account.target] = list(_objections(account, own, playing))
    return {target: reasons for target, reasons in found.items() if reasons}


def _objections(account: Account, teams: set[str], playing: list[str]) -> Iterator[Objection]:
    """A bar and the cap are the person's, whichever of their accounts played."""
    tx, signed, records = account.tx, account.sign_up, {}
    signed.guessed = [each for each in signed.guessed if each != str(account.target)]
    declared = (it for it in account.sign_ups if it.main == signed.main and it.since <= tx.now)
    if signed.since > tx.now and (earlier := next(declared, None)):
        signed.mmr, signed.tier = earlier.mmr, earlier.tier
    for target in signed.accounts:
        record = Account(tx, target).stored.record
        if record and record.former and tx.now < record.former[0]:
            record.profile, records[target] = record.former[1], record
    if playing:
        put_under_cap(tx, signed, playing[0])
    found = assess_sign_up(tx, signed, records).findings
    if any(each.kind == "barred" and (each.since or 0) <= tx.now for each in found):
        yield Objection("barred", account.bar.in_public if account.bar else BARRED_ELSEWHERE)
    yield from [Objection("over_rank", it.reason) for it in found if it.kind == "over_rank"][:1]
    if not teams:
        yield Objection(
            "unregistered", "Is on no sheet of the season, and is no approved stand-in."
        )
    elif playing and "" not in teams and teams.isdisjoint(playing):
        own = f"{'entered' if account.entrants else 'approved'} for {listing(sorted(teams))}"
        yield Objection("wrong_team", f"Played for {playing[0]}, but is {own}.")


def put_under_cap(tx: Transaction, signed: SignedUp, team: str) -> None:
    """A stand-in, too, plays under the cap of the team's division."""
    signed.division = league.teams(tx.db).get(team) or signed.division


def _teams(account: Account) -> set[str]:
    """Those that it may play for, where "" is any. Empty if it may not play."""
    own = {each.team for each in account.entrants}
    return (own - {""} or own) | league.stand_in_teams(account.tx.db, account.id, account.tx.now)


def stand_in_terms(tx: Transaction, team: str, night: str) -> tuple[str, float]:
    """The team as the season spells it, or "" for "any"; and when the approval begins."""
    known = {name.casefold(): name for name in league.teams(tx.db)}
    wanted = " ".join(team.casefold().split())
    if known and wanted not in (*known, "any"):
        teams = plain(", ".join(sorted(known.values())), 600)
        raise ModbotError(
            f'No team is called "{plain(team, 60)}". Write "any", or one of: {teams}.'
        )
    if not night:
        return known.get(wanted, ""), tx.now - _APPROVED_LATE
    try:
        date = datetime.strptime(night.strip(), "%Y-%m-%d").replace(tzinfo=UTC)
    except ValueError:
        raise ModbotError(
            f'"{plain(night, 40)}" is no date. Write one such as 2027-06-30.'
        ) from None
    return known.get(wanted, ""), date.timestamp() + _NIGHT_BEGINS


def approve_stand_in(
    tx: Transaction, actor: Actor, target: Target, team: str, night: str = ""
) -> str:
    """For 24 hours. It lifts neither a bar nor the cap."""
    team, since = stand_in_terms(tx, team, night)
    subject = known_subject(tx, target)
    league.put_stand_in(tx.db, subject.id, team, since, since + DAY)
    terms = f"for {team or 'any team'}, from {utc_minute(since)} to {utc_minute(since + DAY)} UTC"
    entry_id = history.add(tx.db, tx.now, actor, "stand-in", subject.id, terms)
    left = list(_objections(Account(tx, target), {""}, [team] if team else []))
    # A stranger's medal was not known when their game was checked.
    if all(each.kind != "over_rank" for each in left):
        _excuse(tx, subject.id, since, since + DAY, entry_id)
    return f"{target}: may stand in {terms}." + "".join(
        f" A game will still be reported: {each.reason}" for each in left
    )


def _excuse(tx: Transaction, subject_id: int, since: float, until: float, entry_id: int) -> None:
    """For a stand-in who was approved only after the game."""
    for item in evidence.live(tx.db, subject_id, since, limit=-1):
        rules = json.loads(item.detail or "{}").get("rules", ())
        if item.kind == "ineligible" and item.at < until and _EXCUSABLE.issuperset(rules):
            evidence.clear_event(tx.db, item.ref, entry_id)
    reconcile_cases(tx, [subject_id, *games_naming(tx, subject_id)])

"""Vetting players, or a whole sign-up sheet, against the league's rules."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from modbot.desk.core import Actor, Desk, Transaction
from modbot.desk.league import eligibility, members, people
from modbot.desk.league.account import Account
from modbot.desk.league.assessment import Assessment, assess_sign_up, standing_sign_up
from modbot.desk.league.entries import read_entries
from modbot.desk.league.records import LookUps
from modbot.desk.moderation import checking
from modbot.desk.reports.building import subject_report
from modbot.errors import ModbotError
from modbot.files.sign_ups.sheet import Origin, SignUp, sheet_of
from modbot.platforms import registry
from modbot.store import settings, subjects
from modbot.store.sign_ups import SignedUp
from modbot.targets import Target
from modbot.units import DAY, MINUTE

# When each sheet's vetting began, for those that were cut short.
_UNFINISHED = "vetting unfinished"
_FRESH, _RESUMABLE = DAY, 7 * DAY
# A player who was told to go public is asked about again soon.
_FRESH_WITHOUT_GAMES = 10 * MINUTE


class Orders(NamedTuple):
    """What to do with the players once they are vetted."""

    actor: Actor
    season: str | None = None
    # The team that they may stand in for, and on which date if not tonight.
    stand_in: str | None = None
    night: str = ""


class Vetting(NamedTuple):
    rows: list[Assessment]
    # Why some accounts were not looked up, and what to do.
    unfinished: str
    # What came of the orders.
    done: Sequence[str] = ()


async def vet(
    desk: Desk,
    sign_ups: Sequence[SignUp],
    progress: Callable[[str], None] = lambda _: None,
    *,
    origin: Origin = Origin(),  # noqa: B008
    orders: Orders | None = None,
    fresh: bool = False,
    stopped: str = "",
) -> Vetting:
    """One row for each sign-up, in order. What was fetched lately is not fetched again.

    With `stopped`, no service is asked, for that reason.
    """
    if orders:
        await desk.read(_check_orders, orders, sign_ups)
    since = await desk.write(_begin, origin, fresh)
    entries = await read_entries(desk, sign_ups, since, progress, stopped)
    entries = await desk.write(_sign_up, origin, entries, orders)
    total = len({target for each in entries for target in each.accounts})
    wanted = await desk.read(_wanted, entries, origin, since, fresh)
    work = LookUps(wanted, since, progress, fresh)
    if stopped:
        work.failures, work.stopped = dict.fromkeys(wanted, stopped), stopped
    elif wanted and not desk.offline:
        await registry.games().look_up_players(desk, work)
    if not work.stopped:
        await desk.write(_note_unfinished, origin, None)
    rows = await desk.read(_rows, entries, work.failures)
    done = await desk.write(_carry_out, orders, entries, rows) if orders else []
    if orders and orders.season:
        rows = await desk.read(_rows, entries, work.failures)
    why = work.stopped or next(iter(work.failures.values()), "")
    missed = f"{len(work.failures):,} of {total:,} accounts could not be looked up."
    return Vetting(
        rows, f"{missed} {why} Vet again to go on from here." * bool(work.failures), done
    )


async def vet_member(desk: Desk, actor: Actor, member_id: int) -> list[Assessment]:
    """The accounts that are theirs by a sheet or a link, each with its alternates."""
    own = await desk.read(members.accounts_of, actor, member_id)
    players = [str(each) for each in own if each.prefix == registry.games().name]
    if not players:
        raise ModbotError("No account is known as yours. Give your profile's link to /link first.")
    sheet = sheet_of(players)
    rows = (await vet(desk, sheet.entries, origin=sheet.origin)).rows
    covered = {each for row in rows for each in row.accounts[1:]}
    return [row for row in rows if row.accounts[0] not in covered]


def _check_orders(tx: Transaction, orders: Orders, sign_ups: Sequence[SignUp]) -> None:
    if orders.stand_in is None and orders.night:
        raise ModbotError("A night needs the team that the player stands in for.")
    if orders.stand_in is not None:
        if orders.season is not None or any(each.row for each in sign_ups):
            raise ModbotError("To approve a stand-in, give the player, and no sheet or season.")
        eligibility.stand_in_terms(tx, orders.stand_in, orders.night)
    if orders.season is not None:
        members.season_name(orders.season)


def _carry_out(
    tx: Transaction, orders: Orders, entries: list[SignedUp], rows: list[Assessment]
) -> list[str]:
    actor, season, team, night = orders
    if team is not None:
        players = (each.accounts[0] for each in entries if each.accounts)
        return [eligibility.approve_stand_in(tx, actor, each, team, night) for each in players]
    return members.start_season(tx, actor, season, rows) if season else []


def _begin(tx: Transaction, origin: Origin, fresh: bool) -> float:
    """Returns since when the work of this sheet's unfinished run is good."""
    since = settings.get(tx.db, _UNFINISHED, {}).get(origin.key, tx.now)
    since = since if 0 <= tx.now - since < _RESUMABLE and not fresh else tx.now
    _note_unfinished(tx, origin, since)
    return float(since)


def _note_unfinished(tx: Transaction, origin: Origin, since: float | None) -> None:
    runs = settings.get(tx.db, _UNFINISHED, {}) | {origin.key: since}
    young = {key: at for key, at in runs.items() if at and tx.now - at < _RESUMABLE}
    settings.put(tx.db, _UNFINISHED, young or None)


def _sign_up(
    tx: Transaction, origin: Origin, entries: list[SignedUp], orders: Orders | None
) -> list[SignedUp]:
    """A player who is on no sheet is vetted as they last signed up."""
    season = members.season_name(orders.season).casefold() if orders and orders.season else ""
    people.remember(tx, origin, entries, season)
    entries = [
        each if each.row or not each.accounts else standing_sign_up(tx, each.accounts[0])
        for each in entries
    ]
    if orders and orders.stand_in is not None:
        team, _ = eligibility.stand_in_terms(tx, orders.stand_in, orders.night)
        for each in entries:
            eligibility.put_under_cap(tx, each, team)
    return entries


def _wanted(
    tx: Transaction, entries: list[SignedUp], origin: Origin, since: float, fresh: bool
) -> list[Target]:
    def is_wanted(target: Target, signed: SignedUp) -> bool:
        record = Account(tx, target).stored.record
        if record is None or fresh:
            return not checking.is_forgotten(tx, target)
        oldest = tx.now - (_FRESH if record.career else _FRESH_WITHOUT_GAMES)
        if origin.is_shared and record.career:
            # A row that has not changed since it was vetted.
            oldest = max(signed.since - _FRESH, tx.now - _RESUMABLE)
        return not min(since, oldest) <= record.at <= tx.now

    return list({it: None for each in entries for it in each.accounts if is_wanted(it, each)})


def _rows(
    tx: Transaction, entries: list[SignedUp], failures: dict[Target, str]
) -> list[Assessment]:
    rows = [assess_sign_up(tx, signed, failures) for signed in entries]
    for signed, row in zip(entries, rows, strict=True):
        for subject in filter(None, (subjects.find(tx.db, each) for each in signed.accounts)):
            is_alternate = subject.target != signed.main
            pages = [url for _, url in registry.games().profiles(subject.name)]
            row.links += pages[:1] if is_alternate else pages
            report = subject_report(tx, subject, with_card=False)
            said = [f"{report.standing}."] * bool(report.verdict) + report.remarks
            row.remarks += [f"Alternate {subject.target}: " * is_alternate + each for each in said]
    return rows

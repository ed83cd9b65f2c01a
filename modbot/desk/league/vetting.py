"""Vetting players, or a whole sign-up sheet, against the league's rules."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from modbot.desk.core import Desk, Transaction
from modbot.desk.league import alternates
from modbot.desk.league.entries import Entry, read_entries
from modbot.desk.league.look_ups import LookUps
from modbot.desk.league.rules import Role, bars_elsewhere, decided_findings, findings_of
from modbot.desk.moderation import checking
from modbot.desk.reports.building import subject_report
from modbot.detectors.players.finding import Finding, Result, listing, result_of
from modbot.detectors.players.medals import medal_name
from modbot.files.sign_ups.sheet import SignUp
from modbot.platforms import registry
from modbot.store import league, settings, subjects
from modbot.targets import Target
from modbot.text import plain
from modbot.units import DAY, MINUTE

# Given the accounts done, their total, and what is being waited for.
Progress = Callable[[int, int, str], None]

_UNFINISHED = "vetting unfinished since"
_FRESH, _RESUMABLE = DAY, 7 * DAY
# A player who was told to go public is asked about again soon.
_FRESH_WITHOUT_GAMES = 10 * MINUTE


class Vetted(Struct):
    row: int
    name: str
    accounts: list[str]
    result: Result
    mmr: int | None
    games: int | None = None
    wins: int | None = None
    medal: str | None = None
    findings: list[Finding] = []
    # Bans, and what moderators have decided or noted.
    remarks: list[str] = []
    links: list[str] = []
    # Those of its accounts that are not the main one.
    alternates: list[str] = []


class Vetting(NamedTuple):
    rows: list[Vetted]
    # Why some accounts were not looked up, and what to do.
    unfinished: str


async def vet(
    desk: Desk,
    sign_ups: Sequence[SignUp],
    progress: Progress = lambda *_: None,
    *,
    fresh: bool = False,
) -> Vetting:
    """One row for each sign-up, in order. What was fetched lately is not fetched again."""
    since = await desk.write(_begin, fresh)
    entries = await read_entries(desk, sign_ups, since, lambda why: progress(0, len(sign_ups), why))
    await desk.write(_declare, entries)
    targets = _targets(entries)
    wanted = await desk.read(_wanted, targets, since, fresh)
    known = len(targets) - len(wanted)
    work = LookUps(wanted, since, lambda done, why: progress(known + done, len(targets), why))
    if wanted and not desk.offline:
        await registry.games().look_up_players(desk, work)
    if not work.failures:
        await desk.write(lambda tx: settings.put(tx.db, _UNFINISHED, None))
    return await _outcome(desk, entries, work.failures, work.stopped)


async def known_so_far(desk: Desk, sign_ups: Sequence[SignUp]) -> Vetting:
    """After an interruption: the same rows from what is stored, without any call."""
    since, why = await desk.write(_begin, False), "Vetting was stopped."
    entries = await read_entries(desk, sign_ups, since, lambda _: None, why)
    wanted = await desk.read(_wanted, _targets(entries), since, False)
    return await _outcome(desk, entries, dict.fromkeys(wanted, why), why)


def _declare(tx: Transaction, entries: list[Entry]) -> None:
    """Main accounts last, so that one that is also somebody's alternate counts as a main."""
    on_a_sheet = [entry for entry in entries if entry.sign_up.row and entry.targets]
    mains = [entry.targets[0] if entry.has_main else None for entry in on_a_sheet]
    for main, entry in zip(mains, on_a_sheet, strict=True):
        if others := entry.targets[entry.has_main :]:
            alternates.declare(tx, main, others)
    for main in mains:
        alternates.declare(tx, main, ())


def _targets(entries: list[Entry]) -> list[Target]:
    return list(dict.fromkeys(target for entry in entries for target in entry.targets))


async def _outcome(
    desk: Desk, entries: list[Entry], failures: dict[Target, str], stopped: str
) -> Vetting:
    unfinished = (
        f"{len(failures):,} of {len(_targets(entries)):,} accounts could not be looked up. "
        f"{stopped or next(iter(failures.values()))} Vet again to go on from here."
        if failures
        else ""
    )
    return Vetting(await desk.read(_rows, entries, failures), unfinished)


def _begin(tx: Transaction, fresh: bool) -> float:
    """Returns since when the work of an unfinished run is good."""
    since = settings.get(tx.db, _UNFINISHED) or tx.now
    since = since if 0 <= tx.now - since < _RESUMABLE and not fresh else tx.now
    settings.put(tx.db, _UNFINISHED, since)
    return float(since)


def _wanted(tx: Transaction, targets: list[Target], since: float, fresh: bool) -> list[Target]:
    def is_wanted(target: Target) -> bool:
        subject = subjects.find(tx.db, target)
        record = league.player(tx.db, subject.id).record if subject else None
        if record is None or fresh:
            return not checking.is_forgotten(tx, target)
        life = _FRESH if record.career else _FRESH_WITHOUT_GAMES
        return not min(since, tx.now - life) <= record.at <= tx.now

    return list(filter(is_wanted, targets))


def _rows(tx: Transaction, entries: list[Entry], failures: dict[Target, str]) -> list[Vetted]:
    claims: dict[Target, list[SignUp]] = defaultdict(list)
    for entry in entries:
        for target in entry.targets if entry.sign_up.row else ():
            claims[target].append(entry.sign_up)
    rows = []
    for entry in entries:
        sign_up = entry.sign_up
        accounts = list(map(str, entry.targets))
        row = Vetted(sign_up.row, sign_up.name, accounts, "pass", sign_up.mmr)
        row.alternates = accounts[entry.has_main :]
        for place, target in enumerate(entry.targets):
            role = Role(sign_up.mmr, place > 0 or not entry.has_main)
            found = _add_account(tx, row, target, role, failures.get(target))
            if others := [other for other in claims[target][:6] if other is not sign_up]:
                where = [f"row {other.row} ({other.name})".removesuffix(" ()") for other in others]
                found.append(Finding("duplicate", f"The same account is on {listing(where)}."))
            about = f"Alternate {target}: " if role.is_alternate else ""
            row.findings += [replace(each, reason=about + each.reason) for each in found]
        row.findings += entry.problems + _barred_elsewhere(tx, entry.targets)
        public = tx.config.league.require_public_data
        row.result = result_of(row.findings, public_data_required=public)
        rows.append(row)
    return rows


def _add_account(
    tx: Transaction, row: Vetted, target: Target, role: Role, failure: str | None
) -> list[Finding]:
    if checking.is_forgotten(tx, target):
        return [Finding("unavailable", "The account has been forgotten, so it is not looked up.")]
    pages = [url for _, url in registry.games().profiles(target.name)]
    row.links += pages[:1] if role.is_alternate else pages
    subject = subjects.find(tx.db, target)
    record = league.player(tx.db, subject.id).record if subject and not failure else None
    decided = decided_findings(tx, subject)
    if subject is None or record is None:
        return [*decided, Finding("unavailable", failure or "It was not looked up.")]
    if not role.is_alternate:
        row.name = row.name or plain(record.profile.name if record.profile else "", 80)
        row.medal = medal_name(tier) if (tier := record.profile and record.profile.tier) else None
        if record.career:
            row.games, row.wins = record.career.games, record.career.wins
    report = subject_report(tx, subject)
    remarks = [f"{report.standing}."] if report.verdict else []
    remarks += [remark for remark in report.remarks if ": Barred: " not in remark]
    remarks += [f"Bans: {record.facts.bans}."] if record.facts and record.facts.bans else []
    remarks += ["No games can be seen."] if role.is_alternate and not record.career else []
    row.remarks += [f"Alternate {target}: " * role.is_alternate + remark for remark in remarks]
    found = findings_of(tx, subject, record, role)
    return [each for each in decided if each.kind not in (own.kind for own in found)] + found


def _barred_elsewhere(tx: Transaction, targets: list[Target]) -> list[Finding]:
    stored = filter(None, (subjects.find(tx.db, target) for target in targets))
    return list(dict.fromkeys(bar for each in stored for bar in bars_elsewhere(tx, each, targets)))

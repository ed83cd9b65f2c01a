"""Browsing cases."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from modbot.desk.cases.kinds import CASE_KINDS, KINDS
from modbot.desk.core import Transaction
from modbot.desk.reports.building import accused_by, add_case, stored_report
from modbot.desk.reports.report import Report, verdict_words
from modbot.detectors.accounts.record import Account
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts, Games
from modbot.store import case_list, cases, evidence, history, subjects, watches
from modbot.store.case_list import Order as Order
from modbot.store.case_list import Query as Query
from modbot.store.cases import Case
from modbot.store.cases import Status as Status
from modbot.store.history import Entry as Entry
from modbot.store.scams import cited
from modbot.targets import Target

_HISTORY_SHOWN = 100
# A raid is listed by its first few members.
_NAMED = 3
_COUNTED_AHEAD = 1000
# Past this much evidence, a ring is charted by one member: they share their matches.
_EVIDENCE_CHARTED = 2000


class Suspect(Struct):
    case_id: int
    subject: str
    accounts: list[str]
    # The community's names for those of the accounts that are watched, or are its members.
    members: list[str]
    source: str
    kind: str
    status: Status
    verdict: str | None
    summary: str
    occurrences: int
    strength: float
    watched: bool
    snoozed: bool
    opened_at: float
    updated_at: float
    decided_by: str | None


class Place(Struct, frozen=True):
    """Where a reader last saw a case in the list."""

    case_id: int
    index: int


class Listing(Struct):
    # Of the first row.
    offset: int
    rows: list[Suspect]
    total: int
    # How far down the list the reader's place has moved.
    shift: int
    # Whether counting stopped before the end.
    more: bool


class Dossier(Struct):
    report: Report
    # Notes and verdicts, newest first.
    history: list[Entry] = []
    # Occurrences by whole days before now.
    days_ago: dict[int, int] = {}
    # The profile and latest posts, until their text expires.
    account: Account | None = None
    post_urls: list[str | None] = []
    # The member whom `days_ago` counts, where it does not count a whole ring.
    charted: str | None = None
    # What its flagged messages said.
    quotes: list[tuple[str, str]] = []


def list_cases(tx: Transaction, query: Query, offset: int = 0, limit: int = -1) -> list[Suspect]:
    return [_suspect(tx, case) for case in case_list.Selection(tx.db, query).page(offset, limit)]


def kinds_on(sources: Collection[str]) -> list[str]:
    """The kinds of case that the sources can have."""
    has = {can: not set(registry.sources(can)).isdisjoint(sources) for can in (Games, Accounts)}
    rules = dict.fromkeys(("matches", "findings", "ticket"), has[Games])
    rules |= dict.fromkeys(("sighting", "copying", "amplifying"), has[Accounts])
    # A declared bot has no rule of its own.
    return [name for name in CASE_KINDS if rules.get(KINDS[name].rule or "sighting", True)]


def count_cases(tx: Transaction, query: Query) -> int:
    return case_list.Selection(tx.db, query).total()


def browse(
    tx: Transaction, query: Query, offset: int, limit: int, place: Place | None = None
) -> Listing:
    """A page that moves with the reader's place.

    The case there stays listed even if it no longer fits, so that a verdict meant for it cannot
    land on its neighbour.
    """
    case = cases.get(tx.db, place.case_id) if place else None
    selection = case_list.Selection(tx.db, query, case.id if case else None)
    shift = selection.place_of(case) - place.index if case and place else 0
    offset = max(offset + shift, 0)
    page = selection.page(offset, limit)
    is_last = len(page) < limit and (page or not offset)
    enough = max(offset + limit, (place.index if place else 0) + shift) + _COUNTED_AHEAD
    total = offset + len(page) if is_last else selection.total(enough)
    if total and not page:
        offset = max(total - limit, 0)
        page = selection.page(offset, limit)
    more = selection.scans and total == enough
    return Listing(offset, [_suspect(tx, case) for case in page], total, shift, more)


def _suspect(tx: Transaction, case: Case) -> Suspect:
    subject = subjects.get(tx.db, case.subject_id)
    accused = accused_by(tx, subject, case)
    watching = watches.of_subjects(tx.db, [m.id for m in accused]).values() if case.watched else ()
    names = [watch.member_name for watch in watching if watch.member_name]
    if not names:
        names = list(cited.author_names(tx.db, [m.id for m in accused[:_NAMED]]).values())
    return Suspect(
        case.id,
        str(subject.target),
        [str(member.target) for member in accused],
        names,
        case.source,
        case.kind,
        case.status,
        verdict_words(case.source, case.verdict) if case.verdict else None,
        case.summary,
        case.occurrences,
        round(case.strength, 2),
        bool(case.watched),
        case.snoozed_until > tx.now,
        case.opened_at,
        case.updated_at,
        case.decided_by,
    )


def dossier(tx: Transaction, target: Target, checked: Report | None = None) -> Dossier:
    """`checked` is a check's report, which may hold more than is stored."""
    report = replace(checked) if checked else stored_report(tx, target)
    subject = subjects.find(tx.db, target)
    if subject is None:
        return Dossier(report)
    if checked:
        report.watched = watches.get(tx.db, subject.id) is not None
        if case := cases.of_subject(tx.db, subject.id):
            add_case(tx, report, case)
    found = Dossier(report, history.of_subject(tx.db, subject.id, _HISTORY_SHOWN))
    for entry in found.history:
        if entry.subject_id != subject.id:
            entry.detail = f"{entry.subject} {entry.detail}".strip()
    charted = accused_by(tx, subject, None) or [subject]
    if len(charted) > 1 and len(charted) * report.occurrence_count > _EVIDENCE_CHARTED:
        charted = [max(charted, key=lambda member: member.seen)]
        found.charted = str(charted[0].target)
    ids, limit = [member.id for member in charted], tx.tuning.limit(subject.source)
    found.days_ago = evidence.events_by_age(tx.db, ids, limit, tx.now)
    found.quotes = cited.quotes(tx.db, ids)
    found.account = tx.fetched_account(subject.id)
    if found.account:
        found.post_urls = list(
            map(registry.of(subject.source, Accounts).post_url, found.account.posts)
        )
    return found


def audit_log(tx: Transaction, limit: int = -1) -> list[Entry]:
    return history.latest(tx.db, limit)

"""Browsing cases."""

from collections import Counter

from msgspec import Struct

from modbot.accounts.record import Account
from modbot.desk.core import Transaction
from modbot.desk.report import Report, verdict_words
from modbot.desk.reporting import accused_by, stored_report
from modbot.store import accounts, case_list, evidence, history, subjects, watches
from modbot.store.case_list import Order as Order
from modbot.store.case_list import Query as Query
from modbot.store.cases import Status as Status
from modbot.store.history import Entry as Entry
from modbot.targets import Source, Target
from modbot.units import DAY, HOUR

_HISTORY_SHOWN = 100
_EVENTS_CHARTED = 1000


class Suspect(Struct):
    case_id: int
    subject: str
    accounts: list[str]
    # The community's names for those of the accounts that are watched.
    members: list[str]
    source: Source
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


class Dossier(Struct):
    report: Report
    # Notes and verdicts, newest first.
    history: list[Entry]
    # Occurrences by whole days before now.
    days_ago: dict[int, int]
    # The profile and latest posts, until their text expires.
    account: Account | None


def list_cases(tx: Transaction, query: Query, offset: int = 0, limit: int = -1) -> list[Suspect]:
    listed = []
    for case in case_list.page(tx.db, query, offset, limit):
        subject = subjects.get(tx.db, case.subject_id)
        accused = accused_by(tx, subject, case)
        watching = [watches.get(tx.db, member.id) for member in accused if case.watched]
        listed.append(
            Suspect(
                case.id,
                str(subject.target),
                [str(member.target) for member in accused],
                [watch.member_name for watch in watching if watch and watch.member_name],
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
            )
        )
    return listed


def count_cases(tx: Transaction, query: Query, at_most: int = -1) -> int:
    return case_list.total(tx.db, query, at_most)


def dossier(tx: Transaction, target: Target) -> Dossier:
    report = stored_report(tx, target)
    subject = subjects.find(tx.db, target)
    if subject is None:
        return Dossier(report, [], {}, None)
    ids = [member.id for member in accused_by(tx, subject, None) or [subject]]
    events = evidence.events(tx.db, ids, tx.tuning.limit(subject.source), _EVENTS_CHARTED)
    judgement = accounts.get(tx.db, subject.id)
    fresh = judgement and tx.now - judgement.scored_at < tx.config.accounts.text_hours * HOUR
    return Dossier(
        report,
        history.of_subject(tx.db, subject.id, _HISTORY_SHOWN),
        dict(Counter(int((tx.now - event.at) // DAY) for event in events)),
        judgement.account if judgement and fresh else None,
    )


def audit_log(tx: Transaction, limit: int = -1) -> list[Entry]:
    return history.latest(tx.db, limit)


def revision(tx: Transaction) -> int:
    """Changes whenever another connection commits: a cheap way to know when to look again."""
    return int(tx.db.execute("PRAGMA data_version").fetchone()[0])

"""Bringing cases into line with the evidence, the settings and the verdicts.

Intake, labels, tuning and expiry all end here, so that they cannot disagree.
"""

import copy
from collections.abc import Collection, Iterable
from functools import partial

from modbot.desk.cases import alerts
from modbot.desk.cases.accusations import Accusation, assess, ring_accusation
from modbot.desk.cases.rings import accused_among, is_accused, join_rings, pass_alert_on
from modbot.desk.core import Desk, Transaction
from modbot.platforms import registry
from modbot.store import cases, evidence, outbox, subjects, watches
from modbot.store.case_list import search_text
from modbot.store.cases import Case, Verdict
from modbot.store.scams import cited
from modbot.store.subjects import Subject

_CHUNK = 300
# A page of matches names at most this many accounts, and commits with its cases.
_AT_ONCE = 1000
_LAPSED = "The evidence no longer makes a case"


def reconcile_cases(
    tx: Transaction, subject_ids: Iterable[int], reoffended: Collection[int] = ()
) -> None:
    """Only subjects in `reoffended`, which have new evidence, can cause a notification."""
    ids = sorted(set(subject_ids))
    if len(ids) > _AT_ONCE:
        # Due, so that a crash before their turn leaves them to the upkeep.
        subjects.make_due(tx.db, ids[_AT_ONCE:])
        for start in range(_AT_ONCE, len(ids), _AT_ONCE):
            chunk = ids[start : start + _AT_ONCE]
            tx.follow_ups.append(partial(reconcile_cases, subject_ids=chunk, reoffended=reoffended))
    named = subjects.with_ids(tx.db, ids[:_AT_ONCE])
    singles = {subject.id: subject for subject in named if subject.prefix != "ring"}
    for subject in singles.values():
        found = None if is_exempt(tx, subject) else assess(tx, subject)
        subjects.save_standing(tx.db, subject, found)
    rings = {subject.id for subject in named if subject.prefix == "ring"}
    rings |= {subject.ring_id for subject in singles.values() if subject.ring_id}
    rings |= join_rings(tx, [subject for subject in singles.values() if is_accused(tx, subject)])
    for ring in subjects.with_ids(tx.db, rings):
        members = subjects.members(tx.db, ring.id)
        touched = {member.id for member in members if singles.pop(member.id, None)}
        _reconcile_ring(tx, ring, members, touched, reoffended)
    for subject in singles.values():
        _reconcile_case(tx, subject, [subject], subject.id in reoffended)
    alerts.release(tx)


async def reconcile_due(desk: Desk) -> None:
    """In short transactions, so that other writers get their turn."""
    while due := await desk.read(lambda tx: subjects.due(tx.db, tx.now, _CHUNK)):
        await desk.write(reconcile_cases, due)
        if len(due) < _CHUNK:
            return


def is_exempt(tx: Transaction, subject: Subject) -> bool:
    """Whether moderators have called the account, or its ring, human or a helpful bot."""
    sticks = registry.platform(subject.source).dismissal_sticks
    return sticks and verdict_on(tx, subject) in ("dismissed", "helpful")


def verdict_on(tx: Transaction, subject: Subject) -> Verdict | None:
    """Its own, or else its ring's."""
    decided = (cases.verdict_of(tx.db, id_) for id_ in (subject.id, subject.ring_id) if id_)
    return next(filter(None, decided), None)


def _reconcile_ring(
    tx: Transaction,
    ring: Subject,
    members: list[Subject],
    touched: set[int],
    reoffended: Collection[int],
) -> None:
    """Sums up what the members have stored. Only the `touched` have been judged again."""
    accused = accused_among(tx, ring.source, members)
    pass_alert_on(tx, ring, accused)
    # Under a limit that accuses too few, the rest still show where the ring would tip.
    counted = accused if len(accused) > 1 else members
    subjects.save_standing(tx.db, ring, ring_accusation(tx, counted))
    active = members if cases.verdict_of(tx.db, ring.id) == "confirmed" else accused
    fresh = any(member.id in reoffended for member in active)
    case = _reconcile_case(tx, ring, counted, fresh)
    covered = case is not None and case.stands
    own_cases = {own.subject_id: own for own in cases.of_members(tx.db, ring.id)}
    for member in members:
        own = own_cases.get(member.id)
        is_new = member.id in reoffended
        if not covered and (own or member.tipping is not None):
            _reconcile_case(tx, member, [member], is_new)
        elif own and (own.status == "open" or member.id in touched):
            is_new = is_new and case is not None and case.status != "confirmed"
            _reconcile_case(tx, member, [member], is_new, ring)


def _reconcile_case(
    tx: Transaction,
    subject: Subject,
    accused: list[Subject],
    fresh: bool,
    ring: Subject | None = None,
) -> Case | None:
    """`ring` is given where that ring's case takes the place of the subject's own."""
    stands = ring is None and is_accused(tx, subject)
    accusation = Accusation(*subjects.standing_of(subject)) if stands else None
    stored = cases.of_subject(tx.db, subject.id)
    if stored is None and accusation is None:
        return None
    case = copy.copy(stored) or Case(0, subject.id, subject.source, tx.now, tx.now)
    _describe(tx, case, subject, accused)
    stays_dismissed = case.status == "dismissed" and registry.platform(case.source).dismissal_sticks
    if accusation and not stays_dismissed:
        _uphold(tx, case, accusation, accused, fresh)
    elif case.status == "confirmed" and fresh:
        case.updated_at = tx.now
        alerts.seen_again(tx, case, "Seen again, after a moderator confirmed it.")
    elif case.status == "open":
        case.status = "expired"
        case.summary = f"Now part of {ring.target}" if ring else _LAPSED
        case.updated_at = tx.now
    if not case.stands and case.alert == "waiting":
        case.alert = "digest"
    if case != stored:
        cases.save(tx.db, case)
        if stored:
            outbox.add(tx.db, tx.now, "edit", case.id)
    return case


def _uphold(
    tx: Transaction, case: Case, accusation: Accusation, accused: list[Subject], fresh: bool
) -> None:
    if case.status in ("dismissed", "expired"):
        case.dismissals += case.status == "dismissed" and case.verdict != "recovered"
        case.status, case.verdict, case.decided_by, case.decided_at = "open", None, None, None
        case.updated_at = tx.now
        if fresh:
            case.opened_at, case.alert = tx.now, "digest"
            outbox.close_alerts(tx.db, case.id)
    # A verdict is about the kind that it was given on: precision is counted by it.
    case.kind = case.kind if case.verdict else accusation.kind
    case.summary, case.strength = accusation.summary, accusation.strength
    limit = tx.tuning.limit(case.source)
    case.occurrences = evidence.count_events(tx.db, [s.id for s in accused], limit, tx.horizon)
    if fresh:
        alerts.reoffended(tx, case, accusation.quiet)


def _describe(tx: Transaction, case: Case, subject: Subject, accused: list[Subject]) -> None:
    watching = watches.of_subjects(tx.db, [member.id for member in accused]).values()
    names = [str(subject.target), *(f"{m.prefix}:{m.name}" for m in accused if m.id != subject.id)]
    case.watched = bool(watching) or subject.accused_of in ("ticket", "lineup")
    names += cited.author_names(tx.db, [member.id for member in accused]).values()
    case.search = search_text([*names, *(watch.member_name or "" for watch in watching)])

"""Joining accused accounts that keep acting together into one subject."""

from collections.abc import Collection, Iterable
from functools import cache, partial

from modbot.desk.cases.accusations import LATEST
from modbot.desk.cases.kinds import KINDS
from modbot.desk.core import Transaction
from modbot.detectors.matches.rings import ring_mates
from modbot.store import cases, evidence, subjects
from modbot.store.cases import Case
from modbot.store.subjects import Subject

# Bounds the work for one event of a kind that ties accounts only when they meet again.
_MOST_AT_A_MEETING = 200


def is_accused(tx: Transaction, subject: Subject) -> bool:
    return subject.tipping is not None and subject.tipping < tx.tuning.limit(subject.source)


def accused_among(tx: Transaction, source: str, members: Iterable[Subject]) -> list[Subject]:
    limit = tx.tuning.limit(source)
    return [each for each in members if each.tipping is not None and each.tipping < limit]


def join_rings(tx: Transaction, accused: Collection[Subject]) -> set[int]:
    """Returns the rings that changed, the absorbed ones too."""
    took_part = cache(partial(subjects.accused_in_event, tx.db))
    group_of: dict[int, set[int]] = {}
    tied: set[str] = set()
    for subject in accused:
        limit = tx.tuning.limit(subject.source)
        items = evidence.live(tx.db, subject.id, tx.horizon, LATEST)
        met = []
        for item in (item for item in items if item.score < limit):
            if not KINDS[item.kind].ties_ring:
                met.append(took_part(item.ref, limit, _MOST_AT_A_MEETING))
            elif item.ref not in tied:
                tied.add(item.ref)
                _tie(group_of, [subject.id, *took_part(item.ref, limit)])
        _tie(group_of, [subject.id, *ring_mates(subject.id, met)])
    groups = {id(group): group for group in group_of.values() if len(group) > 1}.values()
    return {ring for group in groups for ring in _join(tx, subjects.with_ids(tx.db, group))}


def _tie(group_of: dict[int, set[int]], ids: list[int]) -> None:
    """Merges the groups of the ids, the smaller into the larger."""
    largest = max((group_of.setdefault(id_, {id_}) for id_ in ids), key=len)
    for id_ in ids:
        if id_ not in largest:
            largest |= (smaller := group_of[id_])
            group_of.update(dict.fromkeys(smaller, largest))


def _join(tx: Transaction, group: list[Subject]) -> set[int]:
    rings = sorted({member.ring_id for member in group if member.ring_id})
    # A verdict was about its own members: rings that have one are never absorbed.
    with_cases = list(filter(None, (cases.of_subject(tx.db, id_) for id_ in rings)))
    decided = [case.subject_id for case in with_cases if case.verdict]
    announced = [case.subject_id for case in with_cases if case.alert == "sent"]
    ring_id = next(iter(decided or announced or rings), None)
    ring_id = ring_id or subjects.add_ring(tx.db, group[0].source).id
    absorbed = [id_ for id_ in rings if id_ != ring_id and id_ not in decided]
    joining = [member.id for member in group if member.ring_id is None]
    for other in absorbed:
        joining += [member.id for member in subjects.members(tx.db, other)]
    subjects.set_ring(tx.db, joining, ring_id)
    return {ring_id, *absorbed} if joining else set()


def pass_alert_on(tx: Transaction, ring: Subject, accused: list[Subject]) -> None:
    """A member's alert grows into its ring's, and shrinks back when only one member is left.

    So a ring is not announced a second time, and its last member does not lose the alert.
    """
    own = cases.of_subject(tx.db, ring.id)
    if own is None and len(accused) > 1:
        _move_alert(tx, cases.of_members(tx.db, ring.id), ring)
    elif own and len(accused) == 1 and not cases.of_subject(tx.db, accused[0].id):
        _move_alert(tx, [own], accused[0])


def _move_alert(tx: Transaction, among: list[Case], heir: Subject) -> None:
    for case in among:
        if case.status == "open" and case.alert == "sent":
            case.subject_id = heir.id
            cases.save(tx.db, case)
            return

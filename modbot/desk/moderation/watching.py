"""The watch list."""

from collections.abc import Sequence
from typing import NamedTuple

from modbot.desk.cases.reconciling import reconcile_cases
from modbot.desk.core import Actor, Transaction
from modbot.desk.moderation.labels import known_subject
from modbot.errors import ModbotError, NotFoundError
from modbot.platforms import registry
from modbot.store import cases, history, subjects, watches
from modbot.store.watches import Watch as Watch
from modbot.targets import Target
from modbot.text import plain


class Request(NamedTuple):
    target: Target
    member_name: str | None = None
    member_id: int | None = None


def watch(tx: Transaction, actor: Actor, requests: Sequence[Request]) -> list[str]:
    """Watch all or none; returns a line on each."""
    return [_watch(tx, actor, request) for request in requests]


def _watch(tx: Transaction, actor: Actor, request: Request) -> str:
    if request.target.prefix in ("match", "ring"):
        raise ModbotError(f"{request.target} is not an account, so it cannot be watched.")
    subject = known_subject(tx, request.target)
    name = plain(request.member_name or "", 100).strip() or None
    member = (name, request.member_id)
    earlier = watches.get(tx.db, subject.id)
    if request.member_id:
        watches.remember_name(tx.db, subject.id, request.member_id, name or "")
    if earlier and member in ((None, None), (earlier.member_name, earlier.member_id)):
        return f"{subject.target}: already watched"
    if earlier and (earlier.member_name or earlier.member_id):
        if not earlier.has_member(*member):
            return _conflict(tx, actor, earlier, name or f"member {request.member_id}")
        member = (name or earlier.member_name, request.member_id or earlier.member_id)
    watches.put(tx.db, subject.id, *member, earlier.added_at if earlier else tx.now)
    history.add(tx.db, tx.now, actor, "watch", subject.id, name or "")
    for subject_id in (subject.id, subject.ring_id):
        case = cases.of_subject(tx.db, subject_id)
        if case and case.status == "open" and case.alert == "digest":
            case.alert = "waiting"
            cases.save(tx.db, case)
    reconcile_cases(tx, [subject.id])
    off = not registry.platform(subject.source).is_on(tx.config)
    caveat = f" (not polled until {subject.source} is set up)" if off else ""
    return f"{subject.target}: watched" + (f" as {name}" if name else "") + caveat


def _conflict(tx: Transaction, actor: Actor, earlier: Watch, claimant: str) -> str:
    """The first claim stands: the second member must not inherit the first one's record."""
    owner = earlier.member_name or f"member {earlier.member_id}"
    claim = f"claimed for {claimant}, but already watched as {owner}"
    if all(
        seen.detail != claim for seen in history.of_action(tx.db, "conflict", earlier.subject_id)
    ):
        history.add(tx.db, tx.now, actor, "conflict", earlier.subject_id, claim)
    return f"{earlier.target}: CONFLICT: {claim}. To hand it over, unwatch it first."


def unwatch(tx: Transaction, actor: Actor, target: Target) -> str:
    subject = subjects.find(tx.db, target)
    if subject is None or not watches.remove(tx.db, subject.id):
        raise NotFoundError(f"{target} is not watched.")
    history.add(tx.db, tx.now, actor, "unwatch", subject.id)
    reconcile_cases(tx, [subject.id])
    return f"{subject.target}: no longer watched"


def watched(tx: Transaction, source: str | None = None) -> list[Watch]:
    """The longest unpolled first."""
    return watches.listed(tx.db, source)


def accounts_of_member(tx: Transaction, member_id: int) -> list[Target]:
    return [watch.target for watch in watches.of_member(tx.db, member_id)]


def accounts_of_name(tx: Transaction, written: str) -> list[Target]:
    """Members choose their own names, so one that reads as an id or a link is not looked up."""
    name = written.strip().casefold()
    if name.isdecimal() or set(name) & set(":/@"):
        return []
    return [
        w.target for w in watches.listed(tx.db) if name and (w.member_name or "").casefold() == name
    ]


def mark_polled(tx: Transaction, subject_id: int) -> None:
    watches.mark_polled(tx.db, subject_id, tx.now)

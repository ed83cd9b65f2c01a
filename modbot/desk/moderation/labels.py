"""Verdicts, undo, snooze and notes."""

import json
from collections.abc import Sequence

from modbot.desk.cases.lineups import accused_seats
from modbot.desk.cases.reconciling import reconcile_cases
from modbot.desk.cases.rings import is_accused
from modbot.desk.core import Actor, Transaction
from modbot.desk.moderation import acting
from modbot.desk.moderation.checking import is_forgotten
from modbot.desk.reports.report import verdict_words
from modbot.errors import ModbotError, NotFoundError
from modbot.platforms import registry
from modbot.platforms.capabilities import Chat
from modbot.platforms.naming import key_of
from modbot.store import cases, evidence, history, outbox, subjects
from modbot.store.cases import Case
from modbot.store.cases import Verdict as Verdict
from modbot.store.history import Entry
from modbot.store.subjects import Subject
from modbot.targets import Target
from modbot.text import plain
from modbot.units import DAY, HOUR, duration

MAX_NOTE = 1000
MAX_SNOOZE = 30 * DAY
_NEW = " (not seen before: check the spelling, or undo)"
_WORDS: dict[Verdict, tuple[str, ...]] = {
    "confirmed": ("confirm", "confirmed", "bot", "abuse", "scam"),
    "dismissed": ("dismiss", "dismissed", "human", "not abuse", "not a scam"),
    "helpful": ("helpful", "helpful bot"),
    "recovered": ("recovered", "account recovered"),
}


class AlreadyDecidedError(ModbotError):
    """Somebody else's verdict came first."""


def parse_verdict(written: str) -> Verdict:
    word = " ".join(written.lower().replace("-", " ").replace("_", " ").split())
    for verdict, words in _WORDS.items():
        # An export has each platform's own words.
        if word in (*words, *(verdict_words(s, verdict).lower() for s in registry.sources())):
            return verdict
    raise ModbotError(
        f'"{plain(written, 40)}" is not a verdict. Use confirm (or bot, abuse), '
        "dismiss (or human, not-abuse), helpful-bot or recovered."
    )


def label(
    tx: Transaction,
    actor: Actor,
    targets: Sequence[Target],
    verdict: Verdict,
    note: str = "",
    *,
    overrule: bool = True,
) -> list[str]:
    """Give one verdict to all or none; returns a line on each. `undo_last` takes it all back."""
    return label_each(tx, actor, [(target, verdict, note) for target in targets], overrule=overrule)


def label_each(
    tx: Transaction,
    actor: Actor,
    verdicts: Sequence[tuple[Target, Verdict, str]],
    *,
    overrule: bool = True,
) -> list[str]:
    """Without `overrule`, a case that has a verdict is refused: the first click wins."""
    lines = []
    batch = None
    for target, verdict, note in verdicts:
        is_new = target.is_account and subjects.find(tx.db, target) is None
        subject = known_subject(tx, target)
        case = _case(tx, subject)
        platform = registry.platform(subject.source)
        if verdict == "helpful" and not platform.dismissal_sticks:
            raise ModbotError(
                f"{target} is from {platform.title}, which has no helpful bots. Dismiss it."
            )
        if verdict == "recovered" and not (target.is_account and isinstance(platform, Chat)):
            raise ModbotError(f"{target} is no member of the server, so it cannot be recovered.")
        # A stolen account is usually confirmed first, and recovered later.
        if case.verdict and not overrule and (case.verdict, verdict) != ("confirmed", "recovered"):
            words = verdict_words(case.source, case.verdict)
            raise AlreadyDecidedError(
                f"{case.decided_by} already decided this: {words}. Undo that to change it."
            )
        entry_id = _decide(tx, actor, subject, case, verdict, _checked(note), batch)
        batch = batch or entry_id
        lines.append(f"{subject.target}: {verdict_words(subject.source, verdict)}" + _NEW * is_new)
    return lines


def undo(tx: Transaction, actor: Actor, target: Target) -> str:
    """Take back the subject's latest verdict, and any time-out that the bot gave."""
    subject = known_subject(tx, target)
    if not cases.verdict_of(tx.db, subject.id) and acting.lift_time_outs(tx, actor, subject):
        return f"{subject.target}: the time-out is being lifted"
    entry = history.standing(tx.db, "label", subject.id)
    if entry is None:
        raise ModbotError(f"{target} has no verdict to undo.")
    return _undo(tx, actor, entry)


def undo_last(tx: Transaction, actor: Actor) -> list[str]:
    """Take back the actor's latest verdict or batch, except where it has been overruled."""
    entries = history.latest_batch(tx.db, actor)
    if not entries:
        raise ModbotError("You have no verdict to undo.")
    lines = []
    for entry in entries:
        latest = history.standing(tx.db, "label", entry.subject_id)
        if latest and latest.id != entry.id:
            lines.append(f"{entry.subject}: left as {latest.actor} later decided")
        else:
            lines.append(_undo(tx, actor, entry))
    return lines


def snooze(tx: Transaction, actor: Actor, target: Target, seconds: float = DAY) -> str:
    """Hold back the case's alert and replies; 0 wakes it."""
    if not 0 <= seconds <= MAX_SNOOZE:
        raise ModbotError(f"Snooze for 0 to {MAX_SNOOZE / HOUR:g} hours.")
    subject = known_subject(tx, target)
    case = cases.of_subject(tx.db, subject.id)
    if case is None:
        raise NotFoundError(f"{target} has no case to snooze.")
    case.snoozed_until = tx.now + seconds if seconds else 0
    _save(tx, case)
    detail = f"snoozed for {duration(seconds)}" if seconds else "woken"
    history.add(tx.db, tx.now, actor, "snooze", subject.id, detail)
    return f"{subject.target}: {detail}"


def add_note(tx: Transaction, actor: Actor, target: Target, note: str) -> str:
    if not note.strip():
        raise ModbotError("The note is empty.")
    subject = known_subject(tx, target)
    history.add(tx.db, tx.now, actor, "note", subject.id, note=_checked(note))
    if case := cases.of_subject(tx.db, subject.id):
        outbox.add(tx.db, tx.now, "edit", case.id)
    return f"{subject.target}: noted"


def known_subject(tx: Transaction, target: Target) -> Subject:
    """Accounts and matches can be spoken for before they are seen; a ring must be stored."""
    if subject := subjects.find(tx.db, target):
        return subject
    owner = registry.owner_of(target.prefix)
    if owner and not target.is_account and target.prefix != "match":
        what = owner.other_prefixes[target.prefix]
        raise ModbotError(f"{target} is a {what}. Check it to get its {owner.usage[0]}.")
    if owner is None:
        raise NotFoundError(f"Nothing is stored about {target}.")
    if is_forgotten(tx, target):
        raise ModbotError(f"{target} has been forgotten, so nothing is kept about it.")
    return subjects.add(tx.db, target, key_of(target), owner.name)


def merge_cases(tx: Transaction, subject: Subject, bare: Subject) -> None:
    """`bare` is a name that has turned out to be the subject's. The later verdict holds."""
    own, other = (cases.of_subject(tx.db, each.id) for each in (subject, bare))
    if own and other:
        outbox.move_messages(tx.db, other.id, own.id)
        if other.verdict and (other.decided_at or 0) >= (own.decided_at or 0):
            first = history.of_action(tx.db, "label", bare.id)[-1]
            history.set_before(tx.db, first.id, _undo_record(own, subject))
            own.status, own.verdict = other.status, other.verdict
            own.decided_by, own.decided_at = other.decided_by, other.decided_at
            _save(tx, own)
    subjects.absorb(tx.db, subject.id, bare.id)
    if verdict := cases.verdict_of(tx.db, subject.id):
        evidence.keep(tx.db, [subject.id])
        if verdict != "confirmed" and (ring_id := subject.ring_id):
            subject.ring_id = None
            subjects.set_ring(tx.db, [subject.id], None)
            reconcile_cases(tx, [ring_id])
    reconcile_cases(tx, [subject.id])


def _undo_record(case: Case, subject: Subject) -> list[object]:
    return [case.status, case.verdict, case.decided_by, case.decided_at, subject.ring_id]


def _checked(note: str) -> str:
    if len(note) > MAX_NOTE:
        raise ModbotError(f"A note holds {MAX_NOTE:,} characters; this one has {len(note):,}.")
    return plain(note).strip()


def _case(tx: Transaction, subject: Subject) -> Case:
    blank = Case(0, subject.id, subject.source, tx.now, tx.now, summary="No evidence")
    ring_case = cases.of_subject(tx.db, subject.ring_id)
    if ring_case and is_accused(tx, subject):
        blank.kind, blank.summary = ring_case.kind, ring_case.summary
    return cases.of_subject(tx.db, subject.id) or blank


def _clears_evidence(subject: Subject) -> bool:
    return not registry.platform(subject.source).dismissal_sticks


def _covered(tx: Transaction, subject: Subject) -> list[int]:
    return [subject.id, *(member.id for member in subjects.members(tx.db, subject.id))]


def _decide(
    tx: Transaction,
    actor: Actor,
    subject: Subject,
    case: Case,
    verdict: Verdict,
    note: str,
    batch: int | None,
) -> int:
    previous = history.standing(tx.db, "label", subject.id) if case.verdict else None
    words = verdict_words(subject.source, verdict)
    before, more = _undo_record(case, subject), {"note": note, "batch": batch, "verdict": verdict}
    entry_id = history.add(tx.db, tx.now, actor, "label", subject.id, words, before, **more)
    covered = _covered(tx, subject)
    evidence.keep(tx.db, covered)
    if verdict == "confirmed":
        if previous:
            evidence.restore(tx.db, covered, previous.id)
    else:
        acting.lift_time_outs(tx, actor, subject)
        subjects.set_ring(tx.db, [subject.id], None)
        if subject.ring_id:
            history.add(tx.db, tx.now, actor, "remove", subject.ring_id, str(subject.target))
        if _clears_evidence(subject):
            evidence.clear(tx.db, covered, entry_id)
    case.status = "confirmed" if verdict == "confirmed" else "dismissed"
    case.verdict, case.decided_by, case.decided_at = verdict, plain(actor.name, 80), tx.now
    if case.alert == "waiting":
        case.alert = "digest"
    _save(tx, case)
    if verdict != "confirmed":
        # A large ring is judged again in several transactions, and must not stand in between.
        subjects.clear_members_standing(tx.db, subject.id)
    affected = covered if previous or verdict != "confirmed" else [subject.id]
    reconcile_cases(tx, [*affected, *filter(None, [subject.ring_id])])
    _follow_match_verdict(tx, subject, previous)
    return entry_id


def _follow_match_verdict(tx: Transaction, match: Subject, replaced: Entry | None) -> None:
    """A match that is dismissed counts against none of its players."""
    if match.prefix != "match":
        return
    items = evidence.of_event(tx.db, str(match.target)) + accused_seats(tx, match.key)
    players = [item.subject_id for item in items]
    if replaced:
        evidence.restore(tx.db, players, replaced.id)
    standing = history.standing(tx.db, "label", match.id)
    if standing and cases.verdict_of(tx.db, match.id) == "dismissed":
        for ref in {item.ref for item in items}:
            evidence.clear_event(tx.db, ref, standing.id)
    reconcile_cases(tx, [*players, match.id])


def _undo(tx: Transaction, actor: Actor, entry: Entry) -> str:
    subject = subjects.get(tx.db, entry.subject_id or 0)
    case = _case(tx, subject)
    if case.dismissals and not case.verdict and entry.verdict != "recovered":
        case.dismissals -= 1
    *decision, ring_id = json.loads(entry.before or "")
    case.status, case.verdict, case.decided_by, case.decided_at = decision
    history.mark_undone(tx.db, entry.id)
    acting.lift_time_outs(tx, actor, subject)
    history.add(tx.db, tx.now, actor, "undo", subject.id, f"{entry.detail}, by {entry.actor}")
    covered = _covered(tx, subject)
    evidence.restore(tx.db, covered, entry.id)
    earlier = history.standing(tx.db, "label", subject.id)
    if earlier and case.status == "dismissed" and _clears_evidence(subject):
        evidence.clear(tx.db, covered, earlier.id, until=earlier.at)
    if ring_id and subject.ring_id is None:
        subjects.set_ring(tx.db, [subject.id], ring_id)
    _save(tx, case)
    reconcile_cases(tx, covered)
    _follow_match_verdict(tx, subject, entry)
    return f'{subject.target}: took back "{entry.detail}"'


def _save(tx: Transaction, case: Case) -> None:
    cases.save(tx.db, case)
    outbox.add(tx.db, tx.now, "edit", case.id)

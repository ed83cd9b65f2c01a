"""Orders to a platform: removing a case's posts, timing its accounts out, and pausing invites.

An order is stored first, a step to a row, and its platform carries it out. So it outlives a
restart, and what could not be done is known. Whoever takes the order checks the moderator's own
permission on that platform.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import get_args

from modbot.desk.cases.rings import is_accused
from modbot.desk.core import Actor, Transaction
from modbot.desk.moderation.steps import PAUSES, TIME_OUTS, containing, in_force, removable, told
from modbot.desk.operations import gaps
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.capabilities import Enforcement
from modbot.store import cases, history, outbox, settings, subjects
from modbot.store.scams import actions, cited, incidents
from modbot.store.scams.actions import Kind, Step
from modbot.store.scams.cited import Cite
from modbot.store.subjects import Subject
from modbot.units import count, duration


def remove_posts(
    tx: Transaction,
    actor: Actor,
    subject: Subject,
    may_act_in: Callable[[str], bool] = lambda _: True,
    repeats: Sequence[str] = (),
) -> int:
    """Returns the order's number. `may_act_in` is about the moderator and a channel.

    `repeats` are links to more of a single account's posts, like those that its case cites.
    """
    ids = _accused(tx, subject)
    earlier = actions.of_subjects(tx.db, ids)
    more = [(subject.id, url) for url in repeats if subject.id in ids]
    posts = removable(tx, subject.source, ids, earlier, more)
    word = registry.of(subject.source, Enforcement).post_word
    if not posts and any(step.kind == "remove" for step in earlier):
        raise ModbotError(f"{subject.target} has no cited {word} left to remove.")
    if not posts:
        raise ModbotError(
            f"Nothing was removed: the case of {subject.target} cites no {word} that is known to "
            "be up in this community."
        )
    entry = order(tx, actor, "remove posts", subject, count(len(posts), word))
    steps = [Step(entry, subject.source, "remove", p.subject_id, p.channel, p.post) for p in posts]
    for step in steps:
        if not may_act_in(step.channel):
            step.state, step.failure = "failed", "the moderator lacks Manage Messages"
    actions.add(tx.db, steps)
    _close_if_finished(tx, entry)
    return entry


def time_out(
    tx: Transaction,
    actor: Actor,
    subject: Subject,
    seconds: float,
    rank: tuple[int, int] | None = None,
) -> int:
    """`rank` is the position and id of the moderator's highest role, unless they own the server."""
    accused = _accused(tx, subject)
    held = {s.subject_id for s in in_force(tx, actions.of_subjects(tx.db, accused), TIME_OUTS)}
    ids = [id_ for id_ in accused if id_ not in held]
    if not ids:
        raise ModbotError(f"{subject.target} has nobody left to time out.")
    detail = f"{count(len(ids), 'member')} for {duration(seconds)}"
    entry, until = order(tx, actor, "time out", subject, detail), tx.now + seconds
    steps = [Step(entry, subject.source, "time out", id_, until=until) for id_ in ids]
    for step in steps:
        step.rank, step.rank_id = rank or (None, None)
    actions.add(tx.db, steps)
    return entry


def pause_invites(tx: Transaction, actor: Actor, subject: Subject, seconds: float) -> int:
    """With no seconds, it lifts the pause."""
    earlier = [step for step in actions.of_subjects(tx.db, [subject.id]) if step.kind in PAUSES]
    _withdraw(tx, earlier)
    kind: Kind = "pause invites" if seconds else "resume invites"
    entry = order(tx, actor, kind, subject, f"for {duration(seconds)}" if seconds else "")
    until = tx.now + seconds if seconds else max((step.until or 0 for step in earlier), default=0)
    actions.add(tx.db, [Step(entry, subject.source, kind, subject.id, until=until)])
    return entry


def lift_time_outs(
    tx: Transaction, actor: Actor, subject: Subject, forgotten: bool = False
) -> int | None:
    """Also withdraws whatever is still to be done to them. None where nobody is timed out.

    For an account that is about to be `forgotten`, the step holds its id until it is done.
    """
    ids = [member.id for member in subjects.members(tx.db, subject.id)] or [subject.id]
    steps = actions.of_subjects(tx.db, ids)
    # One that is waiting may be under way, so it is lifted like the rest.
    held = containing(tx, steps) | {s.subject_id: s for s in in_force(tx, steps, TIME_OUTS)}
    if forgotten:
        held |= {s.subject_id: s for s in steps if (s.kind, s.state) == ("lift", "waiting")}
    _withdraw(tx, [step for step in steps if step.kind in ("remove", "time out", "tell")])
    if not held:
        return None
    entry = order(tx, actor, "lift time-out", subject, count(len(held), "member"))
    lifts = [Step(entry, subject.source, "lift", id_, until=s.until) for id_, s in held.items()]
    if forgotten:
        lifts[0].subject_id, lifts[0].post = None, subject.key
    actions.add(tx.db, lifts)
    return entry


def cancel_orders(tx: Transaction) -> int:
    """After a restore, since they may have been taken back. Returns how many steps."""
    if settings.get(tx.db, incidents.READ_UNTIL):
        # Reading back from the backup's day would give the automatic orders again.
        settings.put(tx.db, incidents.READ_UNTIL, None)
        gaps.note(tx, "restore", "After a restore, what the bot missed in chat is not read back.")
    dropped = actions.drop_unfinished(tx.db, "a backup was restored")
    actions.delete_forgotten(tx.db)
    return dropped


def next_steps(
    tx: Transaction, source: str, most: int, kinds: Sequence[Kind] = get_args(Kind)
) -> list[tuple[Step, str, str]]:
    """Those of the first kind that has any, each with its account's key and who ordered it."""
    waiting = next(filter(None, (actions.waiting(tx.db, source, k, most) for k in kinds)), [])
    key_of = cache(lambda subject_id: subjects.get(tx.db, subject_id).key)
    name_of = cache(lambda entry_id: actions.ordered_by(tx.db, entry_id)[0])
    return [
        (step, key_of(step.subject_id) if step.subject_id else step.post, name_of(step.entry_id))
        for step in waiting
    ]


def finish_steps(tx: Transaction, steps: Sequence[Step], failure: str = "") -> None:
    """`failure` is for the steps that have none of their own."""
    for step in steps:
        step.failure, step.finished_at = step.failure or failure, tx.now
        step.state = "failed" if step.failure else "done"
    steps = [step for step in steps if actions.set_state(tx.db, step, "waiting")]
    done = [step for step in steps if not step.failure]
    removed = [Cite(s.subject_id or 0, s.post, s.channel) for s in done if s.kind == "remove"]
    cited.mark_removed(tx.db, removed)
    for s in (step for step in done if step.kind == "time out"):
        tell = Step(s.entry_id, s.source, "tell", s.subject_id, until=s.until, cause=s.cause)
        actions.add(tx.db, [tell])
    for entry_id, is_telling in {(step.entry_id, step.kind == "tell") for step in steps}:
        _close_if_finished(tx, entry_id, logged=not is_telling)
    actions.delete_forgotten(tx.db)


def outcome(tx: Transaction, entry_id: int) -> tuple[bool, str]:
    """Whether the order is finished, and how it stands."""
    steps = actions.of_entry(tx.db, entry_id)
    return actions.is_finished(tx.db, entry_id), told(steps) or "Nothing is left to do."


def order(tx: Transaction, actor: Actor, action: str, subject: Subject, detail: str) -> int:
    _redraw(tx, subject)
    return history.add(tx.db, tx.now, actor, action, subject.id, detail)


def _accused(tx: Transaction, subject: Subject) -> list[int]:
    own, rings = (cases.of_subject(tx.db, id_) for id_ in (subject.id, subject.ring_id))
    status = {case.status for case in (own, rings) if case}
    if not status & {"open", "confirmed"} or (own and own.status == "dismissed"):
        raise ModbotError(f"{subject.target} has no open or confirmed case, so nothing was done.")
    members = subjects.members(tx.db, subject.id) if subject.prefix == "ring" else [subject]
    return [member.id for member in members if "confirmed" in status or is_accused(tx, member)]


def _withdraw(tx: Transaction, steps: Sequence[Step]) -> None:
    for step in (step for step in steps if step.state == "waiting"):
        step.state, step.failure = "withdrawn", "the order was taken back"
        actions.set_state(tx.db, step, "waiting")


def _close_if_finished(tx: Transaction, entry_id: int, logged: bool = True) -> None:
    if actions.is_finished(tx.db, entry_id):
        name, via, subject_id = actions.ordered_by(tx.db, entry_id)
        if logged:
            said = outcome(tx, entry_id)[1]
            history.add(tx.db, tx.now, Actor(name, via), "outcome", subject_id, said)
        if subject_id:
            _redraw(tx, subjects.get(tx.db, subject_id))


def _redraw(tx: Transaction, subject: Subject) -> None:
    for subject_id in (subject.id, subject.ring_id):
        if case := cases.of_subject(tx.db, subject_id):
            outbox.add(tx.db, tx.now, "edit", case.id)

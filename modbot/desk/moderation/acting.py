"""Removing a case's posts and timing its accounts out.

An order is stored first, a step to a row, and its platform carries it out. So it outlives a
restart, and what could not be done is known. Whoever takes the order checks the moderator's own
permission on that platform.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from modbot.desk.cases.rings import is_accused
from modbot.desk.core import Actor, Transaction
from modbot.desk.reports.report import Acts
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.capabilities import Enforcement
from modbot.store import accounts, cases, history, outbox, subjects
from modbot.store.scams import actions, cited
from modbot.store.scams.actions import Step as Step
from modbot.store.scams.cited import Cite
from modbot.store.subjects import Subject
from modbot.units import count, duration

_ORDERS_SHOWN = 3


def remove_posts(
    tx: Transaction,
    actor: Actor,
    subject: Subject,
    refusal: Callable[[str], str] = lambda _: "",
    repeats: Sequence[str] = (),
) -> int:
    """Returns the order's number. `refusal` says why the moderator may not act in a channel.

    `repeats` are links to more of a single account's posts, like those that its case cites.
    """
    ids = [member.id for member in _accused(tx, subject)]
    earlier = actions.of_subjects(tx.db, ids)
    more = [(subject.id, url) for url in repeats if subject.id in ids]
    posts = _removable(tx, subject.source, ids, earlier, more)
    word = registry.of(subject.source, Enforcement).post_word
    if not posts and any(step.kind == "remove" for step in earlier):
        raise ModbotError(f"{subject.target} has no cited {word} left to remove.")
    if not posts:
        raise ModbotError(
            f"Nothing was removed: the case of {subject.target} cites no {word} that is known to "
            "be up in this community."
        )
    entry = _order(tx, actor, "remove posts", subject, count(len(posts), word))
    steps = [Step(entry, subject.source, "remove", p.subject_id, p.channel, p.post) for p in posts]
    for step in steps:
        if why := refusal(step.channel):
            step.state, step.failure = "failed", why
    actions.add(tx.db, steps)
    _close_if_finished(tx, entry)
    return entry


def time_out(tx: Transaction, actor: Actor, subject: Subject, seconds: float, **how: Any) -> int:
    accused = [member.id for member in _accused(tx, subject)]
    held = {step.subject_id for step in _time_outs(tx, actions.of_subjects(tx.db, accused))}
    ids = [id_ for id_ in accused if id_ not in held]
    if not ids:
        raise ModbotError(f"{subject.target} has nobody left to time out.")
    detail = f"{count(len(ids), 'member')} for {duration(seconds)}"
    entry, until = _order(tx, actor, "time out", subject, detail), tx.now + seconds
    actions.add(
        tx.db, [Step(entry, subject.source, "time out", id_, until=until, **how) for id_ in ids]
    )
    return entry


def time_out_unasked(tx: Transaction, subject: Subject, seconds: float) -> None:
    """Once in a time-out's length, so that a moderator's undo or a refusal stands."""
    steps = actions.of_subjects(tx.db, [subject.id])
    if is_accused(tx, subject) and not any((step.until or 0) > tx.now for step in steps):
        time_out(
            tx, Actor("modbot (automatic)", subject.source), subject, seconds, cause="auto_timeout"
        )


def lift_time_outs(tx: Transaction, actor: Actor, subject: Subject) -> int | None:
    """None where the bot has nobody timed out."""
    ids = [subject.id, *(member.id for member in subjects.members(tx.db, subject.id))]
    standing = _time_outs(tx, actions.of_subjects(tx.db, ids))
    if not standing:
        return None
    entry = _order(tx, actor, "lift time-out", subject, count(len(standing), "member"))
    for step in standing:
        step.state = "withdrawn"
    actions.set_state(tx.db, standing, ("waiting", "done"))
    # One that was waiting may be under way, so it is lifted like the rest.
    actions.add(
        tx.db, [Step(entry, s.source, "lift", s.subject_id, until=s.until) for s in standing]
    )
    return entry


def next_steps(tx: Transaction, source: str, most: int) -> list[tuple[Step, str, str]]:
    """Each with its account's key and the moderator's name."""
    return [
        (
            step,
            subjects.get(tx.db, step.subject_id).key,
            actions.ordered_by(tx.db, step.entry_id)[0],
        )
        for step in actions.waiting(tx.db, source, most)
    ]


def finish_steps(tx: Transaction, steps: Sequence[Step], failure: str = "") -> None:
    for step in steps:
        step.state, step.failure = "failed" if failure else "done", failure
    actions.set_state(tx.db, steps, ("waiting",))
    removed = [step for step in steps if step.kind == "remove" and not failure]
    cited.mark_removed(tx.db, [Cite(s.subject_id, s.post, s.channel) for s in removed])
    for entry_id in {step.entry_id for step in steps}:
        _close_if_finished(tx, entry_id)


def outcome(tx: Transaction, entry_id: int) -> tuple[bool, str]:
    """Whether the order is finished, and how it stands."""
    steps = actions.of_entry(tx.db, entry_id)
    return actions.is_finished(tx.db, entry_id), _told(steps) if steps else "Nothing is left to do."


def acts(tx: Transaction, source: str, accused: Sequence[Subject], standing: bool) -> Acts | None:
    """None on a platform where the bot does not act. Only a `standing` case can be acted on."""
    platform = registry.platform(source)
    if not isinstance(platform, Enforcement):
        return None
    ids = [account.id for account in accused]
    steps = actions.of_subjects(tx.db, ids)
    orders: dict[tuple[str, str, int], list[Step]] = defaultdict(list)
    given = {entry: actions.ordered_by(tx.db, entry) for entry in {s.entry_id for s in steps}}
    for step in steps:
        actor = given[step.entry_id][0]
        # Automatic time-outs are ordered one by one, and shown as one.
        orders[step.kind, actor, step.entry_id * (step.cause == "moderator")].append(step)
    lines = [f"{actor}: {_told(own)}" for (_, actor, _), own in orders.items()][-_ORDERS_SHOWN:]
    held = len({step.subject_id for step in _time_outs(tx, steps)})
    free = (len(ids) - held) * (standing and platform.times_out)
    return Acts(lines, len(_removable(tx, source, ids, steps)) * standing, held, free)


def bot_links(tx: Transaction, source: str, subject_id: int) -> list[tuple[str, str]] | None:
    """The posts that show an account to be a bot. None unless the model or a moderator says so."""
    judgement = accounts.get(tx.db, subject_id)
    if judgement is None or judgement.weight is None:
        return None
    flagged = -judgement.weight < tx.tuning.limit(source)
    return (
        judgement.links if flagged or cases.verdict_of(tx.db, subject_id) == "confirmed" else None
    )


def _accused(tx: Transaction, subject: Subject) -> list[Subject]:
    own, rings = (cases.of_subject(tx.db, id_) for id_ in (subject.id, subject.ring_id))
    status = {case.status for case in (own, rings) if case}
    if not status & {"open", "confirmed"} or (own and own.status == "dismissed"):
        raise ModbotError(f"{subject.target} has no open or confirmed case, so nothing was done.")
    members = subjects.members(tx.db, subject.id) if subject.prefix == "ring" else [subject]
    return [member for member in members if "confirmed" in status or is_accused(tx, member)]


def _removable(
    tx: Transaction,
    source: str,
    ids: Sequence[int],
    steps: Sequence[Step],
    more: Sequence[tuple[int, str]] = (),
) -> list[Cite]:
    posts = cited.removable(tx.db, ids)
    platform = registry.of(source, Enforcement)
    linked = [*cited.cited_copies(tx.db, ids, tx.horizon), *more]
    linked += [(id_, url) for id_ in ids for _, url in bot_links(tx, source, id_) or ()]
    posts += [
        Cite(author, post)
        for author, url in linked
        if not platform.is_elsewhere(tx.config, url) and (post := platform.post_id(url))
    ]
    taken = {(step.channel, step.post) for step in steps if step.state in ("waiting", "done")}
    return [post for post in dict.fromkeys(posts) if (post.channel, post.post) not in taken]


def _time_outs(tx: Transaction, steps: Sequence[Step]) -> list[Step]:
    """Those that stand: given or about to be, or whose lifting failed."""
    latest = {step.subject_id: step for step in steps if step.kind != "remove"}
    standing = {("time out", "waiting"), ("time out", "done"), ("lift", "failed")}
    return [s for s in latest.values() if (s.kind, s.state) in standing and (s.until or 0) > tx.now]


def _order(tx: Transaction, actor: Actor, action: str, subject: Subject, detail: str) -> int:
    _redraw(tx, subject)
    return history.add(tx.db, tx.now, actor, action, subject.id, detail)


def _close_if_finished(tx: Transaction, entry_id: int) -> None:
    if actions.is_finished(tx.db, entry_id) and (steps := actions.of_entry(tx.db, entry_id)):
        name, via, subject_id = actions.ordered_by(tx.db, entry_id)
        history.add(tx.db, tx.now, Actor(name, via), "outcome", subject_id, _told(steps))
        _redraw(tx, subjects.get(tx.db, subject_id or steps[0].subject_id))


def _redraw(tx: Transaction, subject: Subject) -> None:
    for subject_id in (subject.id, subject.ring_id):
        if case := cases.of_subject(tx.db, subject_id):
            outbox.add(tx.db, tx.now, "edit", case.id)


def _told(steps: Sequence[Step]) -> str:
    kind, word = steps[0].kind, registry.of(steps[0].source, Enforcement).post_word
    doing, done, noun = {
        "remove": ("Removing", "Removed", word),
        "time out": ("Timing out", "Timed out", "member"),
        "lift": ("Lifting the time-out of", "Lifted the time-out of", "member"),
    }[kind]
    things = count(len(steps), noun)
    if any(step.state == "waiting" for step in steps):
        return f"{doing} {things}."
    failures = Counter(step.failure for step in steps if step.failure)
    if not failures:
        return f"{done} {things}."
    whys = "; ".join(f"{number:,} because {why}" for why, number in failures.most_common(3))
    return f"{done} {len(steps) - failures.total():,} of {things}. Not done: {whys}."

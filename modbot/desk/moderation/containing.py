"""Acting with no moderator: `contain`, `auto_timeout`, and the breaker that stops both."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from modbot.desk.cases.rings import is_accused
from modbot.desk.core import Actor, Transaction
from modbot.desk.moderation import acting, steps
from modbot.desk.operations import gaps
from modbot.store import history, settings, subjects
from modbot.store.scams import actions, cited, incidents
from modbot.store.scams.actions import Cause, Step
from modbot.store.scams.incidents import Posted
from modbot.store.subjects import Subject
from modbot.units import DAY, HOUR, MINUTE, count, duration, utc_minute

ESTABLISHED_AFTER = 7 * DAY
# Accounts are stolen one at a time. More established members than this in an hour are likelier
# a mistake, such as a trap set on a busy channel.
MOST_AN_HOUR = 5
_BREAKER = "circuit breaker"
# A member who can post this long after their time-out began has been let go by hand.
_TAKES_HOLD = MINUTE


class Sure(NamedTuple):
    """An account that has shown one of the surest signs."""

    cause: Cause
    joined: datetime | None

    def is_established(self, now: float) -> bool:
        return self.joined is None or now - self.joined.timestamp() > ESTABLISHED_AFTER


def respond(tx: Transaction, source: str, sure: Mapping[int, Sure], seconds: float) -> None:
    """Time the accounts out. `follow` then deletes the posts of those that are contained."""
    # While an earlier time-out would last, so that a moderator's Undo or Discord's refusal stands.
    earlier = [step for step in actions.of_subjects(tx.db, list(sure)) if step.kind == "time out"]
    spared = {s.subject_id for s in earlier if (s.until or 0) > tx.now and not _recovered(tx, s)}
    due = [each for each in subjects.with_ids(tx.db, sure.keys() - spared) if is_accused(tx, each)]
    if not due or _breaks(tx, [each.id for each in due if sure[each.id].is_established(tx.now)]):
        return
    orders: dict[tuple[int, Cause], list[Subject]] = defaultdict(list)
    for member in due:
        orders[member.ring_id or member.id, sure[member.id].cause].append(member)
    actor, until = Actor("modbot (automatic)", source), tx.now + seconds
    for (about, cause), members in orders.items():
        action = "contain" if cause == "contain" else "time out"
        detail = f"{count(len(members), 'member')} for {duration(seconds)}"
        entry = acting.order(tx, actor, action, subjects.get(tx.db, about), detail)
        given = [Step(entry, source, "time out", m.id, until=until, cause=cause) for m in members]
        actions.add(tx.db, given)


def follow(tx: Transaction, source: str, posts: Sequence[Posted]) -> None:
    """Note those of the posts that belong to an incident, and delete the contained members'."""
    followed = incidents.under_way(tx.db, source, {post.author for post in posts}, tx.now)
    within = (p for p in posts if p.author in followed and p.at >= followed[p.author][1])
    incidents.add(tx.db, source, within)
    earlier = actions.of_subjects(tx.db, [subject_id for subject_id, _ in followed.values()])
    held = steps.containing(tx, earlier)
    tried = {step.post for step in earlier}
    ids = [subject_id for subject_id in held if subject_id]
    posted = dict.fromkeys(cited.removable(tx.db, ids), 0.0) | incidents.posts(tx.db, ids)
    for post, at in posted.items():
        hold = held[post.subject_id]
        ends = (hold.finished_at or 0) + _TAKES_HOLD if hold.state == "done" else math.inf
        if post.post not in tried and at < ends:
            step = Step(hold.entry_id, source, "remove", post.subject_id, post.channel, post.post)
            step.cause = "contain"
            actions.add(tx.db, [step])


def is_broken(tx: Transaction) -> bool:
    return len(_lately_due(tx)) > MOST_AN_HOUR


def _recovered(tx: Transaction, since: Step) -> bool:
    label = history.standing(tx.db, "label", since.subject_id)
    return label is not None and label.verdict == "recovered" and label.id > since.entry_id


def _lately_due(tx: Transaction) -> dict[str, float]:
    due: dict[str, float] = settings.get(tx.db, _BREAKER, {})
    return {subject_id: at for subject_id, at in due.items() if abs(tx.now - at) < HOUR}


def _breaks(tx: Transaction, established: Iterable[int]) -> bool:
    """Those whom it spares count too, so it holds for as long as the mistake goes on."""
    due = _lately_due(tx) | dict.fromkeys(map(str, established), tx.now)
    latest = sorted(due, key=due.__getitem__)[-MOST_AN_HOUR - 1 :]
    settings.put(tx.db, _BREAKER, {subject_id: due[subject_id] for subject_id in latest})
    if not is_broken(tx):
        gaps.clear(tx, _BREAKER)
        return False
    text = (
        f"The circuit breaker tripped at {utc_minute(tx.now)} UTC: more than {MOST_AN_HOUR} "
        "established members were due to be timed out within an hour. modbot only alerts until an "
        "hour passes with fewer. Check the latest alerts, the trap channel and the blocked domains."
    )
    gaps.note(tx, _BREAKER, text, announce=True)
    return True

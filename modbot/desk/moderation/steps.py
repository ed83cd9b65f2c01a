"""What the steps of past orders amount to: what stands, what is left to do, and how to say so."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from modbot.desk.core import Transaction
from modbot.desk.reports.report import Acts
from modbot.platforms import registry
from modbot.platforms.capabilities import Enforcement
from modbot.store import accounts, cases
from modbot.store.cases import Case
from modbot.store.scams import actions, cited, incidents
from modbot.store.scams.actions import Kind, Step
from modbot.store.scams.cited import Cite
from modbot.store.subjects import Subject
from modbot.units import count

TIME_OUTS: tuple[Kind, Kind] = ("time out", "lift")
PAUSES: tuple[Kind, Kind] = ("pause invites", "resume invites")
_ORDERS_SHOWN = 3
# Under way, and done.
_WORDS: dict[Kind, tuple[str, str]] = {
    "remove": ("Removing {}", "Removed {}"),
    "time out": ("Timing out {}", "Timed out {}"),
    "lift": ("Lifting the time-out of {}", "Lifted the time-out of {}"),
    "tell": ("Telling {} why", "Told {} why"),
    "pause invites": ("Pausing the invites of {}", "Paused the invites of {}"),
    "resume invites": ("Resuming the invites of {}", "Resumed the invites of {}"),
}


def acts(tx: Transaction, case: Case, subject: Subject, accused: Sequence[Subject]) -> Acts | None:
    """None on a platform where the bot does not act."""
    platform = registry.platform(subject.source)
    if not isinstance(platform, Enforcement):
        return None
    ids, standing = [account.id for account in accused], case.status in ("open", "confirmed")
    steps = actions.of_subjects(tx.db, [subject.id, *ids])
    # Automatic orders are given as accounts arrive, and shown as one.
    orders: dict[int | None, list[Step]] = defaultdict(list)
    # A member's case that has opened again says nothing of the last one's orders.
    earlier = actions.last_entry_before(tx.db, case.opened_at) if subject.id in ids else 0
    for step in (step for step in steps if step.entry_id > earlier):
        orders[step.entry_id if step.cause == "moderator" else None].append(step)
    shown = list(orders.values())[-_ORDERS_SHOWN:]
    held = {step.subject_id for step in in_force(tx, steps, TIME_OUTS)}
    return Acts(
        [f"{actions.ordered_by(tx.db, own[0].entry_id)[0]}: {told(own)}" for own in shown],
        removable=len(removable(tx, subject.source, ids, steps)) * standing,
        timed_out=len(held | containing(tx, steps).keys()),
        can_time_out=(len(ids) - len(held)) * (standing and platform.times_out),
        invites_paused=bool(in_force(tx, steps, PAUSES)),
    )


def in_force(tx: Transaction, steps: Sequence[Step], kinds: tuple[Kind, Kind]) -> list[Step]:
    """The time-outs or pauses that may stand: given or about to be, or whose lifting failed."""
    give, lift = kinds
    standing = {(give, "waiting"), (give, "done"), (give, "dropped")}
    standing |= {(lift, "failed"), (lift, "dropped")}
    return [step for step in _latest(tx, steps, kinds) if (step.kind, step.state) in standing]


def containing(tx: Transaction, steps: Sequence[Step]) -> dict[int | None, Step]:
    """The time-out of each account that is contained. It is so even if the time-out failed."""
    return {
        step.subject_id: step
        for step in _latest(tx, steps, TIME_OUTS)
        if step.cause == "contain" and step.state in ("waiting", "done", "failed")
    }


def _latest(tx: Transaction, steps: Sequence[Step], kinds: Sequence[Kind]) -> list[Step]:
    latest = {step.subject_id: step for step in steps if step.kind in kinds}
    return [step for step in latest.values() if (step.until or 0) > tx.now]


def removable(
    tx: Transaction,
    source: str,
    ids: Sequence[int],
    steps: Sequence[Step],
    more: Sequence[tuple[int, str]] = (),
) -> list[Cite]:
    """The accounts' posts that are still up. `more` are further ones, as author and link."""
    posts = [*cited.removable(tx.db, ids), *incidents.posts(tx.db, ids)]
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


def bot_links(tx: Transaction, source: str, subject_id: int) -> list[tuple[str, str]] | None:
    """The posts that show an account to be a bot. None unless the model or a moderator says so."""
    judgement = accounts.get(tx.db, subject_id)
    if judgement is None or judgement.weight is None:
        return None
    flagged = -judgement.weight < tx.tuning.limit(source)
    return (
        judgement.links if flagged or cases.verdict_of(tx.db, subject_id) == "confirmed" else None
    )


def told(steps: Sequence[Step]) -> str:
    by_kind = ([step for step in steps if step.kind == kind] for kind in _WORDS)
    return " ".join(map(_told, filter(None, by_kind)))


def _told(steps: Sequence[Step]) -> str:
    kind, post_word = steps[0].kind, registry.of(steps[0].source, Enforcement).post_word
    doing, done = _WORDS[kind]
    things = count(len(steps), post_word if kind == "remove" else "member")
    things = "the server" if kind in PAUSES else things
    if any(step.state == "waiting" for step in steps):
        return f"{doing.format(things)}."
    failures = Counter(step.failure for step in steps if step.failure)
    if not failures:
        return f"{done.format(things)}."
    if kind in PAUSES:
        return f"Could not {kind}, because {steps[0].failure}."
    whys = "; ".join(
        f"{number:,}{_where([step for step in steps if step.failure == why])} because {why}"
        for why, number in failures.most_common(3)
    )
    return f"{done.format(f'{len(steps) - failures.total():,} of {things}')}. Not done: {whys}."


def _where(steps: Sequence[Step]) -> str:
    ids = sorted({step.channel for step in steps if step.channel.isdecimal()})
    more = f" and {count(len(ids) - 2, 'other')}" * (len(ids) > 2)
    return f" in {', '.join(f'channel {each}' for each in ids[:2])}{more}" if ids else ""

"""The review queue: what labelling would teach the most, mixed with unflagged traffic."""

import random
from collections.abc import Collection
from itertools import zip_longest
from typing import NamedTuple

from modbot.desk.cases.reconciling import is_exempt
from modbot.desk.core import Transaction
from modbot.detectors.accounts.review import review_order
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts, Chat, Games
from modbot.store import accounts, cases, matches, subjects
from modbot.targets import Target

_POOL = 2000


class Candidate(NamedTuple):
    target: Target
    # "informative", or "random" for the sample that keeps recall measurable.
    why: str


def review_queue(
    tx: Transaction,
    source: str | None = None,
    count: int = 50,
    passed: Collection[Target] = (),
) -> list[Candidate]:
    """`passed` are those that the reviewer has already been shown."""
    queues = [
        queue(tx, chosen, count, passed)
        for chosen in ([source] if source else reversed(tx.sources))
        for capability, queue in _QUEUES.items()
        if chosen in registry.sources(capability)
    ]
    return [item for turn in zip_longest(*queues) for item in turn if item][:count]


def _accounts(
    tx: Transaction, source: str, count: int, passed: Collection[Target]
) -> list[Candidate]:
    skipped = {subject.id for target in passed if (subject := subjects.find(tx.db, target))}
    pool = [row for row in accounts.unlabelled(tx.db, source, _POOL) if row[0] not in skipped]
    order = review_order([weight for _, weight in pool], tx.tuning.policy(source), count, len(pool))
    chosen = [(subjects.get(tx.db, pool[index][0]), why) for index, why in order]
    return [Candidate(subject.target, why) for subject, why in chosen if not is_exempt(tx, subject)]


def _weakest(
    tx: Transaction, source: str, count: int, passed: Collection[Target]
) -> list[Candidate]:
    """The weakest open cases say where the setting belongs."""
    weakest = cases.weakest(tx.db, source, count + len(passed))
    targets = (subjects.get(tx.db, case.subject_id).target for case in weakest)
    return [Candidate(target, "informative") for target in targets if target not in passed]


def _matches(
    tx: Transaction, source: str, count: int, passed: Collection[Target]
) -> list[Candidate]:
    count += len(passed)
    doubtful = _weakest(tx, source, count, ())
    pool = matches.unflagged_sample(tx.db, tx.tuning.cutoff, _POOL)
    drawn = random.Random(len(pool)).sample(pool, len(pool))
    targets = (Target("match", str(match_id)) for match_id in drawn)
    unlabelled = (Candidate(t, "random") for t in targets if subjects.find(tx.db, t) is None)
    mixed: list[Candidate] = []
    for start in range(0, count, 3):
        mixed += [*doubtful[start : start + 3], *filter(None, [next(unlabelled, None)])]
    return [item for item in mixed[:count] if item.target not in passed]


# No ordinary message is kept, so a chat has no sample.
_QUEUES = {Games: _matches, Accounts: _accounts, Chat: _weakest}

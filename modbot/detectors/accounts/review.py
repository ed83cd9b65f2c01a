"""Which unlabelled accounts a moderator should look at next."""

from collections.abc import Sequence

import numpy as np

from modbot.detectors.accounts.result import Policy

# One place in this many is a random unflagged account, without which recall cannot be measured.
RANDOM_EVERY = 4


def review_order(
    weights: Sequence[float], policy: Policy, count: int, seed: int
) -> list[tuple[int, str]]:
    """Indices into the pool, each "informative" or "random", in the order to show them.

    A label teaches most when the model is unsure. Drawing by lot keeps the queue varied.
    """
    random, weight = np.random.default_rng(seed), np.asarray(weights, float)
    # Highest midway between even odds and the threshold, and falling fast on either side.
    doubt = np.cosh(np.clip((weight - policy.threshold / 2) / 2, -20, 20)) ** -4
    unflagged = random.permutation(np.flatnonzero(weight <= policy.threshold))
    drawn = unflagged[: min(count, len(weight)) // RANDOM_EVERY].tolist()
    by_lot = np.argsort(random.exponential(size=len(weight)) / doubt).tolist()
    order = [(index, "informative") for index in by_lot if index not in drawn]
    for turn, index in enumerate(drawn, 1):
        order.insert(turn * RANDOM_EVERY - 1, (index, "random"))
    return order[:count]

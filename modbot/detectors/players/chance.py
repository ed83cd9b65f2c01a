"""How unlikely a count is, and where in a history events lie thickest."""

import math

import numpy as np

from modbot.detectors.players.record import Mask

# Fewer events than this are never a pattern.
_FEWEST = 3


def at_least(events: int, tries: int, rate: float) -> float:
    """The binomial upper tail. Importing SciPy for it would cost more than the whole vetting."""
    whole, hit, miss = math.lgamma(tries + 1), math.log(rate), math.log1p(-rate)
    return sum(
        math.exp(
            whole - math.lgamma(k + 1) - math.lgamma(tries - k + 1) + k * hit + (tries - k) * miss
        )
        for k in range(events, tries + 1)
    )


def thickest(events: Mask, rate: float, chance: float, lengths: tuple[int, ...]) -> slice | None:
    """The least likely window of one of the lengths, if honest play at `rate` gives as many
    events less often than `chance`. Of equal windows, the latest, cut to its events."""
    total = np.concatenate(([0], np.cumsum(events)))
    found = None
    for length in sorted({min(length, len(events)) for length in lengths}):
        counts = total[length:] - total[: len(total) - length]
        first = len(counts) - 1 - int(counts[::-1].argmax())
        most = int(counts[first])
        if (
            most >= _FEWEST
            and most > rate * length
            and (likely := at_least(most, length, rate)) < chance
        ):
            within = first + np.flatnonzero(events[first : first + length])
            chance, found = likely, slice(int(within[0]), int(within[-1]) + 1)
    return found

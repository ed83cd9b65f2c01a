"""Where in a history a change is worth weighing: a quick pass over blocks, then the exact game."""

import numpy as np

from modbot.detectors.players.habits import BLUR, FORM_PRECISION, Habits
from modbot.detectors.players.record import HERO_IDS, Floats, Ints

BLOCK = 10
# The quick pass adds these to the gap in heroes, and takes off what few games give by chance.
_FOR_HOURS, _WIDEST_HOURS_GAP, _FOR_FORM, _FOR_NOISE = 0.6, 0.3, 0.3, 9
# Dating starts each side with this many ordinary games.
_PRIOR_PICKS, _PRIOR_HOURS, _PRIOR_FORM = 60, 2.4, 5
# Neighbouring games are alike, so each says less than it would alone.
_INDEPENDENCE = 0.4


class Blocks:
    """Running totals, so that any two runs of blocks are compared in one step."""

    def __init__(self, habits: Habits) -> None:
        block = np.arange(len(habits)) // BLOCK
        self.count = int(block[-1]) + 1
        played = np.flatnonzero(habits.heroes())
        column = np.zeros(HERO_IDS, np.int64)
        column[played] = np.arange(len(played))
        self._heroes = self._totals(block, column[habits.hero], len(played), None)
        self._hours = self._totals(block, habits.hour, 24, habits.hour_weight) @ BLUR.astype("f")
        each = np.column_stack((habits.form, np.ones(len(habits))))
        sums = np.add.reduceat(each, np.arange(self.count) * BLOCK)
        self._form = np.vstack((np.zeros(4), sums.cumsum(axis=0)))

    def _totals(self, block: Ints, kind: Ints, kinds: int, weight: Floats | None) -> np.ndarray:
        counts = np.bincount((block + 1) * kinds + kind, weight, (self.count + 1) * kinds)
        return counts.reshape(-1, kinds).cumsum(axis=0, dtype=np.float32)

    def gaps(self, first: Ints, middle: Ints, last: Ints) -> Floats:
        """A rough difference between blocks first..middle and middle..last, for each triple."""
        first, last = np.maximum(first, 0), np.minimum(last, self.count)
        old, new = self._form[middle] - self._form[first], self._form[last] - self._form[middle]
        noise = 1 / old[:, 3] + 1 / new[:, 3]
        form = (old[:, :3] / old[:, 3:] - new[:, :3] / new[:, 3:]) ** 2 @ FORM_PRECISION
        heroes, hours = (
            _gap(totals[middle] - totals[first], totals[last] - totals[middle])
            for totals in (self._heroes, self._hours)
        )
        others = _FOR_HOURS * np.minimum(hours, _WIDEST_HOURS_GAP) + _FOR_FORM * np.sqrt(form)
        return np.asarray(heroes + others - _FOR_NOISE * noise)


def _gap(old: np.ndarray, new: np.ndarray) -> Floats:
    sizes = old.sum(axis=1) * new.sum(axis=1)
    overlap = np.sqrt(np.abs(old * new)).sum(axis=1) / np.sqrt(np.maximum(sizes, 1))
    return np.where(sizes > 1, 1 - overlap, 0)


def peaks(heights: Floats, places: Ints, apart: int, most: int) -> list[int]:
    """The positions of the highest, no two of whose places are closer than `apart`."""
    heights, found = heights.copy(), list[int]()
    while len(found) < most and len(heights) and heights[top := int(heights.argmax())] > -np.inf:
        found.append(top)
        heights[np.abs(places - places[top]) < apart] = -np.inf
    return found


def leaning(games: Habits, inside: slice) -> Floats:
    """For each game, the log odds that it belongs with those inside rather than with the rest.

    No game vouches for itself.
    """
    member = np.zeros(len(games))
    member[inside] = 1
    odds = np.zeros(len(games))
    for side, sign in ((member, 1), (1 - member, -1)):
        others = side.sum() - side
        picks = np.bincount(games.hero, side)[games.hero] - side + _PRIOR_PICKS * games.popularity
        odds += sign * np.log(picks / (others + _PRIOR_PICKS))
        weight = side * games.hour_weight
        hours = (np.bincount(games.hour, weight, 24) @ BLUR)[games.hour] - weight * BLUR[0, 0]
        share = (hours + _PRIOR_HOURS / 24) / (weight.sum() - weight + _PRIOR_HOURS)
        odds += sign * games.hour_weight * np.log(share)
        mean = (side @ games.form - side[:, None] * games.form) / (others + _PRIOR_FORM)[:, None]
        odds -= sign * (games.form - mean) ** 2 @ FORM_PRECISION / 2
    return odds


def boundary(odds: Floats, earliest: int, latest: int) -> int:
    """Where games start to lean inside: the median of the likelihood, between the limits."""
    height = -np.concatenate(([0], odds.cumsum()))[earliest : latest + 1]
    mass = np.exp(_INDEPENDENCE * (height - height.max())).cumsum()
    return earliest + int(np.searchsorted(mass, mass[-1] / 2))

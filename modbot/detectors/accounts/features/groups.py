"""Values that lie in one array, an account's after another's, so that NumPy reads many at once."""

from collections.abc import Iterable, Sized

import numpy as np

from modbot.detectors.accounts.features.feature import Flags, Floats, Indices

Values = Floats | Indices | Flags


class Groups:
    """None may be empty."""

    def __init__(self, members: Iterable[Sized]) -> None:
        self.sizes = np.array(list(map(len, members)))
        self.starts = np.cumsum(self.sizes) - self.sizes
        # For each value: its group, and its place in that.
        self.owner = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.place = np.arange(len(self.owner)) - self.starts[self.owner]

    def sum(self, values: Values) -> Floats:
        return np.asarray(np.add.reduceat(values, self.starts, dtype=float).T)

    def mean(self, values: Values) -> Floats:
        """Where each value is a row, there is a row for each of its columns."""
        return np.asarray(self.sum(values) / self.sizes)

    def spread(self, values: Values) -> Floats:
        return np.sqrt(self.mean((values - self.mean(values)[self.owner]) ** 2))

    def ordered(self, values: Values) -> Floats:
        """A row for each group, in rising order and filled up with NaN."""
        rows = np.full((len(self.sizes), self.sizes.max() + 1), np.nan)
        rows[self.owner, self.place] = values
        return np.sort(rows)

    def agreement(self, labels: Indices) -> Floats:
        """The chance that two of a group have the same label."""
        keys, counts = np.unique(self.owner << 32 | labels, return_counts=True)
        alike = np.bincount(keys >> 32, counts * (counts - 1))
        return np.asarray(alike / np.maximum(self.sizes * (self.sizes - 1), 1))


def at(rows: Floats, places: Indices) -> Floats:
    return rows[np.arange(len(rows)), places]

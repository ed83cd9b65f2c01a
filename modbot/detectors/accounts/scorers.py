"""Fitted models as plain arrays. Each splits its output into one effect per feature."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from modbot.detectors.accounts.features.feature import Floats, Indices

LEAVES_PER_WORD = 16
# Rows scored together: enough to hide NumPy's overhead, few enough to stay in the CPU's cache.
_ROWS = 128


def sort_keys(values: Floats) -> NDArray[np.int64]:
    """Integers that order by column, then by value, with unknown last."""
    bits = (np.fmin(values, np.inf).astype(np.float32) + np.float32(0)).view(np.int32)
    ordered = bits ^ ((bits >> 31) & 0x7FFFFFFF)
    return ordered + (np.arange(values.shape[1], dtype=np.int64) << 32)


@cache
def _set_bit() -> NDArray[np.uint8]:
    table = np.full(1 << LEAVES_PER_WORD, LEAVES_PER_WORD, np.uint8)
    table[1 << np.arange(LEAVES_PER_WORD)] = np.arange(LEAVES_PER_WORD)
    return table


@dataclass(frozen=True)
class Trees:
    """A sum of decision trees, scored without walking them.

    The thresholds cut each feature into ranges, and each range has a bit for every leaf that a
    value in it could reach. ANDing one mask per feature leaves one bit per tree.
    """

    columns: Indices
    bias: Floats
    # The sort key of each range's upper end.
    keys: NDArray[np.int64]
    # Range by word. No word holds leaves of two trees.
    masks: NDArray[np.uint16]
    # Word by leaf by feature: what the splits on the way to the leaf added. The last is no leaf.
    effects: Floats

    def _reached(self, table: Floats) -> Iterator[Indices]:
        """For some rows at a time, the leaf that each reaches in each word."""
        ranges = np.searchsorted(self.keys, sort_keys(table[:, self.columns]).T)
        words, leaves, _ = self.effects.shape
        offsets = np.arange(words) * leaves
        for start in range(0, max(len(table), 1), _ROWS):
            masks = self.masks.take(ranges[:, start : start + _ROWS], axis=0)
            yield _set_bit().take(np.bitwise_and.reduce(masks)) + offsets

    @cached_property
    def _leaf_values(self) -> Floats:
        return np.asarray(self.effects.sum(axis=2, dtype=float).ravel())

    def explain(self, table: Floats) -> Floats:
        by_leaf = self.effects.reshape(-1, len(self.columns))
        return np.concatenate([by_leaf.take(r.T, axis=0).sum(axis=0) for r in self._reached(table)])

    def score(self, table: Floats) -> Floats:
        sums = [self._leaf_values.take(reached).sum(axis=1) for reached in self._reached(table)]
        return np.asarray(np.concatenate(sums) + self.bias)

    def rescaled(self, scale: float, shift: float) -> "Trees":
        effects = self.effects * np.float32(scale)
        return replace(self, effects=effects, bias=np.asarray(self.bias * scale + shift))


def signed_log(values: Floats) -> Floats:
    return np.sign(values) * np.log1p(np.abs(values))


@dataclass(frozen=True)
class Linear:
    """Logistic regression on logarithms. An unknown value has no effect."""

    columns: Indices
    bias: Floats
    centres: Floats
    slopes: Floats

    def explain(self, table: Floats) -> Floats:
        return np.nan_to_num(signed_log(table[:, self.columns]) - self.centres) * self.slopes

    def score(self, table: Floats) -> Floats:
        return np.asarray(self.explain(table).sum(axis=1) + self.bias)

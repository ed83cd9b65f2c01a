"""What is usual in one mode, and how that follows the feed."""

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from modbot.detectors.matches.measures import BARS, NARROWEST_SPREADS
from modbot.detectors.matches.result import DEFAULT_CUTOFF, POINTS_PER_SPREAD, BaselineStatus
from modbot.detectors.matches.table import Floats, Mask
from modbot.errors import ModbotError

FORMAT = 1
# In matches: how far back a settled baseline remembers, and one that has lost the game.
MEMORY = 3000.0
MEMORY_WHILE_OFF = 10.0
# Spreads are harder to estimate than means, so they give way more slowly.
SPREAD_INERTIA = 30.0
NEW_MODE_MATCHES = 36
# Ordinary matches score about -70 at the median, and one in ten is under -80.
OFF_MEDIAN = -82.0
MEDIAN_WINDOW = 61
FEWEST_FOR_MEDIAN = 20
# The tail is steered by the flags within one spread of the cutoff, which gross abuse cannot add
# to. They are about two thirds of the 0.5% that the cutoff should take.
NEAR_MISS_RATE = 0.0033
LENIENCY_STEP = 0.02
# In spreads. Bounded, so that no amount of mild abuse can make abuse ordinary.
LENIENCY_RANGE = (-0.2, 0.5)
# A flag rate over this is a wave of abuse, which says nothing about the honest tail.
WAVE_RATE = 0.025


class Baseline(Struct, frozen=True):
    mean: list[float]
    spread: list[float]
    # Spreads added to every bar, so that the default cutoff flags 0.5% of ordinary matches.
    leniency: float
    # How many matches the means are worth against new ones.
    weight: float
    # Ordinary matches still to be seen before a new mode may accuse anyone.
    wanted: int = 0
    seen: int = 0
    flag_rate: float = 0.0
    # The latest scores, abuse left out, so that a flood of bots cannot switch detection off.
    recent: list[float] = []
    format: int = FORMAT

    def __post_init__(self) -> None:
        if self.format != FORMAT:
            raise ValueError(f"it has format {self.format}, from a later release")
        if not len(self.mean) == len(self.spread) == len(BARS) or min(self.spread) <= 0:
            raise ValueError("its measures are incomplete")

    @property
    def median(self) -> float | None:
        count = len(self.recent)
        return sorted(self.recent)[count // 2] if count >= FEWEST_FOR_MEDIAN else None

    @property
    def off(self) -> bool:
        return self.wanted > 0 or (self.median or 0) < OFF_MEDIAN

    def for_new_mode(self) -> "Baseline":
        return Baseline(self.mean, self.spread, self.leniency, 0.0, wanted=NEW_MODE_MATCHES)

    def after(self, values: Floats, scores: Floats, abuse: Mask) -> "Baseline":
        """The baseline once it has seen these matches from the feed."""
        flagged = scores < DEFAULT_CUTOFF
        seen = self.seen + len(scores)
        share = min(1.0, len(scores) / min(seen, MEMORY))
        honest = scores[~abuse].tolist()
        watched = replace(
            self,
            seen=seen,
            flag_rate=self.flag_rate + share * (int(flagged.sum()) / len(scores) - self.flag_rate),
            recent=(self.recent + honest)[-MEDIAN_WINDOW:],
            wanted=max(0, self.wanted - len(honest)),
        )
        # When the game itself has moved, the unusual matches are the ones to learn from.
        if (watched.median or 0) < OFF_MEDIAN:
            return watched._taught(values[:, ~abuse], min(self.weight, MEMORY_WHILE_OFF))
        if watched.flag_rate < WAVE_RATE and not self.wanted:
            watched = watched._steered(scores)
        return watched._taught(values[:, ~flagged], self.weight)

    def _steered(self, scores: Floats) -> "Baseline":
        near = (scores < DEFAULT_CUTOFF) & (scores > DEFAULT_CUTOFF - POINTS_PER_SPREAD)
        leniency = self.leniency + LENIENCY_STEP * (int(near.sum()) - NEAR_MISS_RATE * len(scores))
        return replace(self, leniency=min(max(leniency, LENIENCY_RANGE[0]), LENIENCY_RANGE[1]))

    def _taught(self, values: Floats, weight: float) -> "Baseline":
        if not values.size:
            return self
        mean, spread = np.array(self.mean), np.array(self.spread)
        known = ~np.isnan(values)
        count = known.sum(axis=1)
        mean += np.where(known, values - mean[:, None], 0).sum(1) / np.maximum(1, weight + count)
        squares = np.minimum(((values - mean[:, None]) / spread[:, None]) ** 2, 16)
        excess = np.where(known, squares - 1, 0).sum(axis=1)
        spread *= np.sqrt(1 + excess / (weight + count + SPREAD_INERTIA))
        return replace(
            self,
            mean=mean.tolist(),
            spread=np.maximum(spread, NARROWEST_SPREADS).tolist(),
            weight=min(MEMORY, weight + values.shape[1]),
        )

    def status(self, mode: str) -> BaselineStatus:
        flag_rate = self.flag_rate if self.seen else None
        return BaselineStatus(mode, self.seen, flag_rate, self.median, self.off)

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def from_bytes(cls, mode: str, blob: bytes) -> "Baseline":
        try:
            return msgspec.msgpack.decode(blob, type=cls)
        except msgspec.DecodeError as error:
            raise ModbotError(
                f"The stored baseline for {mode} matches cannot be read: {error}. "
                "Upgrade modbot, or restore the database from a backup."
            ) from error

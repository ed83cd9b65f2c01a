"""The wording model: a weight for each hashed run of letters. It holds no text."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modbot.detectors.text.links import PROGRAM
from modbot.detectors.text.reading import Reading

BITS = 18
BUCKETS = 1 << BITS
GRAM_LENGTHS = (3, 4, 5, 8)
# Shorter texts are scored as if this long, so that two words cannot say as much as a sentence.
MIN_GRAMS = 120

Grams = NDArray[np.uint32]

_MASKS = np.array([[(1 << 8 * length) - 1] for length in GRAM_LENGTHS], np.uint64)
_MIX, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(64 - BITS)
_DIGITS = bytes.maketrans(b"123456789", b"000000000")
_LETTERS = re.compile(r"[a-z]{3,}")


@dataclass(frozen=True, eq=False)
class WordingModel:
    weights: NDArray[np.float32]
    bias: float
    # How usual each run is in ordinary talk. Retraining leaves the usual ones nearly alone.
    usual: NDArray[np.float32]
    card: dict[str, Any] = field(default_factory=dict)

    def score(self, grams: Grams) -> float:
        """The log-odds of a scam."""
        return float(self.weights.take(grams).sum()) * scale(len(grams)) + self.bias


def scale(grams: int) -> float:
    return float(max(grams, MIN_GRAMS) ** -0.5)


def grams_of(reading: Reading) -> Grams:
    """The distinct buckets of a text's runs, and of the words in its unfamiliar links.

    That it has a link at all is left out: the few honest links in training would not outweigh it.
    """
    parts = ["", *reading.words]
    for link in reading.links[:3]:
        if link.standing == "unknown":
            name = link.host.rpartition(".")[0]
            parts += _LETTERS.findall(f"{name} {link.path[:40].lower()}")
        if PROGRAM.search(link.path):
            parts.append("<program>")
    text = " ".join(parts).encode("utf-8", "replace").translate(_DIGITS)
    # Eight bytes from every position; masking them gives the shorter runs.
    runs = np.ndarray(len(text), "<u8", text + b" " * 8, strides=(1,))
    buckets = ((runs & _MASKS) * _MIX >> _SHIFT).astype(np.uint32).ravel()
    buckets.sort()
    distinct: Grams = np.concatenate((buckets[:1], buckets[1:][buckets[1:] != buckets[:-1]]))
    return distinct

"""The picture model: a weight for each hashed run of letters in a picture. It holds no text."""

import re
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

BUCKETS = 1 << 18
RUN_LENGTHS = (4, 6)
# Fewer runs are scored as if this many, so that two words cannot say as much as a page.
MIN_RUNS = 150

# Spaces and stops are left out, since OCR drops so many.
_UNREAD = re.compile(r"[^\w$%@]+")
_DIGITS = str.maketrans("123456789", "000000000")


@dataclass(frozen=True, eq=False)
class PictureModel:
    weights: NDArray[np.float32]
    bias: float

    def score(self, words: str) -> float:
        """The log-odds of a scam."""
        runs, worth = runs_of(words)
        return float(self.weights[runs].sum()) * worth + self.bias

    def telling_lines(self, words: str) -> list[str]:
        """The two that count the most against it, in their own order."""
        lines = list(dict.fromkeys(words.splitlines()))
        weight = {line: float(self.weights[runs_of(line)[0]].sum()) for line in lines}
        return sorted(sorted(lines, key=weight.__getitem__)[-2:], key=lines.index)


def runs_of(words: str) -> tuple[list[int], float]:
    """Their distinct buckets, and what each is worth."""
    lines = [_UNREAD.sub("", line) for line in words.lower().translate(_DIGITS).splitlines()]
    runs = {
        crc32(line[start : start + length].encode(errors="replace")) % BUCKETS
        for line in lines
        for length in RUN_LENGTHS
        for start in range(len(line) - length + 1)
    }
    return list(runs), max(len(runs), MIN_RUNS) ** -0.5

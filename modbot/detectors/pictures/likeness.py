"""Whether two pictures are the same, give or take resizing, a light crop or a new encoding.

A look that is coarse enough to outlast a crop is shared by screenshots of one program, so their
words have to agree as well.
"""

import re
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

LOOK_SIDE = 64
# Of the look's 64 bits, how many may differ where the words agree, and where there are too few.
MAX_DISTANCE, MAX_WORDLESS_DISTANCE = 16, 8
MIN_WORDS = 3
MIN_SHARED = 0.5

_LOOK_BYTES = 8
_COSINES = np.cos(np.outer(np.arange(8), np.arange(LOOK_SIDE) + 0.5) * np.pi / LOOK_SIDE)
_WORD = re.compile(r"[^\W\d_]{4,}")


def hash_of(grey: NDArray[np.uint8], words: str) -> bytes:
    """Its look, which is the signs of its 64 broadest waves, and then two bytes for each word."""
    waves = _COSINES @ grey @ _COSINES.T
    marks = sorted({crc32(word.encode()) & 0xFFFF for word in _WORD.findall(words.lower())})
    return np.packbits(waves > np.median(waves)).tobytes() + np.array(marks, "<u2").tobytes()


def same_picture(ours: bytes, theirs: bytes) -> bool:
    looks = int.from_bytes(ours[:_LOOK_BYTES]) ^ int.from_bytes(theirs[:_LOOK_BYTES])
    if (distance := looks.bit_count()) > MAX_DISTANCE:
        return False
    one, other = (set(memoryview(each[_LOOK_BYTES:]).cast("H")) for each in (ours, theirs))
    if max(len(one), len(other)) < MIN_WORDS:
        return distance <= MAX_WORDLESS_DISTANCE
    return len(one & other) >= MIN_SHARED * (len(one) + len(other)) / 2

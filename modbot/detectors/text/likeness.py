"""The one test of whether two texts are the same, give or take light rewording."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

from rapidfuzz.distance import LCSseq

from modbot.detectors.text.words import listed

MAX_WORDS = 200
MIN_SHARED_WORDS = 5
MIN_OWN_WORDS = 2
MIN_LIKENESS = 0.65
# Everyday words alone ("I can not wait to see the...") are shared by chance far more often.
MIN_LIKENESS_OF_FRAME = 0.85
_OWN = 0x80
_EVERYDAY_MARKS = bytes(range(_OWN))


def marks_of(words: Sequence[str]) -> bytes:
    """A byte for each word, which is enough to compare a text and too little to read it."""
    return bytes(map(_mark, words[:MAX_WORDS]))


def same_text(ours: Sequence[str] | bytes, theirs: Sequence[str] | bytes) -> bool:
    """Of two texts' words, or their marks. Under five words, only an exact copy is the same."""
    if ours == theirs:
        return True
    ours = ours if isinstance(ours, bytes) else marks_of(ours)
    theirs = theirs if isinstance(theirs, bytes) else marks_of(theirs)
    length = (len(ours) + len(theirs)) / 2
    # This bound rules out nearly every stranger in one C call.
    if min(len(theirs), len(ours) - len(ours.translate(None, theirs))) < MIN_LIKENESS * length:
        return False
    own_shared = len(set(ours.translate(None, _EVERYDAY_MARKS)).intersection(theirs))
    likeness = MIN_LIKENESS if own_shared >= MIN_OWN_WORDS else MIN_LIKENESS_OF_FRAME
    needed = max(MIN_SHARED_WORDS, likeness * length)
    # Shared pairs of neighbours catch sentences that changed places.
    return (
        LCSseq.similarity(ours, theirs) >= needed
        or len(set(pairwise(ours)) & set(pairwise(theirs))) >= needed
    )


@lru_cache(maxsize=8192)
def _mark(word: str) -> int:
    """Seven bits of its hash, and one that says it is not an everyday word."""
    return crc32(word.encode(errors="replace")) % _OWN | (0 if word in listed("everyday") else _OWN)

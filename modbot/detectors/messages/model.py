"""The wording model: weights for hashed runs of letters, words and pairs. It holds no text."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal, get_args
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from modbot.detectors.text.letters import UNSPACED
from modbot.detectors.text.reading import Reading

# What the model tells: a scam or a sale from all else, a sale from a scam, an advert from
# ordinary talk, and a warning about a scam from the scam.
Question = Literal["harm", "sale", "advert", "warning"]
QUESTIONS: tuple[Question, ...] = get_args(Question)
# A text's features by number, in order: its runs of letters, then its words, then its signs.
Grams = NDArray[np.uint32]

# The odds of harm from which wording alone is enough.
HARMFUL = -0.5

BITS = 18
FIRST_WORD = 1 << BITS
WORD_BUCKETS = 1 << 17
FIRST_SIGN = FIRST_WORD + WORD_BUCKETS
SIGNS = (
    *("no_site", "leads_nowhere", "contact", "calls_away", "offers_away", "program"),
    *("known", "invite", "shortener", "host", "unknown"),
)
FEATURES = FIRST_SIGN + len(SIGNS)
GRAM_LENGTHS = (3, 4, 5, 8)
# Shorter texts are scored as if this long, so that two words cannot say as much as a sentence.
MIN_GRAMS = 120
MAX_WORDS = 300

_MASKS = np.array([[(1 << 8 * length) - 1] for length in GRAM_LENGTHS], np.uint64)
_MIX, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(64 - BITS)
_DIGITS = bytes.maketrans(b"123456789", b"000000000")
_LETTER = rf"[^\W\d_{UNSPACED}]"
# A word's first six letters, a number's first digit, or a mark such as "?" or the place of a link.
_TOKEN = re.compile(rf"({_LETTER}{{1,6}}+|[^\s.,<>])(?:(?<={_LETTER}){_LETTER}++|(?<=\d)[\d.,]++)?")
_STARTS = np.array([FIRST_WORD, FIRST_SIGN], np.uint32)


@dataclass(frozen=True, eq=False)
class WordingModel:
    # A row for each feature, and a column for each question.
    weights: NDArray[np.float32]
    biases: NDArray[np.float32]
    # How usual each feature is in ordinary talk. Retraining leaves the usual ones nearly alone.
    usual: NDArray[np.float32]
    card: dict[str, Any] = field(default_factory=dict)

    def odds(self, grams: Grams) -> dict[Question, float]:
        """Roughly the log-odds of a yes to each question."""
        odds = values_of(grams) @ self.weights.take(grams, axis=0) + self.biases
        return dict(zip(QUESTIONS, odds.tolist(), strict=True))


def values_of(grams: Grams) -> NDArray[np.float32]:
    """What each feature counts for: less in a longer text, unless it is a sign."""
    runs, first_sign = grams.searchsorted(_STARTS).tolist()
    values = np.empty(len(grams), np.float32)
    values[:first_sign], values[first_sign:] = max(runs, MIN_GRAMS) ** -0.5, 1
    return values


def grams_of(reading: Reading) -> Grams:
    """The letters of an address are left to the link signals."""
    text = _encoded(["", *reading.words[:MAX_WORDS]])
    # Eight bytes from every position; masking them gives the shorter runs.
    runs = np.ndarray(len(text), "<u8", text + b" " * 8, strides=(1,))
    tokens = _encoded(["^", *_TOKEN.findall(reading.text)[:MAX_WORDS], "$$"]).split()
    singles = list(map(crc32, tokens))
    words = [*singles[1:-1], *map(crc32, tokens[1:], singles)]
    others = [FIRST_WORD + word % WORD_BUCKETS for word in words] + _signs(reading)
    letters = ((runs & _MASKS) * _MIX >> _SHIFT).ravel()
    found = np.concatenate((letters, others), dtype=np.uint32, casting="unsafe")
    found.sort()
    distinct: Grams = np.concatenate((found[:1], found[1:][found[1:] != found[:-1]]))
    return distinct


def _encoded(words: list[str]) -> bytes:
    return " ".join(words).encode("utf-8", "replace").translate(_DIGITS)


def _signs(reading: Reading) -> list[int]:
    """Where it sends the reader, and how."""
    kinds, leads_away = {link.standing for link in reading.links}, reading.leads_away
    holds = (
        kinds <= {"known", "invite"},
        not leads_away,
        reading.asks_for_contact,
        leads_away and reading.pings_everyone,
        leads_away and reading.offers,
        leads_away and reading.has_program,
    )
    signs = [FIRST_SIGN + place for place, is_so in enumerate(holds) if is_so]
    return signs + [FIRST_SIGN + SIGNS.index(kind) for kind in kinds]

"""How each post reads to a lexicon: a learnt weight for every short run of characters.

The runs are hashed into a fixed number of slots, so a lexicon holds nobody's words.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modbot.detectors.accounts.features.feature import Feature, Floats, Indices
from modbot.detectors.accounts.features.groups import Groups
from modbot.detectors.accounts.features.timeline import (
    BREAK,
    CLEANING,
    LINK,
    code_points,
    joined,
    replaced,
)

FEATURES = (
    Feature("prose_posts", "Posts in its own words"),
    Feature("prose_mean", "How machine-written its posts read"),
    Feature("prose_upper", "How machine-written the worse half of its posts read"),
    Feature("prose_worst", "How machine-written the worst quarter of its posts read"),
    Feature("prose_share", "Posts that read as machine-written"),
)
MOST_TEXTS = 50
# A 32-bit number times MIX, shifted down, is its slot.
MIX, SHIFT, SLOTS = np.uint32(2654435761), 16, 1 << 16
_LONGEST_RUN = 4
_URL = re.compile(r"https?://[^\s\x00]*")
# Whom a post answers and how it is tagged are habits of one program, not ways of writing.
_ADDRESS, _HASHTAG = re.compile(r"\x00(?:@\w+\s+)+"), re.compile(r"#\w+ ?")
_MENTION = re.compile(r"@\w+")
# The shape of a quotation mark tells only which keyboard was used.
_CLEANING = (*CLEANING, ("’", "'"), ("“", '"'), ("”", '"'), (" " + BREAK, BREAK))


def hashed_runs(texts: Sequence[str]) -> tuple[NDArray[np.uint32], Indices]:
    """The slots of the runs of two to four characters at each position, and each text's length."""
    text = _HASHTAG.sub("", _URL.sub(LINK, BREAK + joined(texts)))
    text = replaced(_MENTION.sub("@", _ADDRESS.sub(BREAK, text)) + BREAK, _CLEANING)
    points, size = code_points(text + BREAK * _LONGEST_RUN), len(text) - 1
    slots = np.empty((_LONGEST_RUN - 1, size), np.uint32)
    hashes = (points[:size] + np.uint32(1)) * MIX
    for extra, row in enumerate(slots, 1):
        hashes = (hashes + points[extra : extra + size]) * MIX
        np.right_shift(hashes, SHIFT, out=row)
    return slots, np.diff(np.flatnonzero(points[: size + 1] == 0))


@dataclass(frozen=True)
class Lexicon:
    weights: Floats
    bias: Floats

    def scores(self, texts: Sequence[str]) -> Floats:
        """For each text, the log-odds that a bot wrote it."""
        slots, lengths = hashed_runs(texts)
        by_position = self.weights.take(slots).sum(axis=0)
        sums = np.add.reduceat(by_position, np.cumsum(lengths) - lengths)
        return np.asarray(sums / np.sqrt(lengths) + self.bias)


def prose_features(accounts: Sequence[Sequence[str]], lexicon: Lexicon | None) -> Floats:
    """A row for each of FEATURES, and a column for each account's texts."""
    by = Groups(accounts)
    if lexicon is None:
        return np.vstack([by.sizes, np.full((len(FEATURES) - 1, len(accounts)), np.nan)])
    # Runs reach into the next text, so two empty ones keep the accounts apart.
    scores = lexicon.scores([text for texts in accounts for text in (*texts, "", "")])
    scores = scores[np.arange(len(by.owner)) + 2 * by.owner]
    ordered = by.ordered(scores)[by.owner, by.place]
    # Some bots mix stolen posts with their own, so the worse posts are also measured apart.
    parts = (by.place >= by.sizes[by.owner] * quarters // 4 for quarters in (0, 2, 3))
    means = [by.sum(ordered * part) / by.sum(part) for part in parts]
    return np.vstack([by.sizes, *means, by.mean(scores > 0)])

"""Post texts, cleaned and joined, so that each feature is one pass over one string."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from modbot.detectors.accounts.conventions import Reading
from modbot.detectors.accounts.features.feature import Indices

BREAK, LINK = "\x00", "\x01"
LONGEST_TEXT = 600
_URL = re.compile(r"(https?://[^\s\x00)\]]*)")
# U+FFFD tells how a text was collected, not who wrote it.
CLEANING = (("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"), ("\ufffd", ""), ("\r", ""))


class Timeline(NamedTuple):
    # Every post is followed by BREAK, and every link is replaced by LINK.
    text: str
    posts: list[str]
    links: list[str]

    @classmethod
    def of(cls, texts: Sequence[str], reading: Reading) -> "Timeline":
        pieces = _URL.split(replaced(joined(texts), CLEANING + reading.replacements))
        posts = list(map(str.strip, LINK.join(pieces[::2]).split(BREAK)))
        return cls(BREAK.join(posts) + BREAK, posts, pieces[1::2])


def joined(texts: Sequence[str]) -> str:
    """With BREAK between them, and nowhere else."""
    text = BREAK.join(texts)
    if max(map(len, texts)) > LONGEST_TEXT or text.count(BREAK) >= len(texts):
        return BREAK.join([shorten(text).replace(BREAK, "") for text in texts])
    return text


def replaced(text: str, pairs: Sequence[tuple[str, str]]) -> str:
    for old, new in pairs:
        # One character is found far sooner than several.
        text = text.replace(old, new) if old[0] in text else text
    return text


def shorten(text: str) -> str:
    """Keeps both ends, because templates live in openings and footers."""
    half = LONGEST_TEXT // 2
    return text if len(text) <= LONGEST_TEXT else f"{text[:half]} {text[-half:]}"


def code_points(text: str) -> Indices:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)

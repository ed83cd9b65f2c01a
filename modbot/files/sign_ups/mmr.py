"""An MMR as players type it: beside a rank, a peak or a medal, or as a medal alone."""

import re
import unicodedata
from typing import NamedTuple

from modbot.detectors.players.medals import IMMORTAL, MEDALS, usual_mmr

_LOWEST, _HIGHEST = 10, 20_000
# Beside "Immortal", a lower number is a place on the leaderboard.
_LOWEST_IMMORTAL = 5000
# Figures this close together are a range.
_RANGE = 1000
_STARS = ("i", "ii", "iii", "iv", "v")
_MEDAL = re.compile(
    rf"\b({'|'.join(MEDALS).lower()})(?:\W{{0,2}}([1-5]|i{{1,3}}|i?v)(?![\w]|[.,' ]?\d| ?k)|\b)"
)
_FIGURE = re.compile(
    r"(?<![\d.,])(?:(?P<k>\d{1,2})(?:[.,](?P<fraction>\d{1,3}))? ?[kк](?P<rest>\d{1,3})?(?![^\Wm])"
    r"|(?P<whole>\d{1,2}[,.'’ ]\d{3}(?!\d)|\d+)(?:[.,]0+(?!\d))?(?![.,]?\d))"
)
_NO_MMR_BEFORE = r"(?:\b(?:rank(?:ed)?|top|lb|leaderboard|in|since|ранг|топ)|#)[\s:#~]*$"
_NO_MMR_AFTER = r"(?!ish)[^\W\d]|%| ?(?:games|hours|wins|behavio|ранг|место)"
_PAST = r"peak|max|highest|best|\bwas\b|used to|last|prev|before|party|пик"
_MMR_WORD = r"\s*(?:mmr|ммр|pts|птс)"


class Declared(NamedTuple):
    mmr: int
    # Set where the cell gives only a medal, of which `mmr` is the middle.
    tier: int | None = None


def declared_mmr(cell: str) -> Declared | None:
    """None where the cell gives no figure, or several that could each be meant."""
    text = " ".join(unicodedata.normalize("NFKC", cell[:100]).lower().split())
    tiers = {_tier(*found) for found in _MEDAL.findall(text)}
    text = _MEDAL.sub(",", text)
    present: list[int] = []
    past: list[int] = []
    for clause in re.split(
        r"[;/|()]|,(?!\d)|\b(?:but|and)\b|(?<=\d) (?=now|current)|(?<=\dk) (?=now)", text
    ):
        for found in _FIGURE.finditer(clause):
            before, after, value = clause[: found.start()], clause[found.end() :], _value(found)
            is_named = found["k"] or re.match(_MMR_WORD + r"(?!\W*\d)", after)
            is_other = re.search(_NO_MMR_BEFORE, before) or re.match(_NO_MMR_AFTER, after)
            is_place = IMMORTAL in tiers and value < _LOWEST_IMMORTAL
            if _LOWEST <= value <= _HIGHEST and (is_named or not (is_other or is_place)):
                is_last = not re.search(r"\d", after)
                (past if re.search(_PAST, before + after * is_last) else present).append(value)
    if figures := present or past * (not tiers):
        return Declared(figures[0]) if max(figures) - min(figures) <= _RANGE else None
    return Declared(usual_mmr(min(tiers)), min(tiers)) if len(tiers) == 1 else None


def _tier(medal: str, stars: str) -> int:
    """A medal without stars is taken at its middle."""
    count = _STARS.index(stars) + 1 if stars in _STARS else int(stars or 3)
    return min(10 * (MEDALS.index(medal.title()) + 1) + count, IMMORTAL)


def _value(found: re.Match[str]) -> int:
    if found["whole"]:
        return int(re.sub(r"\D", "", found["whole"]))
    return int(found["k"] + (found["fraction"] or found["rest"] or "").ljust(3, "0"))

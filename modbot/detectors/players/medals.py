"""Medals: a rank tier has the medal in its tens and the stars in its units."""

import re

MEDALS = ("Herald", "Guardian", "Crusader", "Archon", "Legend", "Ancient", "Divine", "Immortal")
LOWEST, IMMORTAL, ABOVE_ALL = 10, 80, 90
_DIVINE = 7
_STAR_MMR, _DIVINE_STAR_MMR = 154, 200


def is_tier(tier: float | None) -> bool:
    return tier is not None and LOWEST <= tier < ABOVE_ALL


def medal_name(tier: int) -> str:
    medal, stars = divmod(tier, 10)
    return MEDALS[medal - 1] + (f" {min(stars, 5)}" if stars and tier < IMMORTAL else "")


def parse_cap(written: str) -> int | None:
    """The highest tier allowed by "Divine 2", or by "Ancient", which includes all its stars."""
    found = re.fullmatch(r"([a-z]+)\s*([1-5])?", written.strip().lower())
    if not found or found[1].title() not in MEDALS:
        return None
    return 10 * (MEDALS.index(found[1].title()) + 1) + int(found[2] or 9)


def usual_mmr(tier: int) -> int:
    """The middle of the tier. Immortal has no top, so it gets its floor."""
    medal, stars = divmod(tier, 10)
    steps = 5.0 if tier >= IMMORTAL else min(max(stars, 1), 5) - 0.5
    if medal >= _DIVINE:
        return round(30 * _STAR_MMR + steps * _DIVINE_STAR_MMR)
    return round((5 * (medal - 1) + steps) * _STAR_MMR)

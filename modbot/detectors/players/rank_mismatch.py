"""`rank_mismatch`: the rank of a player's games contradicts their declared MMR, or the cap."""

from modbot.detectors.players.finding import Finding, period
from modbot.detectors.players.medals import medal_name, usual_mmr
from modbot.detectors.players.summary import Career, GameRank

# Unranked games are matched more loosely, and often with friends of another rank.
_RANKED_GAP, _UNRANKED_GAP = 1100, 1700
_RANKED_OVER_CAP, _UNRANKED_OVER_CAP = 600, 1200
# Games are never listed far above this, however high their players are.
_TOP_TIER = 74


def rank_mismatch(rank: GameRank, declared: int, *, only_above: bool = False) -> Finding | None:
    gap = usual_mmr(rank.tier) - declared
    if abs(gap) < (_RANKED_GAP if rank.ranked else _UNRANKED_GAP):
        return None
    if gap < 0 and (only_above or rank.tier >= _TOP_TIER):
        return None
    return Finding(
        "rank_mismatch",
        f"Declared {declared:,} MMR, but its last {rank.games} {'ranked ' * rank.ranked}games "
        f"with a known rank, {period(rank.since, rank.until)}, were typically "
        f"{medal_name(rank.tier)}: about {round(usual_mmr(rank.tier), -2):,} MMR.",
        rank.since,
        rank.until,
    )


def above_the_cap(rank: GameRank, cap: int, cap_name: str) -> Finding | None:
    """A medal can be hidden, or out of date."""
    gap = usual_mmr(rank.tier) - usual_mmr(cap)
    if gap < (_RANKED_OVER_CAP if rank.ranked else _UNRANKED_OVER_CAP):
        return None
    return Finding(
        "rank_mismatch",
        f"The league's cap is {cap_name}, but its last {rank.games} {'ranked ' * rank.ranked}games "
        f"with a known rank, {period(rank.since, rank.until)}, were typically "
        f"{medal_name(rank.tier)}.",
        rank.since,
        rank.until,
    )


def against_declared(
    declared: int,
    career: Career | None,
    tier: int | None,
    leaderboard: int | None,
    now: float,
    *,
    only_above: bool = False,
) -> Finding | None:
    """`only_above` is for an alternate, which may well be weaker than its owner."""
    rank = career.rank if career else None
    return rank_mismatch(rank, declared, only_above=only_above) if rank else None

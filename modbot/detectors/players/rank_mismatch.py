"""`rank_mismatch`: the rank of a player's games contradicts their declared MMR, or the cap."""

from modbot.detectors.players.finding import Finding, period
from modbot.detectors.players.medals import medal_name, usual_mmr
from modbot.detectors.players.summary import Career, GameRank
from modbot.detectors.rules import Rule

GAMES_OFF_DECLARED = Rule(
    "players", "games_off_declared", "The rank of its games is far from the declared MMR."
)
# Unranked games are matched more loosely, and often with friends of another rank.
_RANKED_GAP, _UNRANKED_GAP = 1100, 1700
# Games are never listed far above this, however high their players are.
_TOP_TIER = 74
GAMES_OVER_CAP = Rule("players", "games_over_cap", "The rank of its games is far above the cap.")
_RANKED_OVER_CAP, _UNRANKED_OVER_CAP = 600, 1200


def rank_mismatch(rank: GameRank, declared: int, *, only_above: bool = False) -> Finding | None:
    gap = usual_mmr(rank.tier) - declared
    gap = gap if only_above or rank.tier >= _TOP_TIER else abs(gap)
    if GAMES_OFF_DECLARED and gap >= (_RANKED_GAP if rank.ranked else _UNRANKED_GAP):
        return _contradicted(f"Declared {declared:,} MMR", rank, GAMES_OFF_DECLARED)
    return None


def above_the_cap(rank: GameRank, cap: int, cap_name: str) -> Finding | None:
    """A medal can be hidden, or out of date."""
    gap = usual_mmr(rank.tier) - usual_mmr(cap)
    if GAMES_OVER_CAP and gap >= (_RANKED_OVER_CAP if rank.ranked else _UNRANKED_OVER_CAP):
        return _contradicted(f"The league's cap is {cap_name}", rank, GAMES_OVER_CAP)
    return None


def _contradicted(claim: str, rank: GameRank, rule: Rule) -> Finding:
    reason = (
        f"{claim}, but its last {rank.games} {'ranked ' * rank.ranked}games with a known rank, "
        f"{period(rank.since, rank.until)}, were typically {medal_name(rank.tier)}: about "
        f"{round(usual_mmr(rank.tier), -2):,} MMR."
    )
    return Finding("rank_mismatch", reason, rank.since, rank.until, rules=(rule.name,))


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

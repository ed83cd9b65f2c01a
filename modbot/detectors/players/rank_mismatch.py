"""What contradicts a declared MMR or the cap: the rank of the games, the medal or a peak."""

from modbot.detectors.players.estimate import from_medal
from modbot.detectors.players.finding import Finding, Kind, graded, period
from modbot.detectors.players.medals import medal_name, usual_mmr
from modbot.detectors.players.summary import Career, GameRank
from modbot.detectors.rules import Rule
from modbot.units import DAY

GAMES_OFF_DECLARED = Rule(
    "players", "games_off_declared", "The rank of its games is far from the declared MMR."
)
# Unranked games are matched more loosely, and often with friends of another rank.
_RANKED_GAP, _UNRANKED_GAP = 1100, 1700
# Games are never listed far above this, however high their players are.
_TOP_TIER = 74
MEDAL_OVER_DECLARED = Rule(
    "players", "medal_over_declared", "Its medal or leaderboard rank is far above the declared MMR."
)
PEAK_OVER_DECLARED = Rule(
    "players", "peak_over_declared", "The declared MMR is far under its peak of the last year."
)
_RECENT = 365 * DAY
GAMES_OVER_CAP = Rule("players", "games_over_cap", "The rank of its games is far above the cap.")
_RANKED_OVER_CAP, _UNRANKED_OVER_CAP = 600, 1200
# A gap this many times its limit is strong.
_STRONG = 1.6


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
    rank, peak = (career.rank, career.peak) if career else (None, None)
    medal, claim = from_medal(tier, leaderboard), f"Declared {declared:,} MMR"
    if rank and GAMES_OFF_DECLARED:
        gap = usual_mmr(rank.tier) - declared
        # A player who holds the medal for what they declare may queue with weaker friends.
        is_backed = medal and medal.high + _RANKED_GAP > declared
        gap = gap if only_above or is_backed or rank.tier >= _TOP_TIER else abs(gap)
        if (times := gap / (_RANKED_GAP if rank.ranked else _UNRANKED_GAP)) >= 1:
            return _contradicted(claim, rank, GAMES_OFF_DECLARED, times)
    if peak and PEAK_OVER_DECLARED and now - peak.until < _RECENT:
        times = (usual_mmr(peak.tier) - declared) / _RANKED_GAP
        if times >= 1:
            return _contradicted(claim, peak, PEAK_OVER_DECLARED, times)
    if medal and MEDAL_OVER_DECLARED:
        # Ranked games that bear the figure out may mean that the medal is an old one.
        times = (medal.low - declared) / (_UNRANKED_GAP if rank and rank.ranked else _RANKED_GAP)
        if times >= 1:
            reason = f"{claim}, but {medal.basis}, as last seen, means at least {medal.low:,} MMR."
            strength, rules = graded(times >= _STRONG), (MEDAL_OVER_DECLARED.name,)
            return Finding("rank_mismatch", reason, strength=strength, rules=rules)
    return None


def above_the_cap(rank: GameRank, cap: int, cap_name: str) -> Finding | None:
    """A medal can be hidden, or out of date."""
    gap = usual_mmr(rank.tier) - usual_mmr(cap)
    times = gap / (_RANKED_OVER_CAP if rank.ranked else _UNRANKED_OVER_CAP)
    if GAMES_OVER_CAP and times >= 1:
        return _contradicted(f"The league's cap is {cap_name}", rank, GAMES_OVER_CAP, times)
    return None


def _contradicted(claim: str, rank: GameRank, rule: Rule, times: float) -> Finding:
    was_peak = rule is PEAK_OVER_DECLARED
    reason = (
        f"{claim}, but its {'best' if was_peak else 'last'} {rank.games} {'ranked ' * rank.ranked}"
        f"games with a known rank, {period(rank.since, rank.until)}, were typically "
        f"{medal_name(rank.tier)}: about {round(usual_mmr(rank.tier), -2):,} MMR."
    )
    kind: Kind = "sandbagging" if was_peak else "rank_mismatch"
    return Finding(kind, reason, rank.since, rank.until, (), graded(times >= _STRONG), (rule.name,))

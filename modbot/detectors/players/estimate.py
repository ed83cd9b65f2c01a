"""A player's MMR, as far as a leaderboard rank, a medal and the rank of their games show it."""

import numpy as np
from msgspec import Struct

from modbot.detectors.players.finding import day
from modbot.detectors.players.medals import IMMORTAL, medal_name, usual_mmr
from modbot.detectors.players.summary import Career, GameRank

# How far the truth may lie from what each source says.
_MEDAL_ERROR, _RANKED_ERROR, _UNRANKED_ERROR = 250, 400, 900
# Immortal has no top. These are rough, since each region has a leaderboard of its own.
_OFF_THE_BOARD, _MOST_OFF_THE_BOARD = 6200, 8500
_PLACES = (1, 100, 1000, 5000)
_LEAST_AT_PLACE, _MOST_AT_PLACE = (11000, 9000, 7000, 5800), (16000, 13500, 11000, 8800)


class Estimate(Struct, frozen=True):
    mmr: int
    low: int
    high: int
    # What it rests on, such as "its Legend 3 medal".
    basis: str

    def __str__(self) -> str:
        return f"{self.mmr:,} ({self.low:,} to {self.high:,}), from {self.basis}"


def estimate(career: Career | None, tier: int | None, leaderboard: int | None) -> Estimate | None:
    """None where nothing supports one.

    A medal is the last that the service saw, so ranked games far above it overrule it, and ranked
    games far below it widen the range. Unranked games count only where there is no medal.
    """
    medal, rank = from_medal(tier, leaderboard), career.rank if career else None
    if medal is None or rank is None or not rank.ranked:
        return medal or (from_games(rank) if rank else None)
    games = from_games(rank)
    if games.low > medal.high:
        return Estimate(games.mmr, medal.low, games.high, f"{games.basis}, above {medal.basis}")
    if games.high < medal.low:
        return Estimate(medal.mmr, games.low, medal.high, f"{medal.basis}, above {games.basis}")
    return Estimate(medal.mmr, medal.low, medal.high, f"{medal.basis} and {games.basis}")


def from_medal(tier: int | None, leaderboard: int | None) -> Estimate | None:
    # A leaderboard rank is never cleared, so beside a lower medal it is an old one.
    if leaderboard and leaderboard > 0 and (tier or IMMORTAL) >= IMMORTAL:
        low, high = (
            _rounded(np.interp(np.log(leaderboard), np.log(_PLACES), each))
            for each in (_LEAST_AT_PLACE, _MOST_AT_PLACE)
        )
        return Estimate(_rounded((low + high) / 2), low, high, f"leaderboard rank {leaderboard:,}")
    return _around(tier, _MEDAL_ERROR, f"its {medal_name(tier)} medal") if tier else None


def from_games(rank: GameRank) -> Estimate:
    games = f"{rank.games} {'ranked' if rank.ranked else 'unranked'} games"
    basis = f"{games} at about {medal_name(rank.tier)} up to {day(rank.until)}"
    return _around(rank.tier, _RANKED_ERROR if rank.ranked else _UNRANKED_ERROR, basis)


def _around(tier: int, error: int, basis: str) -> Estimate:
    middle = usual_mmr(tier)
    low = _rounded(max(middle - error, 0))
    if tier >= IMMORTAL:
        return Estimate(_OFF_THE_BOARD, low, _MOST_OFF_THE_BOARD, basis)
    return Estimate(_rounded(middle), low, _rounded(middle + error), basis)


def _rounded(mmr: float) -> int:
    return round(mmr / 50) * 50

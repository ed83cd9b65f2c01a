"""A history in a few numbers, and its timeline."""

from collections import Counter

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from modbot.detectors.players.conduct import abandoned
from modbot.detectors.players.record import RANKED, TURBO, History
from modbot.detectors.players.summary import Career, GameRank, Timeline, Usual
from modbot.units import DAY

_MOST_PERIODS = 60
_PERIOD_DAYS = (1, 2, 7, 14, 30, 61, 91, 183, 365)
_LATELY = 100
_RANKS_SEARCHED, _RANKS_TAKEN, _FEWEST_RANKS = 300, 30, 8
_YEAR = 366 * DAY
# A shorter game was given up or remade.
_WHOLE_GAME_MINUTES = 5


def career(history: History, usual: Usual | None = None) -> Career | None:
    if not len(history):
        return None
    whole = history.real & ~(history.minutes < _WHOLE_GAME_MINUTES)
    last_year = history.start > history.start[-1] - _YEAR
    queued = history[history.matchmade & last_year]
    return Career(
        len(history),
        history.wins,
        int((~np.isnan(history.won)).sum()),
        int(whole.sum()),
        int((history.lobby == RANKED).sum()),
        int((history.mode == TURBO).sum()),
        int(abandoned(history).sum()),
        float(history.start[0]),
        float(history.start[-1]),
        _main_heroes(history),
        _main_heroes(history[-_LATELY:]),
        _timeline(history),
        _latest_rank(queued[-_RANKS_SEARCHED:]),
        _peak_rank(queued),
        Counter(int(start // DAY) for start in history.start[whole & last_year]),
        usual,
    )


def _latest_rank(games: History) -> GameRank | None:
    """From ranked games where there are enough."""
    known = games[games.tier > 0]
    ranked = known[known.lobby == RANKED]
    chosen = ranked if len(ranked) >= _FEWEST_RANKS else known
    return _usual_rank(chosen[-_RANKS_TAKEN:], chosen is ranked)


def _peak_rank(games: History) -> GameRank | None:
    ranked = games[(games.tier > 0) & (games.lobby == RANKED)]
    if len(ranked) <= _RANKS_TAKEN:
        return _usual_rank(ranked, True)
    runs = np.sort(sliding_window_view(ranked.tier, _RANKS_TAKEN))[:, _RANKS_TAKEN // 2]
    latest = int(np.flatnonzero(runs == runs.max())[-1])
    return _usual_rank(ranked[latest : latest + _RANKS_TAKEN], True)


def _usual_rank(games: History, ranked: bool) -> GameRank | None:
    if len(games) < _FEWEST_RANKS:
        return None
    return GameRank(int(np.sort(games.tier)[len(games) // 2]), len(games), ranked, *games.span)


def _main_heroes(history: History) -> list[tuple[int, int]]:
    games = np.bincount(history.hero[history.hero > 0])
    order = np.argsort(-games, kind="stable")[:3]
    return [(int(hero), int(games[hero])) for hero in order if games[hero]]


def _timeline(history: History) -> Timeline:
    start = float(history.start[0] // DAY * DAY)
    days = (history.start - start) // DAY
    length = next((n for n in _PERIOD_DAYS if days[-1] // n < _MOST_PERIODS), 1000)
    period = (days // length).astype(np.int64)
    wins = np.bincount(period, np.nan_to_num(history.won)).astype(np.int64)
    return Timeline(
        start, length, np.bincount(period).tolist(), wins.tolist(), float(history.start[-1])
    )

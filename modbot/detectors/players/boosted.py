"""`boosted`: the account wins with other habits than its own, or far above its own level."""

from collections.abc import Iterator

import numpy as np

from modbot.detectors.players.contrast import (
    ENOUGH,
    LATELY,
    LONGEST_STRETCH,
    USUAL_LIKENESS,
    contrast,
    likeness,
)
from modbot.detectors.players.differences import compared, line_words
from modbot.detectors.players.finding import Finding, Fired, about, period
from modbot.detectors.players.habits import Habits
from modbot.detectors.players.model import Weights
from modbot.detectors.players.record import History
from modbot.detectors.players.search import BLOCK, Blocks, boundary, leaning, peaks
from modbot.detectors.players.weighing import STRONG_MARGIN, Candidate, break_near, weigh
from modbot.detectors.rules import Rule

LENT_AND_WON = Rule("players", "lent_and_won", "Habits changed, it won a lot, and they came back.")
WINNING_SURGE = Rule("players", "winning_surge", "Wins and form rose far above the player's own.")
# With fewer games after a surge than this, nobody can say that it has ended.
_STILL_GOING = 5
SHORTEST, FEWEST_BEFORE, FEWEST_AFTER = 15, 50, 15
_LEAST_WIN_RATE, _BOOSTER_WIN_RATE = 0.65, 0.78
# A player who always wins a lot has long streaks too.
_OWN_RATE_FROM, _OWN_RATES = 300, (0.5, 0.7)
# Over hundreds of games, an honest good season is no longer rare.
_MOST_WINS_WEIGHED = 40
_NEXT, _NEARLY_AS_LIKE = 60, 0.1

# The quick pass tries runs of so many blocks, and puts forward a few. Dating then moves each end.
_LENGTHS, _FOR_WINS, _BLOCKS_APART, _PLACES, _GAMES_A_PLACE = (2, 3, 4, 6, 9), 0.03, 6, 2, 3000
_FURTHEST_MOVE = 30


def boosts(
    history: History, habits: Habits, blocks: Blocks, weights: Weights
) -> Iterator[Candidate]:
    """The likeliest boosts, whether or not they are strong enough to be findings."""
    last = (len(habits) - FEWEST_AFTER) // BLOCK
    starts = np.arange(FEWEST_BEFORE // BLOCK, last)
    first, length = np.tile(starts, len(_LENGTHS)), np.repeat(_LENGTHS, len(starts))
    end = np.minimum(first + length, last)
    wins = np.concatenate(([0], habits.won.cumsum()))
    won, size = wins[end * BLOCK] - wins[first * BLOCK], (end - first) * BLOCK
    winning = (won >= _LEAST_WIN_RATE * size) & (size >= SHORTEST)
    first, end, won, size = (each[winning] for each in (first, end, won, size))
    heights = blocks.gaps(first - LATELY // BLOCK, first, end) + _FOR_WINS * _win_odds(won, size)
    places = _PLACES + len(habits) // _GAMES_A_PLACE
    for peak in peaks(heights, first + end, 2 * _BLOCKS_APART, places):
        start, stop = _dated(habits, int(first[peak]) * BLOCK, int(end[peak]) * BLOCK)
        before, stretch, after = habits[:start], habits[start:stop], habits[stop:]
        gain = likeness(before[-LATELY:], after[:_NEXT]) - likeness(stretch, after[:_NEXT])
        if stretch.won.mean() >= _LEAST_WIN_RATE and gain > -_NEARLY_AS_LIKE:
            fired = Fired()
            found = Candidate(start, stop, _signs(before, stretch, after, fired), fired)
            yield weigh(found, weights, *_sides(history, habits, found), len(habits))


def _signs(before: Habits, stretch: Habits, after: Habits, fired: Fired) -> dict[str, float]:
    """The stretch against what came before it and, with time reversed, what came after."""
    into, out = contrast(before, stretch, fired), contrast(after[::-1], stretch[::-1], fired)
    share = min(len(after), ENOUGH) / (min(len(after), ENOUGH) + min(len(before), ENOUGH))
    around = np.concatenate((before.won[-_OWN_RATE_FROM:], after.won[:_OWN_RATE_FROM]))
    wins = float(_win_odds(stretch.won.mean(), 1, np.clip(around.mean(), *_OWN_RATES)))
    return {name: (1 - share) * into[name] + share * out[name] for name in into} | {
        "wins": wins * min(len(stretch), _MOST_WINS_WEIGHED),
        "resumed": min(likeness(before[-_NEXT:], after[:_NEXT]), 1) - USUAL_LIKENESS,
    }


def boosted(history: History, habits: Habits, boost: Candidate, rule: Rule) -> Finding:
    before, stretch = _sides(history, habits, boost)
    away = break_near(history.start[habits.at], boost.first)
    strong = bool(boost.margin >= STRONG_MARGIN and not away)
    how = "while playing like another person" if strong else "with other habits than its own"
    how = f"{how}, then changed back" if rule is LENT_AND_WON else "playing far above its own level"
    going = " The run has not ended." * (len(habits) - boost.end < _STILL_GOING)
    reason = (
        f"Won {stretch.wins} of {len(stretch)} games {period(*stretch.span)} {how}. It had won "
        f"{before.wins} of the {len(before)} before. During those games: "
        f"{boost.changes or line_words(before, stretch)}.{going}{away.sentence if away else ''}"
    )
    rules, evidence = (rule.name, *sorted(boost.fired)), compared(before, stretch)
    return about(stretch, "boosted", reason, *rules, strong=strong, evidence=evidence)


def _sides(history: History, habits: Habits, boost: Candidate) -> tuple[History, History]:
    return history[habits.at[: boost.first][-LATELY:]], history[habits.at[boost.first : boost.end]]


def _win_odds(won: np.ndarray | float, games: np.ndarray | int, usual: float = 0.5) -> np.ndarray:
    rate = _BOOSTER_WIN_RATE
    return np.asarray(won * np.log(rate / usual) + (games - won) * np.log((1 - rate) / (1 - usual)))


def _dated(habits: Habits, first: int, end: int) -> tuple[int, int]:
    for _ in range(2):
        offset = max(0, first - LATELY)
        near = habits[offset : end + LATELY]
        odds = leaning(near, slice(first - offset, end - offset)) + _win_odds(near.won, 1)
        earliest = max(first - _FURTHEST_MOVE, FEWEST_BEFORE, end - LONGEST_STRETCH)
        first = offset + boundary(odds, earliest - offset, end - SHORTEST - offset)
        latest = min(end + _FURTHEST_MOVE, len(habits) - FEWEST_AFTER, first + LONGEST_STRETCH)
        end = offset + boundary(-odds, first + SHORTEST - offset, latest - offset)
    return first, end

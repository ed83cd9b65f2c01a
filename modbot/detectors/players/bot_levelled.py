"""`bot_levelled`: a stretch that no person could play, or one lobby meeting again and again.

What is found here is only a lead, until the match detector has seen some of its games. Only a
strong one stands where none can be had.
"""

from collections import Counter

import numpy as np
from msgspec.structs import replace

from modbot.detectors.players.conduct import suspect
from modbot.detectors.players.differences import compared
from modbot.detectors.players.finding import SHOWN, Finding, about, period, spaced
from modbot.detectors.players.record import History, Mask, company
from modbot.detectors.rules import Rule
from modbot.units import DAY, HOUR, MINUTE

ROUND_THE_CLOCK = Rule("players", "round_the_clock", "Played for longer than a person can.")
_SLEEP, _AWAKE_TOO_LONG, _FEWEST_AWAKE_GAMES = 4 * HOUR, 30 * HOUR, 24
_MOST_IN_A_DAY, _MOST_IN_THREE_DAYS = 36, 48 * HOUR
SAME_OPPONENTS = Rule("players", "same_opponents", "The queue kept giving the same opponents.")
_SAME_OPPONENTS = 3
BOT_LIKE_LINES = Rule("players", "bot_like_lines", "Most of 20 games have a line like a bot's.")
_ODD, _AMONG = 12, 20
_FEWEST_GAMES = 10


def bot_stretch(history: History) -> Finding | None:
    played = history[history.matchmade]
    if len(played) < _FEWEST_GAMES:
        return None
    odd, at = suspect(played), np.arange(len(played))
    odd_ahead = np.convolve(odd, np.ones(_AMONG))[_AMONG - 1 :]
    for rule, marked, what in (
        (ROUND_THE_CLOCK, _round_the_clock(played), "round the clock"),
        (SAME_OPPONENTS, _same_lobby(played), "against the same opponents"),
        (BOT_LIKE_LINES, _within(odd_ahead >= _ODD, at + _AMONG) & odd, "with a line like a bot's"),
    ):
        if rule and marked.sum() >= _FEWEST_GAMES:
            games, telling = played[marked], played[marked & odd]
            busiest = (games.start.searchsorted(games.start + DAY) - at[: len(games)]).max()
            when = f"{period(*games.span)}, up to {busiest} in a day"
            reason = f"Played {len(games):,} games {what} {when}."
            blatant = rule is ROUND_THE_CLOCK and 2 * len(telling) >= len(games)
            evidence = compared(played[~marked], games)
            lead = about(
                games, "bot_levelled", reason, rule.name, strong=blatant, evidence=evidence
            )
            return replace(lead, matches=spaced(telling)) if len(telling) >= SHOWN else lead
    return None


def _round_the_clock(games: History) -> Mask:
    start, at = games.start, np.arange(len(games))
    seconds = np.nan_to_num(games.minutes) * MINUTE
    first = np.flatnonzero(np.concatenate(([True], start[1:] - (start + seconds)[:-1] >= _SLEEP)))
    sizes = np.diff(first, append=len(games))
    awake = start[first + sizes - 1] - start[first]
    sleepless = np.repeat((awake >= _AWAKE_TOO_LONG) & (sizes >= _FEWEST_AWAKE_GAMES), sizes)

    day_end, three_end = start.searchsorted(start + DAY), start.searchsorted(start + 3 * DAY)
    played = np.concatenate(([0], np.cumsum(seconds)))
    endless = played[three_end] - played[at] >= _MOST_IN_THREE_DAYS
    return (
        sleepless | _within(day_end - at >= _MOST_IN_A_DAY, day_end) | _within(endless, three_end)
    )


def _same_lobby(games: History) -> Mask:
    marked = np.zeros(len(games), bool)
    # Any run of that length holds two of these games, so the rest need not be read.
    step = _FEWEST_GAMES // 2
    probes = [company(game, opponents=True) for game in games.games[::step]]
    for at in range(len(probes) - 1):
        if probes[at] and not set(probes[at]).isdisjoint(probes[at + 1]):
            first = max(0, (at - 1) * step)
            near = [company(game, opponents=True) for game in games.games[first : (at + 3) * step]]
            met = Counter(account for opponents in near for account in opponents)
            for offset, opponents in enumerate(near):
                regulars = sum(met[account] >= step for account in opponents)
                marked[first + offset] |= regulars >= _SAME_OPPONENTS
    return marked


def _within(starts: Mask, ends: np.ndarray) -> Mask:
    """The games inside any of the windows that start at the marked games."""
    return np.asarray(np.maximum.accumulate(np.where(starts, ends, 0)) > np.arange(len(starts)))

"""`sandbagging`: ranked games lost, or played far below the player's level, beyond chance."""

import numpy as np

from modbot.detectors.players.conduct import RECENT_GAMES, fed
from modbot.detectors.players.contrast import LATELY
from modbot.detectors.players.differences import compared, line_words
from modbot.detectors.players.finding import Finding, Fired, about, period
from modbot.detectors.players.habits import Habits
from modbot.detectors.players.record import RANKED, History, Ints
from modbot.detectors.players.surges import STRONG_TIMES, far_from_own
from modbot.detectors.rules import Rule
from modbot.units import DAY

LOSING_RUN = Rule("players", "losing_run", "Lost far more ranked games than chance explains.")
# Each game adds to the log odds that its player means to win only this share, and not half.
_WON_ON_PURPOSE, _ODDS, _STRONG_ODDS = 0.2, 8.4, 12.0
# A shorter run costs little rank, and a slower one is more likely a true decline.
_USUAL_GAMES, _USUAL_TIME = 40, 100 * DAY
PLAYING_DOWN = Rule("players", "playing_down", "Lost ranked games far below the player's own form.")
_LEAST_LOSS_RATE, _LEAST_DEVIATIONS = 0.6, 1.0
WON_BACK = Rule("players", "won_back", "The rank that a run cost has been won back since.")
_WON_BACK = 0.75
_MMR_A_GAME = 25


def sandbagging(history: History, habits: Habits, fired: Fired) -> Finding | None:
    recent = np.flatnonzero(history.matchmade & ~np.isnan(history.won))[-RECENT_GAMES:]
    ranked = recent[history.lobby[recent] == RANKED]
    if not len(ranked):
        return None
    runs = [(LOSING_RUN, *_losing_run(history, ranked))] if LOSING_RUN else []
    # Feeding is a finding of its own.
    habits = habits[~fed(history)[habits.at]]
    slumps = far_from_own(history, habits, -1, _LEAST_LOSS_RATE, _LEAST_DEVIATIONS)
    for slump in slumps if PLAYING_DOWN else ():
        during = habits.at[slump.first : slump.end]
        if 2 * len(run := np.intersect1d(during, ranked)) > len(during):
            runs.append((PLAYING_DOWN, run, slump.margin >= STRONG_TIMES))
    for rule, run, strong in runs:
        if len(run) and (cost := -_net_wins(history[run])) > 0:
            since = _net_wins(history[ranked[ranked > run[-1]]])
            if not fired(WON_BACK, since >= _WON_BACK * cost):
                return _worded(history, run, rule, strong)
    return None


def _losing_run(history: History, ranked: Ints) -> tuple[Ints, bool]:
    """The least likely run, if it is unlikely enough; and whether it is strong."""
    shares = np.where(history.won[ranked] == 1, _WON_ON_PURPOSE, 1 - _WON_ON_PURPOSE)
    total = np.concatenate(([0], np.log(2 * shares).cumsum()))
    if (total - np.minimum.accumulate(total)).max() < _ODDS:
        return ranked[:0], False
    first, last = np.triu_indices(len(ranked))
    short = _USUAL_GAMES / (last - first + 1)
    slow = (history.start[ranked[last]] - history.start[ranked[first]]) / _USUAL_TIME
    odds = total[last + 1] - total[first] - np.log(np.maximum(short, 1) * np.maximum(slow, 1))
    best = odds.argmax()
    return ranked[first[best] : (last[best] + 1) * (odds[best] >= _ODDS)], odds[
        best
    ] >= _STRONG_ODDS


def _net_wins(games: History) -> int:
    return 2 * games.wins - len(games)


def _worded(history: History, run: Ints, rule: Rule, strong: bool) -> Finding:
    games, before = history[run], history[np.flatnonzero(history.matchmade[: run[0]])[-LATELY:]]
    evidence = compared(before, games)
    reason = (
        f"Won {games.wins} of {len(games)} ranked games {period(*games.span)}, which costs about "
        f"{round(-_MMR_A_GAME * _net_wins(games), -1):,} MMR. "
    )
    if evidence:
        reason += f"It had won {before.wins} of the {len(before)} games before; "
        reason += f"{line_words(before, games)}. "
    reason += "Bad luck does not explain that." if strong else "Bad luck seldom goes that far."
    return about(games, "sandbagging", reason, rule.name, strong=strong, evidence=evidence)

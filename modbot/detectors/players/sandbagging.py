"""`sandbagging`: ranked games lost, or played far below the player's level, beyond chance."""

import numpy as np

from modbot.detectors.players.conduct import RECENT_GAMES, fed
from modbot.detectors.players.contrast import LATELY
from modbot.detectors.players.differences import compared, line_words
from modbot.detectors.players.finding import Finding, about, period
from modbot.detectors.players.habits import Habits
from modbot.detectors.players.record import RANKED, History, Ints
from modbot.detectors.players.surges import far_from_own
from modbot.detectors.players.weighing import STRONG_MARGIN
from modbot.detectors.rules import Rule
from modbot.units import DAY

LOSING_RUN = Rule("players", "losing_run", "Lost far more ranked games than chance explains.")
# Each game adds to the log odds that its player means to win only this share, and not half.
_WON_ON_PURPOSE, _ODDS, _STRONG_ODDS = 0.2, 8.4, 12.0
# A shorter run costs little rank, and a slower one is more likely a true decline.
_USUAL_GAMES, _USUAL_TIME = 40, 100 * DAY
PLAYING_DOWN = Rule("players", "playing_down", "Lost ranked games far below the player's own form.")
_MMR_A_GAME = 25
UNRANKED_LOSSES = Rule("players", "unranked_losses", "Losses that cost no rank are only a remark.")


def sandbagging(history: History, habits: Habits) -> Finding | None:
    recent = np.flatnonzero(history.matchmade & ~np.isnan(history.won))[-RECENT_GAMES:]
    ranked = recent[history.lobby[recent] == RANKED]
    run, odds = _losing_run(history[ranked])
    if LOSING_RUN and odds >= _ODDS:
        return _worded(history, ranked[run], LOSING_RUN, odds >= _STRONG_ODDS)
    habits = habits[-2 * RECENT_GAMES :]
    # Feeding is a finding of its own.
    habits = habits[~fed(history)[habits.at]]
    for slump in far_from_own(history, habits, -1):
        during = habits.at[slump.first : slump.end]
        thrown = np.intersect1d(during, ranked)
        if PLAYING_DOWN and 2 * len(thrown) > len(during) and history.won[thrown].mean() < 1 / 2:
            return _worded(history, thrown, PLAYING_DOWN, slump.margin >= STRONG_MARGIN)
    run, odds = _losing_run(history[recent])
    if UNRANKED_LOSSES and odds >= _STRONG_ODDS:
        games = history[recent[run]]
        reason = (
            f"Won only {games.wins} of {len(games)} games {period(*games.span)}. Too few are "
            "listed as ranked to call it sandbagging, but an estimate from them may be low."
        )
        return Finding("sandbagging", reason, *games.span, (), "weak", (UNRANKED_LOSSES.name,))
    return None


def _losing_run(games: History) -> tuple[slice, float]:
    """The least likely run, and its log odds."""
    shares = np.where(games.won == 1, _WON_ON_PURPOSE, 1 - _WON_ON_PURPOSE)
    total = np.concatenate(([0], np.log(2 * shares).cumsum()))
    first, last = np.nonzero(np.triu(total[1:] - total[:-1, None] >= _ODDS))
    if not len(first):
        return slice(0), 0
    short = _USUAL_GAMES / (last - first + 1)
    slow = (games.start[last] - games.start[first]) / _USUAL_TIME
    odds = total[last + 1] - total[first] - np.log(np.maximum(short, 1) * np.maximum(slow, 1))
    best = odds.argmax()
    return slice(first[best], last[best] + 1), odds[best]


def _worded(history: History, run: Ints, rule: Rule, strong: bool) -> Finding:
    games, before = history[run], history[np.flatnonzero(history.matchmade[: run[0]])[-LATELY:]]
    evidence = compared(before, games)
    cost = round(_MMR_A_GAME * (len(games) - 2 * games.wins), -1)
    how = ", playing far below its own level" if rule is PLAYING_DOWN else ""
    reason = f"Won {games.wins} of {len(games)} ranked games {period(*games.span)}{how}, "
    reason += f"which costs about {cost:,} MMR. "
    if evidence:
        reason += f"It had won {before.wins} of the {len(before)} games before; "
        reason += f"{line_words(before, games)}. "
    reason += "Bad luck does not explain that." if strong else "Bad luck seldom goes that far."
    return about(games, "sandbagging", reason, rule.name, strong=strong, evidence=evidence)

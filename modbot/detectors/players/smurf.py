"""`smurf`: a start far too strong for a newcomer, or too few games for the medal."""

import numpy as np

from modbot.detectors.players.conduct import at_least
from modbot.detectors.players.finding import Finding, Fired, about, day, graded, period
from modbot.detectors.players.medals import medal_name
from modbot.detectors.players.record import History
from modbot.detectors.rules import Rule
from modbot.units import DAY

WINNING_START = Rule("players", "winning_start", "Won far too many of its first games.")
_STARTS, _SHORTEST, _LEAST_WIN_RATE, _BY_WINS_ALONE = (15, 20, 30, 50, 100), 10, 0.65, 1.2e-4
DOMINANT_START = Rule("players", "dominant_start", "Won its first games with many kills a death.")
# The more kills, and kills with assists, for each death, the less of a streak is needed.
_WITH_DOMINANCE = ((3.5, 6.5, 0.05), (2.5, 5.0, 0.002))
# A start that is this much rarer than its limit is strong.
_STRONG = 0.02
LASTING_WINNER = Rule("players", "lasting_winner", "A player who always wins has long streaks too.")
_LATER_GAMES, _GOOD_MONTH = (300, 900), 0.1
# A good honest player's share of wins, and a professional's in a good month.
_GOOD_WIN_RATES = (0.55, 0.75)
EARLY_MEDAL = Rule(
    "players", "early_medal", "A young or winning account has few games for its medal."
)
# By medal: about one account in a hundred holds it with fewer games.
_FEWEST_GAMES = {4: 120, 5: 150, 6: 220, 7: 320, 8: 400}
# Below this medal, hidden games are the likelier cause unless the account also keeps winning.
_TELLING_MEDAL, _WINNING = 7, 0.002
# Few games over a longer time than this are a history with holes, not a new account.
_YOUNG = 730 * DAY


def strong_start(history: History, fired: Fired) -> Finding | None:
    decided = np.flatnonzero(history.matchmade & ~np.isnan(history.won))
    games, later = history[decided[: _STARTS[-1]]], history.won[decided[_STARTS[-1] :]]
    own = later[: _LATER_GAMES[1]].mean() + _GOOD_MONTH if len(later) >= _LATER_GAMES[0] else 0
    found = []
    for start in (games[:length] for length in _STARTS):
        if len(start) >= _SHORTEST and start.wins >= _LEAST_WIN_RATE * len(start):
            kills, deaths, assists = start.mean_line
            limits = [(_BY_WINS_ALONE, WINNING_START)] + [
                (limit, DOMINANT_START)
                for ratio, with_assists, limit in _WITH_DOMINANCE
                if kills > ratio * deaths and kills + assists > with_assists * deaths
            ]
            usual = _GOOD_WIN_RATES[0]
            if fired(LASTING_WINNER, own > usual):
                usual = min(own, _GOOD_WIN_RATES[1])
            chance = at_least(start.wins, len(start), usual)
            found += [(chance / limit, len(start), rule.name) for limit, rule in limits if rule]
    if not found or min(found)[0] >= 1:
        return None
    beside_limit, length, rule_name = min(found)
    start, strong = games[:length], beside_limit < _STRONG
    line = ", averaging {:.0f} kills, {:.0f} deaths and {:.0f} assists".format(*start.mean_line)
    reason = (
        f"Won {start.wins} of its first {length} visible games, {period(*start.span)}"
        f"{line if start.mean_line.any() else ''}. "
        f"That is {'far too' if strong else 'unusually'} strong for a new player, though "
        "earlier games may be hidden."
    )
    return about(start, "smurf", reason, rule_name, strong=strong)


def early_medal(history: History, tier: int | None, created: float | None) -> Finding | None:
    """`created` is when the account was made, where that is known."""
    if not (EARLY_MEDAL and tier and 0 < len(history) < _FEWEST_GAMES.get(tier // 10, 0)):
        return None
    since, until = history.span
    winning = at_least(history.wins, len(history), 1 / 2) < _WINNING
    young = until - min(since, created or since) < _YOUNG
    if not (winning or (young and (tier // 10 >= _TELLING_MEDAL or created))):
        return None
    age = (
        f"The account was made on {day(created)}."
        if created
        else "A short history does not prove a new account: older games may be hidden."
    )
    reason = (
        f"Holds {medal_name(tier)} with only {len(history)} visible games ({history.wins} won) "
        f"since {day(since)}; nearly all players of that medal have over "
        f"{_FEWEST_GAMES[tier // 10]}. {age}"
    )
    return Finding(
        "smurf", reason, since, until, (), graded(winning and young), (EARLY_MEDAL.name,)
    )

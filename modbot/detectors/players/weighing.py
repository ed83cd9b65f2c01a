"""Adds up the signs of another player, and puts those that count into words."""

from typing import NamedTuple

import numpy as np

from modbot.detectors.players.circumstances import item_slots, region, teammates
from modbot.detectors.players.differences import hero_words, hour_words, line_words
from modbot.detectors.players.finding import Fired, period
from modbot.detectors.players.model import Weights
from modbot.detectors.players.record import Floats, History
from modbot.detectors.rules import Rule
from modbot.units import DAY

NEW_ROUTINE = Rule("players", "new_routine", "New hours, region and teammates count for little.")
_MOST_FOR_HOURS, _MOST_FOR_A_MOVE = 1.8, 3.0
TEAM_GAMES = Rule("players", "team_games", "In private lobbies the captain picks the heroes.")
_TEAM_GAMES = -3.0
ONE_HERO = Rule("players", "one_hero", "One hero takes up so many games that the rest say little.")
_ONE_HERO, _ONE_HERO_GAIN = -1.5, 0.45

# Below this margin, nothing else can make a finding.
_HOPELESS = -7.0
# A longer history gives chance more places to look like a change.
_USUAL_LENGTH, _FOR_LENGTH = 500, 0.25
# A smaller sign is not worth a mention.
_HOURS_SAID, _FORM_SAID = 0.06, 0.1
# Honest stretches hardly ever reach this margin.
STRONG_MARGIN = 2.5

_YEAR = 365.25 * DAY
# A break this many games from a change could be its cause.
_NEAR = 40
# The margin that all but a few in 100 real players stay under, when that many years of their own
# games are cut out.
_YEARS, _DRIFT = (0.5, 1, 2, 4, 7), (0, 3.5, 5.7, 8.6, 10)


class Candidate(NamedTuple):
    """Games that may be somebody else's, by their places among the habits."""

    first: int
    end: int
    signs: dict[str, float]
    fired: Fired
    # Above zero is a finding.
    margin: float = -np.inf
    changes: str = ""


def weigh(
    found: Candidate, weights: Weights, before: History, after: History, searched: int
) -> Candidate:
    signs, fired = found.signs, found.fired
    parts = {name: weights.signs.get(name, 0) * sign for name, sign in signs.items()}
    hours = parts.pop("hours")
    length = _FOR_LENGTH * np.log(max(searched / _USUAL_LENGTH, 1))
    margin = float(weights.bias + sum(parts.values()) - length)
    if margin + hours < _HOPELESS:
        return found._replace(margin=margin + hours)
    around = [sign(before, after, fired) for sign in (item_slots, region, teammates)]
    items, *move = (weight for weight, _ in around)
    routine, capped = (
        hours + sum(move),
        min(min(hours, _MOST_FOR_HOURS) + sum(move), _MOST_FOR_A_MOVE),
    )
    margin += items + (capped if fired(NEW_ROUTINE, capped < routine) else routine)
    in_a_team = max(before.matchmade.mean(), after.matchmade.mean()) < 1 / 2
    margin += _TEAM_GAMES * fired(TEAM_GAMES, in_a_team)
    gain = (after.hero_shares - before.hero_shares).max()
    margin += _ONE_HERO * fired(ONE_HERO, gain > _ONE_HERO_GAIN)
    changes = (
        hero_words(before, after),
        hour_words(before, after) if signs["hours"] > _HOURS_SAID else "",
        line_words(before, after) if signs["form"] > _FORM_SAID else "",
        *(words for _, words in around),
    )
    return found._replace(margin=margin, changes="; ".join(filter(None, changes)))


class Break(NamedTuple):
    """Months away, across which an honest player's heroes and form drift."""

    # The place of the first game after it.
    at: int
    # How much more evidence a change needs here.
    drift: float
    sentence: str


def break_near(starts: Floats, at: int) -> Break | None:
    """The longest. Others close by add to its drift."""
    first = max(at - _NEAR, 1)
    years = np.diff(starts[first - 1 : at + _NEAR]) / _YEAR
    longest = float(years.max())
    if longest < _YEARS[0]:
        return None
    back = first + int(years.argmax())
    length = f"{longest:.1f} years" if longest >= 1 else f"{longest * 12:.0f} months"
    return Break(
        back,
        float(np.interp(years[years >= _YEARS[0]].sum(), _YEARS, _DRIFT)),
        f" It had a break of {length}, {period(starts[back - 1], starts[back])}, and people do "
        "come back playing differently.",
    )

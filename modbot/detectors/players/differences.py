"""How two sets of one account's games differ, in words and in numbers for a picture."""

import numpy as np

from modbot.detectors.heroes import hero_name
from modbot.detectors.players.finding import Comparison, listing
from modbot.detectors.players.record import Floats, History
from modbot.units import DAY, HOUR

_HEROES_NAMED, _HOURS_NAMED, _HOURS_A_BAR = 3, 6, 4
_FEWEST_COMPARED = 20


def hero_words(before: History, after: History) -> str:
    old, new = before.hero_shares, after.hero_shares
    return "; ".join(
        f"{listing([hero_name(hero) for hero in heroes])} went from {old[heroes].sum():.0%} "
        f"to {new[heroes].sum():.0%} of games"
        for heroes in _dropped_and_taken(old, new)
        if heroes
    )


def hour_words(before: History, after: History) -> str:
    """The hours of the day whose share of the games grew most."""
    old, new = (
        np.sum([np.roll(hour_shares(games), -later) for later in range(_HOURS_NAMED)], axis=0)
        for games in (before, after)
    )
    hour = int((new - old).argmax())
    return (
        f"games between {hour:02}:00 and {(hour + _HOURS_NAMED) % 24:02}:00 UTC went from "
        f"{old[hour]:.0%} to {new[hour]:.0%}"
    ) * bool(old.any() and new.any())


def line_words(before: History, after: History) -> str:
    old, new = ("{:.1f}/{:.1f}/{:.1f}".format(*games.mean_line) for games in (before, after))
    return f"average kills/deaths/assists went from {old} to {new}"


def compared(before: History, after: History) -> tuple[Comparison, ...]:
    """Heroes, hours, form and wins, as far as both sides have them."""
    if len(before) < _FEWEST_COMPARED:
        return ()
    sides = (before, after)
    dropped, taken = _dropped_and_taken(before.hero_shares, after.hero_shares)
    heroes = dropped + taken
    hours = [f"{hour:02}-{hour + _HOURS_A_BAR:02}" for hour in range(0, 24, _HOURS_A_BAR)]
    measures = [
        ("Heroes", map(hero_name, heroes), [each.hero_shares[heroes] for each in sides], "%"),
        ("Hours, UTC", hours, [hour_shares(x).reshape(len(hours), -1).sum(1) for x in sides], "%"),
        ("Form", ("Kills", "Deaths", "Assists"), [each.mean_line for each in sides], ""),
        ("Results", ("Won",), [np.array([each.wins / len(each)]) for each in sides], "%"),
    ]
    return tuple(
        Comparison(title, tuple(labels), _rounded(old, unit), _rounded(new, unit), unit)
        for title, labels, (old, new), unit in measures
        if old.any() and (new.any() or title == "Results")
    )


def hour_shares(games: History) -> Floats:
    hours = (games.start[games.timed] % DAY // HOUR).astype(np.int64)
    return np.bincount(hours, minlength=24) / max(len(hours), 1)


def _rounded(values: Floats, unit: str) -> tuple[float, ...]:
    return tuple(((100 * values).round() if unit else values.round(1)).tolist())


def _dropped_and_taken(old: Floats, new: Floats) -> tuple[list[int], list[int]]:
    # Hero 0 is an unknown one.
    order = (np.argsort((new - old)[1:], kind="stable") + 1).tolist()
    return (
        [hero for hero in order[:_HEROES_NAMED] if old[hero] > new[hero]],
        [hero for hero in order[::-1][:_HEROES_NAMED] if new[hero] > old[hero]],
    )

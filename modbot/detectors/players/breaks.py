"""Long breaks, across which an honest player's heroes and form drift."""

from typing import NamedTuple

import numpy as np

from modbot.detectors.players.finding import period
from modbot.detectors.players.record import Floats
from modbot.units import DAY

_YEAR = 365.25 * DAY
# A break this many games from a change could be its cause.
_NEAR = 40
# The margin that all but a few in 100 real players stay under, when that many years of their own
# games are cut out.
_YEARS, _DRIFT = (0.5, 1, 2, 4, 7), (0, 3.5, 5.7, 8.6, 10)


class Break(NamedTuple):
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

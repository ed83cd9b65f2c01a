"""Runs of results and form far from the player's own, on any heroes: surges and slumps."""

from collections.abc import Iterator

import numpy as np

from modbot.detectors.players.finding import Fired
from modbot.detectors.players.habits import Habits
from modbot.detectors.players.record import Floats, History
from modbot.detectors.players.search import peaks
from modbot.detectors.players.weighing import STRONG_MARGIN, Candidate

_LENGTHS = np.array([15, 20, 30, 45, 60, 90, 120])
_FEWEST_BEFORE, _COMPARED, _OWN_RATES = 80, 300, (0.5, 0.75)
# Form must move by a lasting part, and a part that shrinks as chance evens out.
_RISE, _RISE_BY_CHANCE, _STRONG_TIMES = 0.7, 2.7, 1.25
# By the way of a run: its least share of wins or losses, their deviations from the player's own,
# and how many times that move. The last is a fifth above the furthest in any real history.
_LEAST = {1: (0.7, 2.8, 1.0), -1: (0.6, 1.0, 0.85)}
_MOST, _LEAST_HALF = 3, 3


def far_from_own(history: History, habits: Habits, way: int) -> Iterator[Candidate]:
    """Runs of wins and good form or, where `way` is -1, of losses and poor form.

    Private lobbies are left out, since their sides can be uneven.
    """
    places = np.flatnonzero(history.matchmade[habits.at])
    edge, won = way * habits.edge[places], habits.won[places] == (way > 0)
    edges, wins = (np.concatenate(([0], each.cumsum())) for each in (edge, won))
    least_rate, least_deviations, least_times = _LEAST[way]
    starts = [
        np.flatnonzero(wins[length:] - wins[:-length] >= least_rate * length) for length in _LENGTHS
    ]
    first, size = np.concatenate(starts), np.repeat(_LENGTHS, list(map(len, starts)))
    first, size = first[first >= _FEWEST_BEFORE], size[first >= _FEWEST_BEFORE]
    earlier = np.maximum(first - _COMPARED, 0)
    own, usual = ((total[first] - total[earlier]) / (first - earlier) for total in (edges, wins))
    form, rate = ((total[first + size] - total[first]) / size for total in (edges, wins))
    usual, root = np.clip(usual, *_OWN_RATES), np.sqrt(size)
    deviations = (rate - usual) * root / np.sqrt(usual * (1 - usual))
    times = (form - own) / (_RISE + _RISE_BY_CHANCE / root)
    found = (deviations >= least_deviations) & (times >= least_times)
    for peak in peaks(np.where(found, (form - own) * root, -np.inf), first, _LENGTHS[-1], _MOST):
        begin, end = _dated(edge - (own + form)[peak] / 2, int(first[peak] + size[peak] // 2))
        margin = STRONG_MARGIN * times[peak] / _STRONG_TIMES
        yield Candidate(int(places[begin]), int(places[end - 1]) + 1, {}, Fired(), margin)


def _dated(gain: Floats, middle: int) -> tuple[int, int]:
    """The run around the middle that gains most."""
    total, earliest = np.concatenate(([0], gain.cumsum())), max(middle - _COMPARED, 1)
    first = earliest + int(total[earliest : middle - _LEAST_HALF + 1].argmin())
    return first, middle + _LEAST_HALF + int(total[middle + _LEAST_HALF :][:_COMPARED].argmax())

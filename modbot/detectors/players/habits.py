"""The games that show a person's habits, reduced to what two stretches are compared by."""

from dataclasses import dataclass

import numpy as np

from modbot.detectors.players.model import Norms
from modbot.detectors.players.record import HERO_IDS, TURBO, Floats, History, Ints, Mask
from modbot.units import DAY, HOUR

# Ability Draft and Deathmatch have lines of their own, and heroes that nobody chose.
_ODD_MODES = (18, 20)
_SHORTEST_MINUTES, _USUAL_MINUTES, _LONGEST_MINUTES = 10, 35, 150
# One fed game must not pass for another person.
_WILDEST_FORM = 2
_HOURS = np.arange(24)
# Spreads a game over the neighbouring hours.
BLUR = np.exp(5 * np.cos((_HOURS[:, None] - _HOURS) * np.pi / 12))
BLUR /= BLUR.sum(axis=1)
# One over the variance of each column of `Habits.form`.
FORM_PRECISION = 1 / np.array([0.74, 0.52, 0.68]) ** 2


@dataclass(frozen=True, slots=True)
class Habits:
    # Each game's place in the history.
    at: Ints
    hero: Ints
    popularity: Floats
    hour: Ints
    # A long evening says little more about hours than a short one. 0 where the time is unknown.
    hour_weight: Floats
    # Kills, deaths and assists beside what is usual for the hero, length, mode and result.
    form: Floats
    turbo: Mask
    won: Floats

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, which: slice | Mask | Ints) -> "Habits":
        return Habits(*[getattr(self, name)[which] for name in self.__slots__])

    def heroes(self) -> Floats:
        return np.bincount(self.hero, minlength=HERO_IDS).astype(np.float64)

    @property
    def edge(self) -> Floats:
        """Above zero for more kills or fewer deaths than is usual."""
        return np.asarray(self.form[:, 0] - self.form[:, 1])

    def form_by_hero(self) -> Floats:
        totals = np.array([np.bincount(self.hero, each, HERO_IDS) for each in self.form.T])
        return np.asarray(totals / np.maximum(self.heroes(), 1))

    def hours(self) -> Floats:
        return np.asarray(np.bincount(self.hour, self.hour_weight, 24) @ BLUR)


def telling(history: History) -> Mask:
    usable = (history.hero > 0) & ~(history.minutes < _SHORTEST_MINUTES)
    return np.asarray(history.real & usable & ~np.isin(history.mode, _ODD_MODES))


def conditions(games: History) -> Floats:
    """What moves a line whoever plays: the game's length, its result and its mode."""
    length = np.nan_to_num(np.log(np.clip(games.minutes, 1, _LONGEST_MINUTES) / _USUAL_MINUTES))
    won, turbo = np.nan_to_num(games.won - 0.5), games.mode == TURBO
    return np.stack([np.ones(len(games)), length, won, turbo, turbo * length, won * length], axis=1)


def roots(games: History) -> Floats:
    """Square roots give counts about the same spread at every size."""
    return np.sqrt(games.line + 3 / 8)


def habits_of(history: History, norms: Norms) -> Habits:
    at = np.flatnonzero(telling(history))
    games = history[at]
    usual = conditions(games) @ np.array(norms.line) + np.array(norms.hero_line)[games.hero]
    days, seconds = np.divmod(games.start, DAY)
    _, day, games_a_day = np.unique(days, return_inverse=True, return_counts=True)
    return Habits(
        at,
        games.hero,
        np.array(norms.popularity)[games.hero],
        (seconds / HOUR).astype(np.int64),
        (seconds > 0) / np.sqrt(games_a_day[day]),
        np.clip(np.nan_to_num(roots(games) - usual), -_WILDEST_FORM, _WILDEST_FORM),
        games.mode == TURBO,
        np.nan_to_num(games.won, nan=0.5),
    )

"""The signs that a stretch of games was played by somebody else than the games before it.

Each is about zero for one person, and grows with the difference. The model weighs them.
"""

from dataclasses import replace

import numpy as np

from modbot.detectors.heroes import HEROES
from modbot.detectors.players.finding import Fired
from modbot.detectors.players.habits import FORM_PRECISION, Habits
from modbot.detectors.players.record import HERO_IDS, Floats
from modbot.detectors.rules import Rule

TURBO_APART = Rule("players", "turbo_apart", "Turbo games are compared with earlier Turbo games.")
_MOSTLY, _FEWEST_IN_A_MODE = 0.8, 50
NEW_FAVOURITE = Rule(
    "players", "new_favourite", "A new favourite hero is left out of a comparison."
)
_FAVOURITE_GAIN, _FEWEST_OTHERS = 0.15, 5

# In games.
LONGEST_STRETCH, LATELY, REMEMBERED, ENOUGH = 120, 150, 400, 100
_KNOWN = np.array(sorted(HEROES))
# The next pick is drawn from the last few games, the last weeks, the last year, or anyone's.
_MEMORIES, _SHARES, _ANYONE = np.array([4.0, 30, 300]), np.array([0.1, 0.25, 0.45]), 0.2
_DOUBT = _MEMORIES[:, None] / 15
_FADING = np.exp(-np.arange(REMEMBERED + 1) / _MEMORIES[:, None])
_LAG = np.subtract.outer(np.arange(LONGEST_STRETCH), np.arange(LONGEST_STRETCH))
_EARLIER = np.where(_LAG > 0, _FADING[:, np.abs(_LAG)], 0)
_EARLIER_TOTAL = _EARLIER.sum(axis=2)
# The mean square root of a Poisson count, by its mean.
_MEANS = np.array([0, 0.1, 0.25, 0.5, 1, 1.5, 2, 3, 5, 10, 20, 50, 100, 400])
_ROOTS = np.array(
    [0, 0.097, 0.233, 0.435, 0.773, 1.043, 1.269, 1.631, 2.171, 3.121, 4.444, 7.053, 9.987, 19.99]
)
# What one person shows, and the most that a sign can count for.
USUAL_LIKENESS, _USUAL_AGREEMENT = 0.85, 0.4
_USUAL_HOURS_GAP, _WIDEST_HOURS_GAP = 0.2, 0.45
_USUAL_FORM_GAP, _WIDEST_FORM_GAP = 0.3, 1.0
# These keep a sign steady where it has few games to go by.
_FEWEST_TIMED, _FEWEST_ON_A_HERO, _SHARED_DOUBT, _FORM_DOUBT, _UNSEEN = 3, (3, 2), 20, 0.02, 0.15


def contrast(before: Habits, stretch: Habits, fired: Fired) -> dict[str, float]:
    before = _in_the_same_mode(before, stretch, fired)[-REMEMBERED:]
    hours = _hours_gap(before[-LATELY:], stretch)
    before, stretch = _without_favourite(before, stretch, fired)
    # A player whose heroes were already drifting is expected to drift on.
    split = min(LATELY, len(before)) // 2
    return {
        "hours": hours,
        "fresh_start": _fresh_start(before, stretch),
        "unfamiliar": _unfamiliar(before.heroes(), stretch.heroes()),
        "steady": min(likeness(before[:-split], before[-split:]), 1) - USUAL_LIKENESS,
        "form": _form_gap(before, stretch),
        # Few games make every other sign noisier.
        "few_compared": shortness(len(stretch), ENOUGH),
    }


def whole_sides(
    before: Habits, after: Habits, popularity: Floats, fired: Fired
) -> dict[str, float]:
    """Signs that need many games on both sides of a change."""
    before, after = _without_favourite(_in_the_same_mode(before, after, fired), after, fired)
    old, new = before.heroes(), after.heroes()
    # What each side picks more or less than everybody does.
    tastes = [(np.sqrt(picks / picks.sum()) - np.sqrt(popularity))[_KNOWN] for picks in (old, new)]
    shared = np.flatnonzero((old >= _FEWEST_ON_A_HERO[0]) & (new >= _FEWEST_ON_A_HERO[1]))
    gaps = before.form_by_hero()[:, shared] - after.form_by_hero()[:, shared]
    weight = 1 / (1 / old[shared] + 1 / new[shared])
    # Chance alone gives each hero 1 for each of kills, deaths and assists.
    excess = (FORM_PRECISION @ gaps**2) @ weight - gaps.size
    return {
        "taste": _USUAL_AGREEMENT - float(np.corrcoef(tastes)[0, 1]),
        "form_on_same_heroes": min(float(excess / (weight.sum() + _SHARED_DOUBT)), 1),
    }


def shortness(games: int, enough: int) -> float:
    return max(float(np.sqrt(enough / games)) - 1, 0)


def likeness(these: Habits, those: Habits) -> float:
    """The overlap of two hero pools: about 1 for two samples of one pool, whatever their sizes."""
    one, other = these.heroes(), those.heroes()
    pooled = (one + other) / (len(these) + len(those))
    expected = [np.interp(pooled * len(each), _MEANS, _ROOTS) for each in (these, those)]
    return float(np.sqrt(one) @ np.sqrt(other) / (expected[0] @ expected[1]))


def _in_the_same_mode(before: Habits, stretch: Habits, fired: Fired) -> Habits:
    mode = stretch.turbo.mean() > 1 / 2
    same = before.turbo == mode
    if not fired(
        TURBO_APART, (stretch.turbo == mode).mean() >= _MOSTLY > same[-REMEMBERED:].mean()
    ):
        return before
    if same.sum() >= _FEWEST_IN_A_MODE:
        return before[same]
    # Kills, deaths and assists rise together in a bloodier mode, which says nothing of the player.
    return replace(
        before, form=before.form + stretch.form.mean() - before.form[-REMEMBERED:].mean()
    )


def _without_favourite(before: Habits, stretch: Habits, fired: Fired) -> tuple[Habits, Habits]:
    lately = before[-LATELY:]
    gain = stretch.heroes() / len(stretch) - lately.heroes() / len(lately)
    if not fired(NEW_FAVOURITE, gain.max() > _FAVOURITE_GAIN):
        return before, stretch
    old, new = (each[each.hero != gain.argmax()] for each in (before, stretch))
    # Nothing but one hero leaves nothing to compare: the player is then set against themselves.
    return (old, new) if min(len(old), len(new)) >= _FEWEST_OTHERS else (before, lately[-ENOUGH:])


def _fresh_start(before: Habits, stretch: Habits) -> float:
    """How much better each pick is foretold if everything before the stretch is forgotten."""
    size, hero = len(stretch), stretch.hero
    own = np.einsum("mij,ij->mi", _EARLIER[:, :size, :size], hero[:, None] == hero)
    own += _DOUBT * stretch.popularity
    total = _EARLIER_TOTAL[:, :size] + _DOUBT
    weights, fading = _FADING[:, len(before) : 0 : -1], _FADING[:, :size]
    old = np.array([np.bincount(before.hero, each, HERO_IDS)[hero] for each in weights]) * fading
    old_total = weights.sum(axis=1, keepdims=True) * fading
    anyone = _ANYONE * stretch.popularity
    forgetting = anyone + _SHARES @ (own / total)
    remembering = anyone + _SHARES @ ((own + old) / (total + old_total))
    return float(np.log(forgetting / remembering).mean())


def _unfamiliar(known: Floats, picks: Floats) -> float:
    """How much less the earlier games foretell these picks than a blind guess does."""
    foretold = _UNSEEN + (1 - _UNSEEN) * len(_KNOWN) * known / known.sum()
    return float(-np.average(np.log(foretold), weights=np.sqrt(picks)))


def _hours_gap(before: Habits, stretch: Habits) -> float:
    old, new = before.hours(), stretch.hours()
    if min(old.sum(), new.sum()) < _FEWEST_TIMED:
        return 0.0
    overlap = np.sqrt(old) @ np.sqrt(new) / np.sqrt(old.sum() * new.sum())
    return min(float(np.sqrt(max(1 - overlap, 0))), _WIDEST_HOURS_GAP) - _USUAL_HOURS_GAP


def _form_gap(before: Habits, stretch: Habits) -> float:
    gap = stretch.form.mean(axis=0) - before.form.mean(axis=0)
    centred = np.concatenate([each.form - each.form.mean(axis=0) for each in (before, stretch)])
    spread = centred.T @ centred / len(centred) + _FORM_DOUBT * np.eye(len(gap))
    distance = float(np.sqrt(gap @ np.linalg.solve(spread, gap)))
    return min(distance, _WIDEST_FORM_GAP) - _USUAL_FORM_GAP

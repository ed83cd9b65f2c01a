"""Fits a player model: the norms, then the weights, then the thresholds."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from modbot.detectors.players.changed_hands import is_short
from modbot.detectors.players.detector import candidates
from modbot.detectors.players.habits import Habits, conditions, habits_of, roots, telling
from modbot.detectors.players.model import Norms, PlayerModel, Weights
from modbot.detectors.players.record import HERO_IDS, History
from modbot.detectors.players.weighing import Candidate
from modbot.training.players.splices import Player, excerpt, joined, pairs, stretches, winning

Signs = dict[str, float]

# The share of honest 500-game stretches that may get each finding.
CHANGE_ALARMS, BOOST_ALARMS = 0.0095, 0.0015
_SPLICES = 1500
_STEP = 40
_BEFORE = (120, 200, 300, 400, 400, 400, 400)
_AFTER = (60, 100, 100, 100, 100, 150, 250, 400)
_BOOSTED = (20, 30, 40, 40, 40, 60, 90)


def fit(players: Sequence[Player], seed: int = 0) -> PlayerModel:
    """The examples are what the search itself puts forward, so the honest ones are hard ones."""
    chance = np.random.default_rng(seed)
    unweighted = Weights({}, -99)
    model = PlayerModel(_norms(players), unweighted, unweighted)
    honest = [each for player in players for each in stretches(player.history, _STEP)]
    found = [_weighed(stretch, model) for stretch in honest]
    model = PlayerModel(
        model.norms,
        _weights([c.signs for _, each, _ in found for c in each], _sold(players, model, chance)),
        _weights([b.signs for _, _, each in found for b in each], _lent(players, model, chance)),
    )
    return _calibrated(model, honest)


def _weighed(
    history: History, model: PlayerModel
) -> tuple[Habits, list[Candidate], list[Candidate]]:
    """The candidates that could be findings."""
    habits = habits_of(history, model.norms)
    changes, boosts = candidates(history, habits, model)
    return habits, [each for each in changes if each.signs and not is_short(habits, each)], boosts


def _norms(players: Sequence[Player]) -> Norms:
    games = joined(*(player.history for player in players))
    games = games[telling(games) & ~np.isnan(games.line).any(axis=1)]
    line = np.linalg.lstsq(conditions(games), roots(games), rcond=None)[0]
    left = roots(games) - conditions(games) @ line
    picks = np.bincount(games.hero, minlength=HERO_IDS)
    by_hero = [np.bincount(games.hero, each, HERO_IDS) / (picks + 20) for each in left.T]
    # Drawn well towards equal shares, since fashions change and new heroes come.
    popularity = (picks / len(games) + 0.4 / 125) / 1.4
    return Norms(
        line.round(3).tolist(),
        np.transpose(by_hero).round(2).tolist(),
        popularity.round(4).tolist(),
    )


def _drawn_pairs(
    players: Sequence[Player], chance: np.random.Generator
) -> list[tuple[Player, Player]]:
    every = list(pairs(players))
    return [every[at] for at in chance.integers(len(every), size=_SPLICES)]


def _sold(
    players: Sequence[Player], model: PlayerModel, chance: np.random.Generator
) -> list[Signs]:
    signs = []
    for owner, buyer in _drawn_pairs(players, chance):
        before = excerpt(owner.history, chance.choice(_BEFORE), chance)
        history = joined(before, excerpt(buyer.history, chance.choice(_AFTER), chance))
        habits, changes, _ = _weighed(history, model)
        signs += [each.signs for each in changes if abs(habits.at[each.first] - len(before)) <= 15]
    return signs


def _lent(
    players: Sequence[Player], model: PlayerModel, chance: np.random.Generator
) -> list[Signs]:
    signs = []
    for owner, booster in _drawn_pairs(players, chance):
        own, at = excerpt(owner.history, 600, chance), chance.choice(_BEFORE[:-3])
        lent = winning(booster.history, chance.choice(_BOOSTED), chance.uniform(0.7, 0.9), chance)
        history = joined(own[:at], lent, own[at : at + chance.choice((30, *_AFTER))])
        habits, _, boosts = _weighed(history, model)
        signs += [each.signs for each in boosts if abs(habits.at[each.first] - at) <= 15]
    return signs


def _weights(honest: list[Signs], abuse: list[Signs]) -> Weights:
    signs = np.array([list(each.values()) for each in honest + abuse])
    spread = signs.std(axis=0) + 1e-9
    fitted = LogisticRegression(C=0.1, class_weight={0: len(abuse) / len(honest), 1: 1})
    fitted.fit(signs / spread, [0] * len(honest) + [1] * len(abuse))
    weights = (fitted.coef_[0] / spread).round(2).tolist()
    return Weights(dict(zip(honest[0], weights, strict=True)), float(fitted.intercept_[0]))


def _calibrated(model: PlayerModel, honest: Sequence[History]) -> PlayerModel:
    """Moves each bias until the whole search flags the intended share of honest stretches."""
    highest = [
        [max((each.margin for each in found), default=-99) for found in (changes, boosts)]
        for _, changes, boosts in (_weighed(stretch, model) for stretch in honest)
    ]
    change, boost = (
        Weights(weights.signs, round(weights.bias - float(np.quantile(margins, 1 - alarms)), 2))
        for weights, margins, alarms in zip(
            (model.changed_hands, model.boosted),
            np.transpose(highest),
            (CHANGE_ALARMS, BOOST_ALARMS),
            strict=True,
        )
    )
    return PlayerModel(model.norms, change, boost)

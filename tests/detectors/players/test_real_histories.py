import numpy as np
import pytest

from modbot.detectors.players.detector import judge_history
from modbot.model_files.players import player_model
from modbot.training.players.fit import fit
from modbot.training.players.splices import Player, excerpt, joined, pairs, read_players


@pytest.fixture(scope="module")
def players(real_data):
    return read_players(real_data)


def test_honest_careers_stay_clear(players):
    found = {
        at: judge_history(each.history, player_model()).findings for at, each in enumerate(players)
    }
    assert sum(map(bool, found.values())) <= len(players) / 10
    assert not any(found[at] for at, each in enumerate(players) if "professional" in each.note)


def test_splices_of_strangers_are_found(players):
    chance = np.random.default_rng(9)
    spliced = [
        joined(excerpt(owner.history, 400, chance), excerpt(buyer.history, 100, chance))
        for owner, buyer in pairs(players)
        if owner.source != buyer.source
    ][::4]
    kinds = [[each.kind for each in judge_history(one, player_model()).findings] for one in spliced]
    assert np.mean(["changed_hands" in each for each in kinds]) > 0.75


def test_a_fitted_model_weighs_forgotten_heroes_against_the_owner(players, monkeypatch):
    monkeypatch.setattr("modbot.training.players.fit._SPLICES", 40)
    few = [Player(each.source, "", each.history[:900]) for each in players[::3]]
    assert fit(few).changed_hands.signs["fresh_start"] > 0

"""Findings across long breaks, and boosts that keep the owner's heroes. All abuse is synthetic."""

from dataclasses import replace

import numpy as np

from benchmarks.data import DATA
from benchmarks.players.accuracy import AFTER, BEFORE, share
from modbot.detectors.players.detector import judge_history
from modbot.model_files.players import player_model
from modbot.training.players.splices import excerpt, joined, pairs, read_players, stretches
from modbot.units import DAY

YEAR = 365 * DAY


def found(kind, history, strengths=("moderate", "strong")):
    findings = judge_history(history, player_model()).findings
    return any(each.kind == kind and each.strength in strengths for each in findings)


def with_break(before, after, years):
    whole = joined(before, after)
    return replace(whole, start=whole.start + years * YEAR * (np.arange(len(whole)) >= len(before)))


def returns(history, years):
    """The player's own games, with that many years cut out."""
    for left in range(BEFORE, len(history), 250):
        back = int(history.start.searchsorted(history.start[left] + years * YEAR))
        if back + AFTER <= len(history):
            yield history[np.r_[left - BEFORE : left, back : back + AFTER]]


def surging(history, games, factor, chance):
    """The last games are won at 85%, with `factor` times the kills and that much fewer deaths."""
    won, line = history.won.copy(), history.line.copy()
    won[-games:] = chance.random(games) < 0.85
    line[-games:] = np.round(line[-games:] * (factor, 1 / factor, 1))
    return replace(history, won=won, line=line)


def main():
    players, chance = read_players(DATA), np.random.default_rng(4)
    strangers = [(a.history, b.history) for a, b in pairs(players) if a.source != b.source][::3]
    for years in (1, 2, 4):
        back = [each for player in players for each in returns(player.history, years)]
        honest = [found("changed_hands", each) for each in back]
        strong = [found("changed_hands", each, ["strong"]) for each in back]
        print(f"{years} years away: honest and strong {share(strong)}")
        parts = [(excerpt(a, BEFORE, chance), excerpt(b, AFTER, chance)) for a, b in strangers]
        sold = [found("changed_hands", with_break(*each, years)) for each in parts]
        print(f"{years} years away: honest {share(honest)}; strangers {share(sold)}")
    own = [stretch for player in players for stretch in stretches(player.history)]
    for games in (30, 60):
        for factor in (1.5, 2):
            hits = [found("boosted", surging(each, games, factor, chance)) for each in own]
            print(f"last {games} games, kills times {factor}: {share(hits)}")


if __name__ == "__main__":
    main()

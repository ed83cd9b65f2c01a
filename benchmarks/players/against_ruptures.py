"""Changes of hands: modbot beside the `ruptures` library, at equal false alarms and for speed.

ruptures gets the same material: each game's hero, its hour, and its kills, deaths and assists.
"""

import time

import numpy as np
import ruptures

from benchmarks.data import DATA
from benchmarks.players.accuracy import BEFORE, WITHIN, dated, share, splices
from modbot.detectors.players.detector import judge_history
from modbot.detectors.players.record import History
from modbot.model_files.players import player_model
from modbot.simulation.histories import HistorySimulator
from modbot.training.players.splices import read_players, stretches
from modbot.units import DAY


def signal(history, hero_weight):
    angle = 2 * np.pi * (history.start % DAY) / DAY
    rates = np.sqrt(np.nan_to_num(history.line) / np.maximum(history.minutes, 10)[:, None])
    heroes = history.hero[:, None] == np.unique(history.hero)
    spread = rates.std(axis=0)
    return np.column_stack([hero_weight * heroes, np.sin(angle), np.cos(angle), rates / spread])


def best_split(history, hero_weight):
    """The gain and place of binary segmentation's first split, which a penalty would be set on."""
    search = ruptures.Binseg("l2", min_size=40, jump=5).fit(signal(history, hero_weight))
    place, gain = search.single_bkp(0, len(history))
    return gain, place


def accuracy():
    players, model = read_players(DATA), player_model()
    honest = [each for player in players for each in stretches(player.history, 70)]
    alarms = [
        any(it.kind == "changed_hands" and it.strength != "weak" for it in findings)
        for findings, _ in (judge_history(each, model) for each in honest)
    ]
    print(f"False changes of hands, on both sides: {share(alarms)}")
    spliced = list(splices(players))
    found = {
        "modbot": [
            dated(judge_history(history, model).findings, "changed_hands", history, BEFORE)[1]
            for _, _, history in spliced
        ]
    }
    for weight in (0.5, 1, 2):
        limit = sorted(best_split(each, weight)[0] for each in honest)[-1 - sum(alarms)]
        splits = (best_split(history, weight) for _, _, history in spliced)
        hits = [gain > limit and abs(place - BEFORE) <= WITHIN for gain, place in splits]
        found[f"ruptures, heroes x{weight}"] = hits
    friends = np.array([friendly for _, friendly, _ in spliced])
    for name, hits in found.items():
        hits = np.array(hits)
        print(f"{name:22} strangers {share(hits[~friends])}   friends {share(hits[friends])}")


def speed(name, history):
    model, values = player_model(), signal(history, 4)
    runs = {
        "modbot, every finding": lambda: judge_history(history, model).findings,
        "ruptures Binseg": lambda: ruptures.Binseg("l2", min_size=40).fit_predict(values, pen=400),
        "ruptures Window": lambda: ruptures.Window(200, "l2").fit_predict(values, pen=400),
        "ruptures BottomUp": lambda: ruptures.BottomUp("l2", min_size=40).fit_predict(
            values, pen=400
        ),
        "ruptures KernelCPD": lambda: ruptures.KernelCPD(min_size=40).fit_predict(values, pen=400),
    }
    best = dict.fromkeys(runs, np.inf)
    for _ in range(2):
        for label, run in runs.items():
            started = time.process_time()
            run()
            best[label] = min(best[label], time.process_time() - started)
    print(f"\n{name}, {len(history):,} games")
    for label, seconds in best.items():
        print(f"  {label:22}{seconds * 1000:8.0f} ms{seconds / min(best.values()):7.1f}x")


if __name__ == "__main__":
    simulator = HistorySimulator()
    speed("Simulated", History.of(simulator.history((simulator.person(), 10_000), until=1.8e9)))
    if DATA.is_dir():
        speed("Real", max((player.history for player in read_players(DATA)), key=len))
        accuracy()

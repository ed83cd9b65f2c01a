"""Ringer alerts on players' own games, and on strangers' games put in their place.

Each game is judged alone, against the games before it. Real histories have no items and few
servers, so simulated ones show what those add.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from benchmarks.data import DATA
from benchmarks.players.accuracy import share
from modbot.detectors.players.record import History
from modbot.detectors.players.ringers import likenesses, usual_of
from modbot.model_files.players import player_model
from modbot.simulation.histories import HistorySimulator
from modbot.training.players.splices import joined, read_players

# Games judged against one look-up.
BATCH = 10


def real(players, chance):
    for player in players:
        own = player.history[player.history.real]
        others = [
            each.history
            for each in players
            if each.source != player.source and each.history.real.any()
        ]
        for at in range(100, len(own) - BATCH, 2 * BATCH):
            other = others[chance.integers(len(others))]
            theirs = other[other.real]
            theirs = theirs[np.sort(chance.integers(len(theirs), size=2))]
            better = replace(theirs, line=np.round(theirs.line * (2, 0.5, 1)))
            yield (
                own[:at],
                {
                    "Real, own games": own[at : at + BATCH],
                    "Real, strangers": theirs,
                    "Real, strangers with kills doubled and deaths halved": better,
                },
            )


def simulated():
    for seed in range(200):
        sim = HistorySimulator(seed)
        owner = sim.person()
        own = History.of(sim.history((owner, 300 + BATCH), until=1.8e9))
        in_the_lobby = replace(sim.expert(), first_hour=owner.first_hour, cluster=owner.cluster)
        people = {"strangers": sim.person(), "experts at the owner's hour and region": in_the_lobby}
        yield (
            own[:300],
            {"Simulated, own games": own[300:]}
            | {
                f"Simulated, {name}": History.of(sim.history((person, 2), until=1.8e9))
                for name, person in people.items()
            },
        )


def main():
    norms, alerts, signs = player_model().norms, defaultdict(list), defaultdict(list)
    for source in (real(read_players(DATA), np.random.default_rng(7)), simulated()):
        for earlier, sets in source:
            usual = usual_of(earlier, norms)
            for name, games in sets.items() if usual else ():
                later = joined(earlier[-1:], games)
                for at in range(1, len(later)):
                    (found,) = likenesses([(later[at : at + 1], usual)], norms)
                    alerts[name].append(found.is_suspect)
                    odd = {sign.name for sign in found.signs if sign.differs}
                    alerts[f"{name}, by hero and form alone"].append({"hero", "form"} <= odd)
                    for sign in found.signs:
                        signs[name, sign.name].append(sign.differs)
    for name, hits in alerts.items():
        each = (f"{sign} {np.mean(odd):.0%}" for (of, sign), odd in signs.items() if of == name)
        print(f"{name}: {share(hits, 2)}; differing: {', '.join(each)}")


if __name__ == "__main__":
    main()

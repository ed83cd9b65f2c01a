"""What each player rule is worth on the real histories, and on synthetic abuse made of them."""

from dataclasses import replace

import numpy as np

from benchmarks.ablation import ablate
from benchmarks.data import DATA
from benchmarks.players import ringers
from benchmarks.players.accuracy import boosts, derankings, life_changes, splices, throws
from benchmarks.players.breaks_and_surges import returns, surging
from modbot.detectors.players.detector import judge_history
from modbot.detectors.players.record import History
from modbot.detectors.players.ringers import likenesses, usual_of
from modbot.detectors.rules import RULES
from modbot.model_files.players import player_model
from modbot.simulation.histories import HistorySimulator
from modbot.training.players.splices import joined, read_players, stretches


def simulated():
    """With items, servers and teammates, which the real histories lack."""
    for seed in range(20):
        sim = HistorySimulator(seed)
        owner, other = sim.person(), sim.person()
        later = [
            replace(other, heroes=other.heroes[:4] + owner.heroes),
            replace(owner, heroes=other.heroes[:6] + owner.heroes),
            replace(owner, feed_rate=0.1),
            replace(owner, abandon_rate=0.15),
            None,
        ]
        for turns in [[(sim.expert(), 30)], *([(owner, 200), (each, 60)] for each in later)]:
            yield History.of(sim.history(*turns, until=1.8e9))


def decider(histories):
    """Judges again only those in which the rule that is off had fired."""
    usual = [judge_history(history, player_model()) for history in histories]

    def decide():
        for history, found in zip(histories, usual, strict=True):
            if not all(RULES[name] for name in found.rules):
                found = judge_history(history, player_model())
            yield [(each.kind, each.strength) for each in found.findings]

    return lambda: list(decide())


def ringer_decider(source):
    """Each game alone, so no lobby spares anybody."""
    norms, lines = player_model().norms, []
    for earlier, sets in source:
        for games in sets.values() if (usual := usual_of(earlier, norms)) else ():
            later = joined(earlier[-1:], games)
            lines += [(later[at : at + 1], usual) for at in (1, 2)]
    signs = [likenesses([line], norms)[0] for line in lines]
    return lambda: [
        (was if all(RULES[it] for it in was.rules) else likenesses([line], norms)[0]).is_suspect
        for line, was in zip(lines, signs, strict=True)
    ]


def main():
    players, chance = read_players(DATA), np.random.default_rng(5)
    honest = [stretch for player in players for stretch in stretches(player.history)]
    sets = {
        "careers": [player.history for player in players],
        "stretches": [each for player in players for each in stretches(player.history, 200)],
        "life changes": [one for each in honest for one in life_changes(each, chance).values()],
        "returns": [each for player in players for each in returns(player.history, 2)],
        "sales": [history for _, _, history in splices(players)][::8],
        "boosts": [history for _, history in boosts(players, 0.8)][::5]
        + [surging(each, 60, 2, chance) for each in honest[::3]],
        "derankings": [each for _, _, each in [*derankings(players), *throws(players)][::15]],
        "simulated": list(simulated()),
    }
    deciders = {name: decider(histories) for name, histories in sets.items()}
    ablate("players", deciders | {"simulated ringers": ringer_decider(ringers.simulated())})


if __name__ == "__main__":
    main()

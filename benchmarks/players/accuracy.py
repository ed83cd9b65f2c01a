"""False findings on real histories, and abuse found in synthetic splices of them.

`--held-out` judges each group of friends with a model fitted without it.
"""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np
from scipy.stats import binomtest

from benchmarks.data import DATA
from modbot.detectors.players.detector import judge_history
from modbot.detectors.players.record import RANKED, TURBO
from modbot.model_files.players import player_model
from modbot.training.players.fit import fit
from modbot.training.players.splices import excerpt, joined, pairs, read_players, stretches, winning
from modbot.units import DAY, HOUR

BEFORE, AFTER, BOOST, WITHIN = 400, 100, 40, 15


def group_of(player, players):
    friends = sum(other.source == player.source for other in players)
    return player.source.split("/")[0] if friends > 2 else "others"


def share(hits, places=1):
    low, high = binomtest(int(sum(hits)), len(hits)).proportion_ci(method="wilson")
    return "{:6.{n}%} ({:.{n}%}-{:.{n}%}) {}/{}".format(
        np.mean(hits), low, high, sum(hits), len(hits), n=places
    )


def splices(players, after=AFTER, seed=1):
    """Yields the owner, whether the two are friends, and the history."""
    chance = np.random.default_rng(seed)
    for owner, buyer in pairs(players):
        friends = owner.source == buyer.source
        for _ in range(3 if friends else 2):
            parts = excerpt(owner.history, BEFORE, chance), excerpt(buyer.history, after, chance)
            yield owner, friends, joined(*parts)


def boosts(players, rate, seed=2):
    chance = np.random.default_rng(seed)
    for owner, booster in pairs(players):
        if owner.source != booster.source:
            own = excerpt(owner.history, 400, chance)
            yield owner, joined(own[:300], winning(booster.history, BOOST, rate, chance), own[300:])


def derankings(players, seed=6):
    """60 ranked games with their results redrawn. Kills and deaths stay as they really were."""
    chance = np.random.default_rng(seed)
    for player in players:
        for stretch in stretches(player.history, 100):
            games = stretch[stretch.matchmade]
            if len(games) < 300:
                continue
            end = len(games) - chance.choice((0, 10, 50, 140))
            run = slice(end - 60, end)
            lobby, quick = games.lobby.copy(), games.start.copy()
            lobby[run] = RANKED
            quick[run] = np.linspace(
                max(quick[run][0], quick[run][-1] - 30 * DAY), quick[end - 1], 60
            )
            for name, results, start in (
                ("12 of 60 won, at the owner's pace", chance.permutation(60) < 12, games.start),
                ("each won with chance 20%, within a month", chance.random(60) < 0.2, quick),
                (
                    "each won with chance 20%, at the owner's pace",
                    chance.random(60) < 0.2,
                    games.start,
                ),
            ):
                won = games.won.copy()
                won[run] = results
                yield player, name, replace(games, won=won, lobby=lobby, start=start)


def coin_tossers(players, seed=9):
    """Honest stretches, all ranked, with each result a toss of a coin."""
    chance = np.random.default_rng(seed)
    for player in players:
        for games in stretches(player.history, 70):
            won = 1.0 * (chance.random(len(games)) < 0.5)
            yield player, replace(games, won=won, lobby=np.full(len(games), RANKED))


def throws(players, seed=8):
    """The last 40 games are made ranked, won with chance 1/3, and played worse by a factor."""
    chance = np.random.default_rng(seed)
    for player in players:
        for stretch in stretches(player.history):
            games = stretch[stretch.matchmade]
            for factor in (1.5, 2) if len(games) >= 300 else ():
                lobby, won, line = games.lobby.copy(), games.won.copy(), games.line.copy()
                lobby[-40:], won[-40:] = RANKED, chance.random(40) < 1 / 3
                line[-40:] = np.round(line[-40:] * (1 / factor, factor, 1 / factor))
                yield player, factor, replace(games, lobby=lobby, won=won, line=line)


def life_changes(stretch, chance):
    """The same honest games, with one thing changed from the 400th on."""
    before, after = stretch[:BEFORE], stretch[BEFORE:]
    favourite = np.where(chance.random(len(after)) < 0.6, 145, after.hero)
    shorter = np.where(after.mode == TURBO, 1, 0.6)
    changed = {
        "a year's break": replace(after, start=after.start + 365 * DAY),
        "hours 8 later": replace(after, start=after.start + 8 * HOUR * after.timed),
        "a new favourite": replace(after, hero=favourite),
        "a move to Turbo": replace(
            after, mode=np.full(len(after), TURBO), minutes=after.minutes * shorter
        ),
    }
    return {
        name: replace(joined(before, later), start=np.r_[before.start, later.start])
        for name, later in changed.items()
    }


def lost_most_of_60(history):
    """The baseline: 15 wins or fewer in some 60 ranked games in a row."""
    won = history.won[history.lobby == RANKED]
    return len(won) >= 60 and (np.convolve(won, np.ones(60), "valid") <= 15).any()


def dated(findings, kind, history, at):
    places = [np.searchsorted(history.start, each.since) for each in findings if each.kind == kind]
    # Where only the day is known, the date stands for all of that day's games.
    same_day = np.searchsorted(history.start, history.start[at])
    return bool(places), any(min(abs(p - at), abs(p - same_day)) <= WITHIN for p in places)


def measure(players, models):
    rows = defaultdict(lambda: defaultdict(list))

    def judge(owner, history, remarks=False):
        found = judge_history(history, models[group_of(owner, players)]).findings
        return [each for each in found if (each.strength == "weak") == remarks]

    def note(name, owner, hit):
        for group in ("all", group_of(owner, players)):
            rows[name][group].append(bool(hit))

    chance = np.random.default_rng(3)
    for player in players:
        found = judge(player, player.history)
        note("honest careers with a finding", player, found)
        for finding in found:
            print(f"{player.source} {player.note}: {finding.kind}: {finding.reason}")
        for stretch in stretches(player.history):
            note("honest stretches with a finding", player, judge(player, stretch))
            for name, whole in life_changes(stretch, chance).items():
                note(f"honest stretches, after {name}", player, judge(player, whole))
        for stretch in stretches(player.history, 70):
            found = judge(player, stretch)
            note("honest stretches, overlapping", player, found)
            note("  of which strong", player, any(each.strength == "strong" for each in found))
            note("  by the baseline for derankings", player, lost_most_of_60(stretch))
            note("  with a remark", player, judge(player, stretch, remarks=True))
            for kind in ("changed_hands", "boosted", "smurf", "sandbagging"):
                note(f"  of which {kind}", player, kind in (each.kind for each in found))
    for owner, friends, history in splices(players):
        found, on_time = dated(judge(owner, history), "changed_hands", history, BEFORE)
        who = "friends" if friends else "strangers"
        note(f"changes of hands found, {who}", owner, found)
        note(f"changes of hands found and dated, {who}", owner, on_time)
    for owner, friends, history in list(splices(players, 25))[::2]:
        if not friends:
            note("a stranger's last 25 games: a remark", owner, judge(owner, history, True))
            note("a stranger's last 25 games: a finding", owner, judge(owner, history))
    for owner, name, history in derankings(players):
        kinds = [finding.kind for finding in judge(owner, history)]
        note(f"derankings found, {name}", owner, "sandbagging" in kinds)
        note(f"  by the baseline, {name}", owner, lost_most_of_60(history))
    for owner, history in coin_tossers(players):
        kinds = [finding.kind for finding in judge(owner, history)]
        note("coin tosses called sandbagging", owner, "sandbagging" in kinds)
    for owner, factor, history in throws(players):
        kinds = [finding.kind for finding in judge(owner, history)]
        note(f"throwing found, playing {factor} times worse", owner, "sandbagging" in kinds)
    for after in (50, 300):
        for owner, friends, history in list(splices(players, after))[::2]:
            if not friends:
                on_time = dated(judge(owner, history), "changed_hands", history, BEFORE)[1]
                note(f"the same for strangers, {after} games later", owner, on_time)
    for rate in (0.7, 0.8, 0.9):
        for owner, history in boosts(players, rate):
            kinds = [finding.kind for finding in judge(owner, history)]
            note(f"boosts found, winning {rate:.0%}", owner, "boosted" in kinds)
    return rows


def main():
    players = read_players(DATA)
    groups = {player.source: group_of(player, players) for player in players}
    models = {
        group: fit([player for player in players if groups[player.source] != group])
        if "--held-out" in sys.argv
        else player_model()
        for group in set(groups.values())
    }
    for name, by_group in measure(players, models).items():
        print(f"\n{name}")
        for group, hits in by_group.items():
            print(f"  {group:18}{share(hits)}")


if __name__ == "__main__":
    main()

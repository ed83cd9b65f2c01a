"""Simulated histories. A rule that only adds or takes off a little is tried on a close call."""

from dataclasses import replace
from functools import cache, partial

from msgspec.structs import replace as edited

from modbot.detectors.matches.result import MatchResult
from modbot.detectors.players.career import career
from modbot.detectors.players.confirmation import confirmed
from modbot.detectors.players.detector import candidates, judge_history
from modbot.detectors.players.habits import habits_of
from modbot.detectors.players.rank_mismatch import above_the_cap, against_declared
from modbot.detectors.players.record import TURBO, History
from modbot.detectors.players.ringers import likenesses, usual_of
from modbot.model_files.players import player_model
from modbot.simulation.histories import HistorySimulator
from modbot.units import DAY, HOUR
from tests.rules.example import Example, Outcome

NOW = 1.8e9
_PEOPLE = HistorySimulator(1)
OWNER = replace(_PEOPLE.person(), item_slots=(0, 1, 2), cluster=133, abandon_rate=0)
STRANGER = replace(
    _PEOPLE.person(), item_slots=(5, 4, 3), cluster=153, first_hour=OWNER.first_hour + 9
)
NEW_HEROES = replace(OWNER, heroes=STRANGER.heroes)
ITEMS = [f"item_{slot}" for slot in range(6)]


def played(*turns, last=0, without=(), **changes):
    """The `last` games get the `changes`, each a value or a function of the game."""
    games = HistorySimulator(1).history(*turns, until=NOW)
    for at in range(len(games) - last, len(games)):
        values = {name: to(games[at]) if callable(to) else to for name, to in changes.items()}
        games[at] = edited(games[at], **values)
    return History.of(edited(game, **dict.fromkeys(without)) for game in games)


def outcome(findings, rules=()):
    findings = list(filter(None, findings))
    decision = [(each.kind, each.strength == "weak") for each in findings]
    return Outcome(decision, {*rules, *(name for each in findings for name in each.rules)})


def judged(*turns, tier=None, **changes):
    history = cache(partial(played, *turns, **changes))
    return lambda: outcome(*judge_history(history(), player_model(), tier))


def close_call(margin, *turns, **changes):
    """With the threshold moved, so that the likeliest change has that margin under every rule."""

    @cache
    def prepared():
        history, model = played(*turns, **changes), player_model()

        def with_bias(bias):
            return edited(model, changed_hands=edited(model.changed_hands, bias=bias))

        habits = habits_of(history, model.norms)
        best = max(
            each.margin
            for each in candidates(history, habits, with_bias(50))[0]
            if each.first < 250
        )
        return history, with_bias(50 - best + margin)

    return lambda: outcome(*judge_history(*prepared()))


def sale(margin, buyer, **changes):
    return close_call(margin, (OWNER, 200), (buyer, 100), **changes)


def checked(status):
    def run():
        leads, fired = judge_history(played((None, 60)), player_model())
        results = {id_: MatchResult(id_, status, kind="stomp") for id_ in leads[0].matches}
        return outcome(confirmed(leads, results, fired), fired)

    return run


def declared(mmr, *turns, tier=None):
    return lambda: outcome([against_declared(mmr, career(played(*turns)), tier, None, NOW)])


def capped(cap):
    return lambda: outcome([above_the_cap(career(played((OWNER, 30))).rank, cap, "the cap")])


def ringer(players=1, without=(), **changes):
    """The owner's last game, in which as many players have the changes."""

    def run():
        history = played((OWNER, 120), last=1, without=without, **changes)
        usual = usual_of(history[:-1], player_model().norms)
        found = likenesses([(history[-1:], usual)] * players, player_model().norms)[0]
        return Outcome(found.is_suspect, found.rules)

    return run


def at_dawn(game):
    return game.start_time + 12 * int(HOUR)


def hourly(game):
    return int(NOW - 9 * DAY + game.match_id % 1000 * HOUR)


HONEST = judged((OWNER, 300))
SOLD = judged((OWNER, 200), (STRANGER, 100))
SAME_LIFE = judged((OWNER, 200), (NEW_HEROES, 100))
SHORT = judged((OWNER, 40))
LOBBY = played((None, 1)).games[0].heroes
KILLS, DEATHS, ASSISTS = OWNER.rates
BRILLIANT = replace(OWNER, rates=(3 * KILLS, DEATHS / 3, ASSISTS), win_rate=0.9)
THROWING = replace(OWNER, win_rate=0.15)
SINKING = replace(OWNER, rates=(KILLS / 10, DEATHS * 1.5, ASSISTS), win_rate=0.3)
DIVINE = replace(OWNER, tier=72)
OWN_KEYS = {"item_0": 63, "item_1": 1, "item_2": 36}
OTHER_KEYS = {"item_0": 0, "item_1": 0, "item_2": 0, "item_3": 36, "item_4": 1, "item_5": 63}
CARRIED = {"hero_id": 155, "kills": 25, "deaths": 1}

EXAMPLES = {
    "short_change": Example(judged((OWNER, 200), (STRANGER, 22)), SOLD),
    "losing_run": Example(
        judged((OWNER, 100), (THROWING, 60)),
        judged((OWNER, 100), (THROWING, 60), last=60, lobby_type=0),
    ),
    "unranked_losses": Example(
        judged((OWNER, 100), (THROWING, 90), last=90, lobby_type=0),
        judged((OWNER, 100), (THROWING, 90)),
    ),
    "playing_down": Example(
        judged((OWNER, 100), (SINKING, 25)),
        judged((OWNER, 100), (SINKING, 25), last=25, lobby_type=0),
    ),
    "medal_over_declared": Example(
        declared(2500, (OWNER, 5), tier=80), declared(5000, (OWNER, 5), tier=80)
    ),
    "peak_over_declared": Example(
        declared(2700, (DIVINE, 40), (OWNER, 60)), declared(2700, (DIVINE, 40), (OWNER, 900))
    ),
    "several_differ": Example(ringer(**CARRIED, **OTHER_KEYS), ringer(hero_id=155, **OWN_KEYS)),
    "whole_lobby": Example(ringer(5, **CARRIED, **OTHER_KEYS), ringer(2, **CARRIED, **OTHER_KEYS)),
    "own_keys": Example(
        ringer(**CARRIED, **OWN_KEYS, start_time=at_dawn),
        ringer(**CARRIED, **OTHER_KEYS, start_time=at_dawn),
    ),
    "league_schedule": Example(
        ringer(without=ITEMS, hero_id=155, kills=0, cluster=153, start_time=at_dawn),
        ringer(without=ITEMS, **CARRIED, cluster=153, start_time=at_dawn),
    ),
    "habits_changed": Example(SOLD, HONEST),
    "old_heroes_return": Example(
        judged((OWNER, 200), (replace(STRANGER, win_rate=0.3), 100), (OWNER, 90)), SOLD
    ),
    "long_break": Example(
        sale(1, STRANGER, last=100, start_time=lambda game: game.start_time + 700 * int(DAY)), SOLD
    ),
    "turbo_apart": Example(
        sale(-0.2, NEW_HEROES, last=100, game_mode=TURBO, duration=1000), SAME_LIFE
    ),
    "new_favourite": Example(
        sale(-0.2, NEW_HEROES, last=100, hero_id=lambda g: g.hero_id if g.match_id % 3 else 155),
        judged((OWNER, 99)),
    ),
    "one_hero": Example(
        sale(-0.2, STRANGER, last=100, hero_id=lambda g: 155 if g.match_id % 3 else g.hero_id), SOLD
    ),
    "new_routine": Example(sale(-0.2, STRANGER), SAME_LIFE),
    "team_games": Example(sale(-0.2, STRANGER, last=300, lobby_type=1), SOLD),
    "items_moved": Example(sale(0.2, STRANGER), SAME_LIFE),
    "region_moved": Example(sale(0.2, replace(NEW_HEROES, cluster=153)), SAME_LIFE),
    "teammates_left": Example(sale(0.2, replace(NEW_HEROES, friends=(5, 6, 7))), SAME_LIFE),
    "lent_and_won": Example(
        judged((OWNER, 200), (replace(STRANGER, win_rate=0.85), 40), (OWNER, 80)),
        judged((OWNER, 200), (replace(OWNER, win_rate=0.85), 40), (OWNER, 80)),
    ),
    "winning_surge": Example(judged((OWNER, 200), (BRILLIANT, 40)), HONEST),
    "winning_start": Example(judged((replace(OWNER, win_rate=1), 20)), SHORT),
    "dominant_start": Example(judged((replace(BRILLIANT, win_rate=0.75), 30)), SHORT),
    "lasting_winner": Example(
        judged((replace(OWNER, win_rate=1), 17), (replace(OWNER, win_rate=0.68), 400)), HONEST
    ),
    "early_medal": Example(judged((OWNER, 90), tier=73), judged((OWNER, 90), tier=53)),
    "round_the_clock": Example(judged((OWNER, 40), last=40, start_time=hourly), SHORT),
    "same_opponents": Example(
        judged((OWNER, 40), last=20, heroes=LOBBY),
        judged((OWNER, 40), last=20, heroes=LOBBY, lobby_type=1),
    ),
    "bot_like_lines": Example(judged((OWNER, 40), last=15, kills=0, deaths=0, assists=0), SHORT),
    "unconfirmed": Example(checked("normal"), checked("flagged")),
    "fed_often": Example(judged((OWNER, 40), (replace(OWNER, feed_rate=0.3), 30)), SHORT),
    "left_often": Example(
        judged((OWNER, 40), last=6, leaver_status=3), judged((OWNER, 40), last=2, leaver_status=3)
    ),
    "games_off_declared": Example(declared(1000, (OWNER, 30)), declared(2500, (OWNER, 30))),
    "games_over_cap": Example(capped(25), capped(42)),
}

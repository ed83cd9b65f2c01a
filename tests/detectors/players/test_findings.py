from dataclasses import replace

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modbot.detectors.matches.result import MatchResult
from modbot.detectors.players.career import career
from modbot.detectors.players.confirmation import confirmed
from modbot.detectors.players.detector import judge_history
from modbot.detectors.players.estimate import estimate
from modbot.detectors.players.finding import Finding, Fired, result_of
from modbot.detectors.players.medals import medal_name, parse_cap
from modbot.detectors.players.rank_mismatch import against_declared
from modbot.detectors.players.record import TURBO, Game, History
from modbot.model_files.players import player_model
from modbot.simulation.histories import HistorySimulator
from modbot.units import DAY

NOW = 1.8e9
OPTIONAL = ("cluster", "heroes", "gold_per_min", "average_rank")
OPTIONAL += tuple(f"item_{slot}" for slot in range(6))


def judged(games, **known):
    return judge_history(History.of(games), player_model(), **known).findings


def confirm(lead, results):
    return next(iter(confirmed([lead], results, Fired())), None)


def kinds(games, **known):
    return [finding.kind for finding in judged(games, **known)]


def bare(games):
    return [msgspec.structs.replace(game, **dict.fromkeys(OPTIONAL)) for game in games]


@pytest.fixture(params=range(4))
def sim(request):
    return HistorySimulator(request.param)


@pytest.fixture(params=[list, bare], ids=["every field", "few fields"])
def fields(request):
    return request.param


def test_an_honest_career_has_no_finding(sim, fields):
    assert kinds(fields(sim.history((sim.person(), 1500), until=NOW)), tier=45) == []


def test_a_change_of_hands_is_found_and_dated(sim, fields):
    games = fields(sim.history((sim.person(), 400), (sim.person(), 100), until=NOW))
    (finding,) = judged(games)
    assert finding.kind == "changed_hands"
    assert games[385].start_time <= finding.since <= games[415].start_time
    assert "% of games" in finding.reason


def test_a_boost_is_one_finding_and_no_change_of_hands(sim, fields):
    owner = sim.person()
    games = fields(sim.history((owner, 300), (sim.expert(), 40), (owner, 120), until=NOW))
    (finding,) = judged(games)
    assert finding.kind == "boosted"
    assert games[290].start_time <= finding.since < finding.until <= games[350].start_time


def test_a_winning_streak_of_ones_own_is_no_boost(sim):
    owner = sim.person()
    lucky = replace(owner, win_rate=0.85)
    assert kinds(sim.history((owner, 300), (lucky, 40), (owner, 120), until=NOW)) == []


def test_a_life_that_changes_is_no_finding(sim, fields):
    owner = sim.person()
    abroad = replace(owner, first_hour=owner.first_hour + 10, cluster=171, friends=(5, 6, 7))
    assert kinds(fields(sim.history((owner, 400), (abroad, 150), until=NOW))) == []

    def changed(change):
        games = sim.history((owner, 550), until=NOW)
        for at, game in enumerate(games[400:]):
            change(at, game)
        return kinds(fields(games))

    def pause(at, game):
        game.start_time += int(700 * DAY)

    def favourite(at, game):
        game.hero_id = 155 if at % 4 else game.hero_id

    def only_hero(at, game):
        game.hero_id = 155

    def turbo(at, game):
        game.game_mode, game.duration = TURBO, game.duration * 3 // 5
        game.gold_per_min = 1100

    def new_keys(at, game):
        game.item_0, game.item_1, game.item_2 = game.item_2, game.item_0, game.item_1
        game.item_3, game.item_4, game.item_5 = game.item_5, game.item_3, game.item_4

    for change in (pause, favourite, only_hero, turbo, new_keys):
        assert changed(change) == [], change.__name__


def test_moved_items_and_servers_are_named():
    sim = HistorySimulator()
    owner = replace(sim.person(), item_slots=(0, 1, 2), cluster=133)
    buyer = replace(sim.person(), item_slots=(5, 4, 3), cluster=153)
    (finding,) = judged(sim.history((owner, 300), (buyer, 100), until=NOW))
    assert "boots moved from item slot 1 to 6" in finding.reason
    assert "from Europe to South-East Asia" in finding.reason


def test_twenty_wins_in_twenty_is_a_smurf_unless_they_are_against_bots(sim):
    games = sim.history((replace(sim.person(), win_rate=1), 20), until=NOW)
    assert "Won 20 of its first 20" in judged(games)[0].reason
    assert kinds([msgspec.structs.replace(game, lobby_type=4) for game in games]) == []


def test_a_short_history_alone_is_no_smurf():
    sim = HistorySimulator(1)
    games = sim.history((replace(sim.person(), win_rate=0.48), 90), until=NOW)
    assert kinds(games, tier=53) == []
    assert kinds(games, tier=73, created=NOW - 3000 * DAY) == []
    assert "does not prove a new account" in judged(games, tier=73)[0].reason
    assert kinds(games, tier=53, created=NOW - 100 * DAY) == ["smurf"]


@pytest.mark.parametrize(("left", "found"), [(2, []), (10, ["abandons"])])
def test_abandons_must_be_beyond_chance(left, found):
    sim = HistorySimulator()
    games = sim.history((replace(sim.person(), abandon_rate=0), 200), until=NOW)
    for at, game in enumerate(games[-20:]):
        game.leaver_status = 3 if at < left else 1
    assert kinds(games) == found


def test_feeding_stands_unless_the_whole_matches_explain_it(sim):
    owner = sim.person()
    (finding,) = judged(sim.history((owner, 200), (replace(owner, feed_rate=0.4), 30), until=NOW))
    assert finding.kind == "feeding"
    assert confirm(finding, {}).strength == "moderate"
    assert confirm(finding, {each: MatchResult(each, "normal") for each in finding.matches}) is None


def test_a_bot_stretch_needs_flagged_matches(sim):
    found = judged(sim.history((None, 150), (sim.person(), 60), until=NOW))
    (lead,) = [finding for finding in found if finding.kind == "bot_levelled"]
    assert "150 games round the clock" in lead.reason
    assert "none could be checked" in confirm(lead, {}).reason
    assert confirm(lead, {each: MatchResult(each, "normal") for each in lead.matches}) is None
    stomps = {each: MatchResult(each, "flagged", kind="stomp") for each in lead.matches}
    assert "3 looked like abuse" in confirm(lead, stomps).reason


def test_the_same_opponents_are_a_lead_except_in_a_private_lobby():
    sim = HistorySimulator()
    games = sim.history((sim.person(), 200), until=NOW)
    lobby = sim.history((None, 1), until=NOW)[0].heroes
    for game in games[50:80]:
        game.heroes = lobby
    assert "30 games against the same opponents" in judged(games)[0].reason
    for game in games[50:80]:
        game.lobby_type = 1
    assert kinds(games) == []


@pytest.mark.parametrize(
    ("tier", "declared", "found"),
    [(63, 2000, True), (63, 3900, False), (22, 4000, True), (75, 9000, False)],
)
def test_declared_mmr_is_set_against_the_rank_of_the_games(tier, declared, found):
    sim = HistorySimulator()
    history = History.of(sim.history((replace(sim.person(), tier=tier), 50), until=NOW))
    assert bool(against_declared(declared, career(history), None, None, NOW)) == found


def test_caps_and_results():
    assert [parse_cap(cap) for cap in ("divine 2", "Ancient", "5k")] == [72, 69, None]
    assert [medal_name(tier) for tier in (11, 80)] == ["Herald 1", "Immortal"]
    private, smurf = Finding("private", ""), Finding("smurf", "")
    assert result_of([private], public_data_required=False) == "unknown"
    assert result_of([private, smurf], public_data_required=False) == "review"
    assert result_of([private, smurf], public_data_required=True) == "fail"


@given(
    st.sets(st.sampled_from(Game.__struct_fields__[1:])),
    st.sampled_from([None, 0, -1, 2**62]),
    st.sampled_from([0, 1, 9, 130, 260]),
    st.sampled_from([1, 3]),
)
@pytest.mark.filterwarnings("error")
def test_missing_and_absurd_fields_are_survived(names, value, length, step):
    sim = HistorySimulator()
    games = sim.history((sim.person(), 130), (sim.expert(), 130), until=NOW)[:length]
    for game in games[::step]:
        for name in names:
            setattr(game, name, None if name in ("heroes", "radiant_win") else value)
    history = History.of(games + games[:5])
    findings = judge_history(history, player_model(), 80).findings
    assert all("nan" not in finding.reason.split() for finding in findings)
    summary = career(history)
    assert (sum(summary.timeline.games) if summary else 0) == len(history) <= length


def test_a_marathon_of_ordinary_games_is_no_finding_without_its_matches(sim):
    games = sim.history((sim.person(), 40), until=NOW)
    for at, game in enumerate(games):
        game.start_time = int(NOW - 9 * DAY + at * 3600)
    (lead,) = judged(games)
    assert confirm(lead, {}) is None


@pytest.mark.parametrize(("games", "after"), [(30, 0), (60, 0), (40, 200)])
def test_a_boost_on_the_owners_heroes_is_found(sim, games, after):
    owner = sim.person()
    kills, deaths, assists = owner.rates
    booster = replace(owner, win_rate=0.92, rates=(3 * kills, deaths / 3, assists))
    turns = [(owner, 400), (booster, games), (owner, after)]
    played = bare(sim.history(*turns[: 2 + bool(after)], until=NOW))
    (finding,) = judged(played)
    assert finding.kind == "boosted"
    assert played[390].start_time <= finding.since <= played[410].start_time
    assert ("has not ended" in finding.reason) == (not after)


def test_a_change_across_a_break_needs_more_and_names_the_break(sim):
    owner = sim.person()

    def after_a_break(player, years, fields):
        games = fields(sim.history((owner, 400), (player, 100), until=NOW))
        for game in games[:400]:
            game.start_time -= years * 365 * DAY
        return games

    assert kinds(after_a_break(replace(owner, heroes=sim.person().heroes), 7, bare)) == []
    games = after_a_break(replace(sim.person(), win_rate=0.42), 2, list)
    (finding,) = judged(games)
    assert finding.since == games[400].start_time and "a break of 2.0 years" in finding.reason


def test_only_a_strong_finding_says_that_it_was_another_person(sim):
    owner = sim.person()
    games = sim.history(
        (owner, 400), (replace(sim.person(), item_slots=owner.item_slots), 100), until=NOW
    )
    (sold,) = judged(games)
    assert sold.strength == "strong" and "another person" in sold.reason
    assert [each.title for each in sold.evidence] == ["Heroes", "Hours, UTC", "Form", "Results"]
    for game in games[:400]:
        game.start_time -= 400 * DAY
    (returned,) = judged(games)
    assert returned.strength == "moderate" and "another person" not in returned.reason


def test_a_change_in_the_last_few_games_is_weak(sim, fields):
    (remark,) = judged(fields(sim.history((sim.person(), 300), (sim.person(), 25), until=NOW)))
    assert remark.strength == "weak" and "too few to judge" in remark.reason


@pytest.mark.parametrize(("games", "won", "after"), [(90, 11, 0), (60, 12, 40), (24, 0, 5)])
def test_ranked_games_lost_on_purpose_are_found(sim, games, won, after):
    played = sim.history((sim.person(), 300 + games + after), until=NOW)
    for at, game in enumerate(played[300:][:games]):
        game.radiant_win = at * won % games < won
    (finding,) = judged(played)
    assert finding.kind == "sandbagging" and finding.since < played[320].start_time < finding.until
    assert finding.strength == "strong" or games < 90
    unranked = judged([msgspec.structs.replace(game, lobby_type=0) for game in played])
    assert [each.strength for each in unranked] in (["weak"], [] if games < 90 else ["weak"])


def test_throwing_shows_in_poor_play_before_it_shows_in_results(sim):
    played = sim.history((replace(sim.person(), win_rate=0.5), 340), until=NOW)
    for at, game in enumerate(played[300:]):
        game.radiant_win, game.kills, game.deaths = at % 3 == 0, game.kills // 4, game.deaths + 4
    (finding,) = judged(played)
    assert finding.kind == "sandbagging" and "far below its own level" in finding.reason


@pytest.mark.parametrize(
    "unplayed",
    [
        {"duration": 0},
        {"duration": 200},
        {"duration": None, "radiant_win": None},
        {"leaver_status": 5},
    ],
)
def test_unplayed_games_count_for_nothing(unplayed):
    sim = HistorySimulator()
    games = sim.history((sim.person(), 50), until=NOW)
    games[:10] = [msgspec.structs.replace(game, **unplayed) for game in games[:10]]
    summary = career(History.of(games))
    assert summary.real == summary.games_since(0) == 40


def test_an_estimate_rests_on_something_or_is_blank():
    sim = HistorySimulator()
    games = sim.history((replace(sim.person(), tier=53), 40), until=NOW)
    legend, unranked = career(History.of(games)), career(History.of(bare(games)))
    assert estimate(unranked, None, None) is None and estimate(None, None, 0) is None
    assert estimate(legend, None, None).mmr == estimate(None, 53, 900).mmr == 3450
    assert str(estimate(unranked, 53, None)) == "3,450 (3,200 to 3,700), from its Legend 3 medal"
    old_medal = estimate(legend, 21, None)
    assert old_medal.mmr == 3450 and old_medal.low < 900 and "Guardian 1" in old_medal.basis
    immortals = [estimate(legend, 80, place).mmr for place in (None, 4000, 850, 20)]
    assert immortals == sorted(set(immortals))


@pytest.mark.parametrize(
    ("tier", "place", "declared", "kind"),
    [(80, None, 2500, "rank_mismatch"), (None, 300, 6000, "rank_mismatch"), (80, 850, 9500, None),
     (53, None, 3000, None), (21, None, 5000, None)],
)  # fmt: skip
def test_a_medal_is_set_against_the_declared_mmr_without_any_game(tier, place, declared, kind):
    found = against_declared(declared, None, tier, place, NOW)
    assert (found and found.kind) == kind

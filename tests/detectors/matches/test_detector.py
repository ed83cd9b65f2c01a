import math
import subprocess
import sys
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from modbot.detectors.matches.detector import MatchDetector
from modbot.detectors.matches.table import FIELDS
from modbot.simulation.matches import MatchSimulator
from tests.detectors.matches.support import (
    EVERYONE,
    altered,
    bundled,
    even_match,
    flag_rate,
    ordinary,
)


def judge(match, **terms):
    return MatchDetector(bundled()).judge([match], **terms)[0]


@pytest.mark.parametrize("mode", ["normal", "turbo"])
def test_about_one_ordinary_match_in_200_is_flagged(mode):
    assert 0.001 < flag_rate(MatchDetector(bundled()).judge(ordinary(4000, mode=mode))) < 0.009


@pytest.mark.parametrize("mode", ["normal", "turbo"])
@pytest.mark.parametrize(
    ("kind", "culprits"),
    [
        ("feeder", (0,)),
        ("funnel", EVERYONE),
        ("stomp", EVERYONE),
        ("idle", EVERYONE),
        ("marathon", ()),
        ("unusual", ()),
    ],
)
def test_each_kind_is_named_with_its_culprits(kind, culprits, mode):
    simulator = MatchSimulator(3)
    results = MatchDetector(bundled()).judge(
        [simulator.abuse(kind, number, mode=mode) for number in range(100)]
    )
    assert all(result.status == "flagged" and result.reasons for result in results)
    expected = (kind, culprits, culprits == EVERYONE)
    assert sum((r.kind, r.culprits, r.blatant) == expected for r in results) >= 95


@pytest.mark.parametrize("radiant_win", [True, False])
def test_a_feeder_is_told_beside_the_usual_value(radiant_win):
    result = judge(altered(even_match(51, radiant_win=radiant_win), [130], deaths=37))
    assert result.reasons[0] == "Dire player 3 died 37 times in 51 minutes; 9 is usual."
    assert (result.culprits, result.marks) == ((130,), ((130, "deaths"),))


@pytest.mark.parametrize(("hero_id", "who"), [(14, "Pudge (Dire)"), (999, "Dire player 3")])
def test_a_feeder_goes_by_their_hero_where_it_is_known(hero_id, who):
    result = judge(altered(even_match(51), [130], deaths=37, hero_id=hero_id))
    assert result.reasons[0].startswith(f"{who} died 37 times")


def test_two_feeders_do_not_make_their_team_bots():
    beaten = altered(even_match(20), range(128, 133), kills=0, gold_per_min=150, xp_per_min=120)
    result = judge(altered(altered(beaten, range(5), kills=12), [128, 129], deaths=26))
    assert (result.kind, result.culprits) == ("feeder", (128, 129))


def test_feeding_and_then_leaving_is_feeding():
    result = judge(altered(even_match(), [129], deaths=25, leaver_status=3))
    assert (result.status, result.culprits) == ("flagged", (129,))
    assert "That player abandoned the game." in result.reasons


def test_a_passing_disconnect_changes_nothing():
    assert judge(altered(even_match(), [129], leaver_status=1)) == judge(even_match())


def test_a_wrongly_recorded_duration_blames_nobody():
    result = judge(altered(even_match(45, duration=90), EVERYONE, gold_per_min=9000))
    assert (result.kind, result.culprits) == ("unusual", ())


def test_a_server_failure_blames_nobody():
    nothing = dict.fromkeys(FIELDS, 0) | {"gold_per_min": 100}
    empty = altered(even_match(12), EVERYONE, **nothing)
    assert judge(empty).kind == "idle"
    failed = judge(altered(empty, EVERYONE, leaver_status=1))
    assert (failed.kind, failed.culprits) == ("unusual", ())
    assert "10 players disconnected" in failed.reasons[-1]


@pytest.mark.parametrize(
    ("match", "cause"),
    [
        (even_match(lobby_type=4), "Valve's own bots"),
        (even_match(lobby_type=14), "Valve's own bots"),
        (even_match(lobby_type=1, human_players=3), "Only 3"),
        (even_match(game_mode=19), "event"),
        (even_match(game_mode=15), "custom"),
        (even_match(duration=0), "no duration"),
        (even_match(duration=-5), "impossible duration"),
        (even_match(radiant_win=None), "no winner"),
        (even_match(players=even_match().players[:9]), "9 players"),
        (altered(even_match(), [4], player_slot=3), "two teams of five"),
        (altered(even_match(), [4], kills=None), "kills"),
        (altered(even_match(), EVERYONE, gold_per_min=0), "gold_per_min"),
        (altered(even_match(), [4], deaths=-1), "deaths"),
        (altered(even_match(), [4], assists=10**400), "assists"),
        (altered(even_match(), [4], leaver_status=3), "abandoned"),
    ],
)
def test_ineligible_matches_are_skipped_with_the_cause(match, cause):
    before, skipped, after = MatchDetector(bundled()).judge([even_match(), match, even_match()])
    assert (skipped.status, skipped.score, skipped.log10_density) == ("skipped", None, None)
    assert cause in skipped.reasons[0]
    assert before == after == judge(even_match())


def test_order_and_spelling_of_slots_do_not_matter():
    match = MatchSimulator(1).abuse("feeder", 1)
    players = [
        replace(p, player_slot=None, team_number=p.slot // 128, team_slot=p.slot % 128)
        for p in Random(0).sample(match.players, 10)
    ]
    assert judge(replace(match, players=players)) == judge(match)


@pytest.mark.parametrize("kind", ["feeder", "funnel", "stomp", "idle"])
def test_abuse_is_found_without_the_optional_fields(kind):
    match = MatchSimulator(1).abuse(kind, 1)
    bare = altered(match, EVERYONE, last_hits=None, hero_damage=None, leaver_status=None)
    assert judge(bare).kind == kind


def test_results_do_not_depend_on_the_batch():
    batch = [*ordinary(60), *ordinary(30, mode="turbo"), MatchSimulator(0).abuse("idle", 7)]
    Random(0).shuffle(batch)
    detector = MatchDetector(bundled())
    assert detector.judge(batch) == [judge(match) for match in batch]
    assert detector.judge([]) == []


def test_a_near_miss_is_explained_as_if_flagged():
    match = altered(even_match(), [130], deaths=30)
    flagged = judge(match)
    assert judge(match, cutoff=-300, explain_under=-90) == replace(flagged, status="normal")
    assert judge(match, cutoff=-300).kind is None


def test_a_loose_cutoff_does_not_blame_an_ordinary_match():
    result = judge(even_match(), cutoff=-10)
    assert (result.status, result.kind, result.culprits) == ("flagged", "unusual", ())


def test_classic_flags_by_density_and_blames_only_what_the_scoreboard_shows():
    funnel = judge(MatchSimulator(1).abuse("funnel", 1), method="classic")
    assert funnel.score == funnel.log10_density < -100
    assert funnel.culprits == EVERYONE
    long_game = judge(even_match(85), method="classic", cutoff=-75)
    assert (long_game.kind, long_game.culprits) == ("marathon", ())


@pytest.mark.filterwarnings("error")
@given(
    st.lists(
        st.tuples(
            st.sampled_from(EVERYONE),
            st.sampled_from(FIELDS),
            st.none() | st.integers(-2, 60) | st.integers(),
        ),
        max_size=30,
    ),
    st.integers(1, 20000),
    st.sampled_from([None, 23, 99]),
    st.sampled_from(["default", "classic"]),
)
def test_any_scoreboard_gets_a_sound_result(changes, duration, game_mode, method):
    match = even_match(duration=duration, game_mode=game_mode)
    for slot, field, value in changes:
        match = altered(match, [slot], **{field: value})
    detector = MatchDetector(bundled())
    (result,) = detector.judge([match], cutoff=-1, method=method, learn=True)
    learned = {mode: baseline.to_bytes() for mode, baseline in detector.changed.items()}
    assert result.reasons
    assert not any("nan" in reason for reason in result.reasons)
    assert result.status == "skipped" or math.isfinite(result.score + result.log10_density)
    assert MatchDetector(bundled(), learned).judge([even_match()])[0].status == "normal"


@pytest.mark.parametrize(("module", "banned"), [("detector", "scipy"), ("repeats", "numpy")])
def test_slow_libraries_stay_unimported(module, banned):
    code = f"import sys, modbot.detectors.matches.{module}; sys.exit({banned!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modbot.detectors.matches.repeats import Offence, beyond_chance
from modbot.detectors.matches.rings import ring_mates


def offences(positions, kind="feeder", score=-105.0):
    return [Offence(position, kind, score, position) for position in positions]


@pytest.mark.parametrize("kind", ["stomp", "funnel", "idle"])
def test_three_bot_matches_running_are_a_case_however_mild(kind):
    assert beyond_chance(offences([1, 2, 3], kind, -100.01)) == "3 abuse matches among 3 seen"


def test_a_habitual_feeder_has_a_case_by_the_fourth():
    assert beyond_chance(offences([1, 3, 4, 6])) == "4 abuse matches among 6 seen"


def test_two_offences_are_never_enough_and_copies_do_not_count():
    assert beyond_chance(offences([1, 2], "funnel", -900) * 3) is None
    assert beyond_chance([]) is None


def test_someone_who_plays_a_lot_is_not_accused():
    assert beyond_chance(offences([1, 70, 95, 180, 260, 300])) is None


def test_a_long_clean_past_does_not_hide_a_new_habit():
    assert beyond_chance(offences([1, 500, 501, 502, 503])) == "4 abuse matches among 4 seen"


def test_grosser_offences_need_fewer_repeats():
    assert beyond_chance(offences([1, 5, 10, 15])) is None
    assert beyond_chance(offences([1, 5, 10, 15], score=-160))


def test_a_loose_cutoff_does_not_make_bad_games_a_case():
    assert beyond_chance(offences([1, 2, 4, 6], score=-89)) is None


@given(st.lists(st.integers(1, 40), max_size=70), st.floats(-400, -60))
def test_a_case_stands_if_its_offences_were_closer_together(gaps, score):
    spread = [sum(gaps[: at + 1]) for at in range(len(gaps))]
    if beyond_chance(offences(spread, score=score)):
        assert beyond_chance(offences(reversed(range(len(gaps))), score=score))


def test_ring_mates_are_those_met_again():
    assert ring_mates(1, [[1, 2, 3], [1, 2, 4, 4], [1, 2, 3]]) == {2, 3}

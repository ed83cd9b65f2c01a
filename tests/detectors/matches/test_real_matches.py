import pytest

from modbot.detectors.matches.detector import MatchDetector
from modbot.training.matches.bundle import bundle, read_set
from tests.detectors.matches.support import EVERYONE, bundled, flag_rate


def judged(real_data, name):
    return [r for r in MatchDetector(bundled()).judge(read_set(real_data, name)) if r.mode]


def test_the_known_bot_match_goes_on_accusing(real_data):
    (match,) = (m for m in read_set(real_data, "oddities-2020") if m.match_id == 5176629102)
    detector = MatchDetector(bundled())
    for page in ([match] * 50, *[[match]] * 50):
        for result in detector.judge(page, learn=True):
            assert (result.kind, result.culprits, result.blatant) == ("funnel", EVERYONE, True)


def test_a_feed_page_has_no_bot_lobby_scored_and_turbo_is_ordinary(real_data):
    results = judged(real_data, "feed-2024")
    bot_lobbies = {m.match_id for m in read_set(real_data, "feed-2024") if m.lobby_type in (4, 14)}
    assert bot_lobbies
    assert bot_lobbies.isdisjoint(result.match_id for result in results)
    assert flag_rate([result for result in results if result.mode == "turbo"]) < 0.05


@pytest.mark.parametrize("name", ["pro-2018-2025", "league-2025"])
def test_nobody_in_a_league_is_blamed(real_data, name):
    assert not any(result.culprits or result.blatant for result in judged(real_data, name))


def test_an_older_year_is_ordinary(real_data):
    assert flag_rate(judged(real_data, "ranked-2015")) < 0.007


def test_the_bundled_model_is_what_the_code_builds(real_data):
    rebuilt = bundle(real_data)
    for mode, baseline in bundled().baselines.items():
        assert rebuilt.baselines[mode].mean == pytest.approx(baseline.mean)
        assert rebuilt.baselines[mode].spread == pytest.approx(baseline.spread)
        assert rebuilt.classic[mode].covariance == pytest.approx(bundled().classic[mode].covariance)

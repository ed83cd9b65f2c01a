import msgspec
import pytest
from msgspec.structs import replace

from modbot.detectors.matches.detector import MatchDetector
from modbot.errors import ModbotError
from modbot.simulation.matches import MatchSimulator
from tests.detectors.matches.support import EVERYONE, altered, bundled, flag_rate, ordinary, patched


def feed(detector, matches, page=100):
    pages = (matches[at : at + page] for at in range(0, len(matches), page))
    return [result for each in pages for result in detector.judge(each, learn=True)]


def status(detector, mode="normal"):
    return detector.baseline(mode).status(mode)


@pytest.fixture
def detector():
    return MatchDetector(bundled())


def test_only_the_feed_teaches(detector):
    detector.judge(ordinary(100))
    assert (status(detector).matches, status(detector).flag_rate) == (0, None)
    results = detector.judge(ordinary(100), learn=True)
    assert list(detector.changed) == ["normal"]
    assert (status(detector).matches, status(detector).flag_rate) == (100, flag_rate(results))
    assert -75 < status(detector).median_score < -65


def test_a_restart_continues_exactly(detector):
    matches = ordinary(200) + [patched(match, 3) for match in ordinary(300, seed=1)]
    learned = {}
    for at in range(0, len(matches), 50):
        page = matches[at : at + 50]
        restarted = MatchDetector(bundled(), learned)
        assert restarted.judge(page, learn=True) == detector.judge(page, learn=True)
        assert restarted.changed == detector.changed
        learned |= {mode: baseline.to_bytes() for mode, baseline in restarted.changed.items()}


@pytest.mark.parametrize("page", [1, 100])
@pytest.mark.parametrize("gold", [0.45, 3])
def test_the_baseline_follows_a_patch(detector, page, gold):
    feed(detector, ordinary(3000))
    feed(detector, [patched(match, gold) for match in ordinary(400, seed=1)], page)
    assert not status(detector).off
    assert flag_rate(detector.judge([patched(m, gold) for m in ordinary(1000, seed=2)])) < 0.015
    simulator = MatchSimulator(0)
    for kind in ("feeder", "funnel", "stomp", "idle"):
        assert detector.judge([patched(simulator.abuse(kind, 1), gold)])[0].kind == kind


def test_nobody_is_blamed_while_the_baseline_is_off(detector):
    funnel = MatchSimulator(0).abuse("funnel", 1)
    results = feed(detector, [funnel] + [patched(match, 3) for match in ordinary(99)])
    assert status(detector).off
    assert (results[0].status, results[0].kind, results[0].blatant) == ("flagged", "funnel", False)
    assert not any(result.culprits for result in results)
    assert detector.judge([MatchSimulator(0).abuse("funnel", 1, mode="turbo")])[0].blatant


@pytest.mark.parametrize("page", [1, 100])
@pytest.mark.parametrize("kind", ["feeder", "funnel", "stomp", "idle"])
def test_a_flood_of_abuse_teaches_nothing(detector, kind, page):
    simulator = MatchSimulator(0)
    before = detector.judge(ordinary(20))
    results = feed(detector, [simulator.abuse(kind, number) for number in range(200)], page)
    assert all(result.culprits for result in results)
    assert detector.judge(ordinary(20)) == before


def test_recall_holds_with_a_tenth_of_the_feed_abuse(detector):
    simulator, kinds = MatchSimulator(1), ("feeder", "funnel", "stomp", "idle")
    matches = ordinary(4000)
    matches[::10] = [simulator.abuse(kinds[n % 4], n, severity=n % 7 / 6) for n in range(400)]
    feed(detector, matches)
    for kind in kinds:
        mild = [simulator.abuse(kind, number, severity=0.25) for number in range(100)]
        assert flag_rate(detector.judge(mild)) >= 0.95


def test_a_heavier_tail_is_steered_back_to_the_same_rarity(detector):
    matches = ordinary(6000)
    for at in range(0, len(matches), 80):
        matches[at] = MatchSimulator(at).abuse("feeder", at, severity=0)
    before = flag_rate(detector.judge(matches))
    feed(detector, matches)
    assert flag_rate(detector.judge(matches)) < 0.85 * before


@pytest.mark.parametrize("page", [1, 20])
def test_a_new_mode_starts_from_a_few_dozen_matches(detector, page):
    matches = [replace(match, game_mode=77) for match in ordinary(1040, mode="turbo")]
    funnel = replace(MatchSimulator(0).abuse("funnel", 1, mode="turbo"), game_mode=77)
    assert detector.judge([funnel])[0].culprits == ()
    assert flag_rate(feed(detector, matches[:40], page)) < 0.1
    assert not status(detector, "mode 77").off
    assert flag_rate(detector.judge(matches[40:])) < 0.015
    assert detector.judge([funnel])[0].culprits == EVERYONE


def test_a_source_without_last_hits_does_not_disturb_what_is_known_of_them(detector):
    feed(detector, [altered(match, EVERYONE, last_hits=None) for match in ordinary(500)])
    assert flag_rate(detector.judge(ordinary(1000, seed=1))) < 0.015


def test_damaged_and_later_blobs_are_refused(detector):
    blob = detector.baseline("normal").to_bytes()
    with pytest.raises(ModbotError, match="baseline for normal matches cannot be read"):
        MatchDetector(bundled(), {"normal": blob[:40]})
    later = msgspec.msgpack.encode(msgspec.msgpack.decode(blob) | {"format": 2})
    with pytest.raises(ModbotError, match="later release"):
        MatchDetector(bundled(), {"normal": later})

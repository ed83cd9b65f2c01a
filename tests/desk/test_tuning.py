import math

import pytest

from modbot.desk.cases.suspects import audit_log
from modbot.desk.core import open_desk
from modbot.desk.moderation import labels
from modbot.desk.tuning import flow, limits
from modbot.desk.tuning.settings import setting_of
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.targets import Target
from tests.desk_support import DANA


@pytest.fixture
async def traffic(desk, scene):
    for account in range(1, 25):
        await scene.feeder(account, times=4, severity=max(account % 8 - 4, 0) / 10)
    for number in range(6):
        await scene.sight(f"bot{number}")
        await scene.sight(f"person{number}", label="human")
    await desk.write(labels.label, DANA, [Target("dota", "7"), Target("x", "bot0")], "confirmed")
    cleared = [Target("dota", "15"), Target("x", "bot1"), Target("x", "person0")]
    await desk.write(labels.label, DANA, cleared, "dismissed")


@pytest.mark.parametrize(
    "change", [{"cutoff": -130}, {"cutoff": -90}, {"bots_cost": 1e-5}, {"bots_cost": 1e5}], ids=str
)
async def test_a_preview_foretells_what_applying_does_and_no_alert_follows(
    desk, scene, traffic, change
):
    before, alerts = set(await scene.subjects()), await scene.outbox("alert")
    (effect, *_) = (await desk.read(limits.preview, **change)).effects
    assert set(await scene.subjects()) == before

    await limits.apply(desk, DANA, **change)
    after = set(await scene.subjects())
    assert (effect.entering, effect.leaving) == (len(after - before), len(before - after))
    assert set(effect.examples) == before ^ after != set()
    (settled, *_) = (await desk.read(limits.preview, **change)).effects
    assert settled.alerts_a_day_now == effect.alerts_a_day != effect.alerts_a_day_now

    await limits.revert(desk, DANA)
    assert set(await scene.subjects()) == before
    assert await scene.outbox("alert") == alerts
    assert [entry.action for entry in await desk.read(audit_log, 2)] == ["untune", "tune"]


async def test_cleared_subjects_that_a_setting_would_flag(desk, traffic):
    async def flagged(**change):
        (effect, *_) = (await desk.read(limits.preview, **change)).effects
        return effect.humans_flagged, effect.humans

    costs = [await flagged(bots_cost=cost) for cost in (1e-6, 1, 1e6)]
    assert costs == [(0, 2), (1, 2), (2, 2)]
    assert [await flagged(cutoff=cutoff) for cutoff in (-900, -100)] == [(0, 1), (1, 1)]


async def test_a_backdrop_from_before_a_change_is_not_trusted(desk, traffic):
    backdrops = {"dota": await desk.read(limits.backdrop, "dota")}
    await limits.apply(desk, DANA, cutoff=-130)
    stale = await desk.read(limits.preview, backdrops=backdrops, cutoff=-110)
    assert stale == await desk.read(limits.preview, cutoff=-110)


async def test_another_process_judges_its_next_page_by_the_new_cutoff(desk, scene):
    await scene.feeder(7)
    async with open_desk(desk.home, desk.config, clock=desk.clock) as console:
        await limits.apply(console, DANA, cutoff=-900)
    assert {result.status for result in (await scene.feeder(8)).values()} == {"normal"}


async def test_going_past_what_was_kept_is_said(desk):
    assert not (await desk.read(limits.preview, cutoff=-90)).caveat
    assert "not kept" in (await desk.read(limits.preview, cutoff=-80)).caveat


@pytest.mark.parametrize("name", ["cutoff", "bots_cost"])
@pytest.mark.parametrize("value", [0, math.nan, math.inf, -math.inf])
async def test_impossible_settings_are_refused(desk, name, value):
    with pytest.raises(ModbotError, match=name):
        await limits.apply(desk, DANA, **{name: value})


async def test_a_level_sets_the_settings_in_use_and_is_named(desk):
    desk.config = desk.config.changed("dota", enabled=False).changed("discord", protect=True)
    assert await desk.read(limits.in_words) == "scam_points 1 (balanced)"
    found = await flow.propose_or_undo(desk, DANA, "careful", None, None, {}, False)
    assert (found.values, found.then) == ({"scam_points": 1.25}, "scam_points 1.25 (careful)")
    await limits.apply(desk, DANA, scam_points=1.1)
    assert await desk.read(limits.in_words) == "scam_points 1.1"


@pytest.mark.parametrize("source", registry.sources())
async def test_each_level_flags_more_than_the_one_before(desk, source):
    tuning, setting = await desk.read(lambda tx: tx.tuning), setting_of(source)
    careful, balanced, eager = (
        tuning.changed(**{setting.name: value}).limit(source) for value in setting.levels
    )
    assert careful < balanced == tuning.limit(source) < eager

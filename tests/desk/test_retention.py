import pytest

from modbot.desk.cases.suspects import dossier
from modbot.desk.moderation import labels
from modbot.desk.operations import upkeep
from modbot.desk.reports.building import stored_report
from modbot.simulation.scams import play_scams
from modbot.store import retention
from modbot.targets import Target
from modbot.units import DAY, HOUR
from tests.desk_support import DANA


async def let_pass(scene, clock, days):
    for _ in range(days):
        await upkeep.keep_up(scene.desk)
        clock.now += DAY
    await upkeep.keep_up(scene.desk)


async def test_only_what_moderators_decided_outlives_its_evidence(scene, clock):
    await scene.feeder(7)
    await scene.feeder(8)
    await scene.feeder(9, times=1)
    await scene.ring()
    await scene.sight("spammer")
    await scene.sight("gardener", label="human")
    await scene.desk.write(labels.label, DANA, [Target("dota", "7")], "confirmed")
    await let_pass(scene, clock, 70)

    assert await scene.sql("SELECT name FROM subjects") == [("7",)]
    assert await scene.sql("SELECT count(*) FROM matches") == [(3,)]
    assert await scene.sql("SELECT count(*) FROM counted_matches") == [(0,)]
    report = await scene.desk.read(stored_report, Target("dota", "7"))
    assert (report.status, len(report.occurrences)) == ("confirmed", 3)
    assert report.scoreboard


async def test_post_text_expires_but_features_stay(scene, clock):
    await scene.sight("spammer")
    assert (await scene.desk.read(dossier, Target("x", "spammer"))).account.posts
    clock.now += 48 * HOUR
    await upkeep.keep_up(scene.desk)
    assert await scene.sql("SELECT * FROM account_texts") == []
    assert await scene.sql("SELECT length(features) > 0 FROM accounts") == [(1,)]


async def test_a_clock_that_jumps_a_year_and_back_loses_nothing(scene, clock):
    await scene.feeder(7)
    await upkeep.keep_up(scene.desk)
    for jump in (365 * DAY, -365 * DAY):
        clock.now += jump
        await upkeep.keep_up(scene.desk)
    (case,) = await scene.cases()
    assert (case.subject, case.occurrences, await scene.outbox("alert")) == ("dota:7", 3, 1)


STORED_TIMES = "SELECT at FROM evidence UNION ALL SELECT at FROM matches"


@pytest.mark.parametrize("error", [-60 * DAY, 60 * DAY, -3000 * DAY])
@pytest.mark.parametrize("has_run", [False, True])
async def test_a_wrong_clock_rewrites_and_deletes_nothing(scene, clock, error, has_run):
    await scene.feeder(7)
    await scene.sight("spammer")
    if has_run:
        await upkeep.keep_up(scene.desk)
    times = await scene.sql(STORED_TIMES)
    clock.now += error
    for _ in range(48):
        await upkeep.keep_up(scene.desk)
        clock.now += HOUR
    clock.now -= error
    await let_pass(scene, clock, 3)
    assert await scene.sql(STORED_TIMES) == times
    assert await scene.subjects() == ["dota:7", "x:spammer"]


async def test_expired_text_is_never_read_and_any_writer_deletes_it(scene, clock):
    await scene.sight("spammer", sighted=False)
    clock.now += 49 * HOUR
    found = await scene.desk.read(dossier, Target("x", "spammer"))
    assert found.account is None
    await scene.desk.write(labels.add_note, DANA, Target("dota", "7"), "unrelated")
    assert await scene.sql("SELECT * FROM account_texts") == []


async def test_cases_expire_without_a_running_bot(scene, clock):
    await scene.feeder(7)
    clock.now += 31 * DAY
    await upkeep.catch_up(scene.desk)
    assert await scene.subjects() == []


async def test_accounts_posts_are_capped_but_not_a_chats_messages(scene, monkeypatch):
    monkeypatch.setattr(retention, "MAX_PUSHES", 5)
    await play_scams(scene.desk)
    query = "SELECT sum(channel = ''), sum(channel != '') FROM pushes"
    ((posts, messages),) = await scene.sql(query)
    await upkeep.keep_up(scene.desk)
    assert posts > 5 and await scene.sql(query) == [(5, messages)]

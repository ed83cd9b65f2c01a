import contextlib

import pytest
from msgspec.structs import replace

from modbot.desk.moderation import watching
from modbot.errors import ServiceError
from modbot.platforms.dota.feed_sample import FeedSample
from modbot.platforms.dota.league.watched_players import WatchedPlayers
from modbot.targets import Target
from modbot.units import DAY, HOUR
from tests.desk_support import DANA


@pytest.fixture
async def watched(scene, opendota, clock):
    feeds = [scene.matches.abuse("feeder", number, [7]) for number in range(1, 5)]
    opendota.add([replace(match, start_time=int(clock.now - DAY)) for match in feeds[1:]])
    opendota.add([replace(feeds[0], start_time=int(clock.now - 90 * DAY))])
    await scene.desk.write(watching.watch, DANA, [watching.Request(Target("dota", "7"))])
    return WatchedPlayers(scene.desk)


async def steps(poller, count):
    for _ in range(count):
        await poller.step()


async def test_a_watched_players_recent_matches_are_fetched_once(scene, opendota, watched, clock):
    await steps(watched, 10)
    (case,) = await scene.cases()
    assert (case.occurrences, len(opendota.requests)) == (3, 6)
    clock.now += 2 * HOUR
    await steps(watched, 10)
    assert len(opendota.requests) == 7
    assert await scene.sql("SELECT mode FROM baselines") == []


async def test_a_restart_halfway_loses_no_match(scene, watched):
    await steps(watched, 2)
    await steps(WatchedPlayers(scene.desk), 5)
    assert await scene.subjects() == ["dota:7"]


async def test_an_outage_loses_no_match(scene, opendota, watched, clock):
    opendota.fail("outage", times=None, path="/api/matches/")
    await steps(watched, 1)
    for _ in range(9):
        with pytest.raises(ServiceError):
            await watched.step()
    await steps(watched, 1)
    opendota.recover()
    clock.now += HOUR
    await steps(watched, 6)
    assert await scene.sql("SELECT count(*) FROM evidence WHERE kind = 'feeder'") == [(3,)]


async def test_one_broken_match_does_not_block_the_rest(scene, opendota, watched):
    opendota.fail("outage", times=None, path="/matches/2")
    for _ in range(12):
        with contextlib.suppress(ServiceError):
            await watched.step()
    assert await scene.sql("SELECT ref FROM evidence WHERE kind = 'feeder'") == [
        ("match:3",),
        ("match:4",),
    ]
    assert await scene.sql("SELECT polled_at IS NOT NULL FROM watches") == [(1,)]


async def test_the_sample_reaches_back_and_fetches_only_what_can_be_judged(scene, opendota):
    games = [scene.matches.ordinary(1_000_000 + number) for number in range(6)]
    games[0].lobby_type, games[1].game_mode, games[2].duration = 4, 19, 200
    opendota.add([*games, *(scene.matches.ordinary(1_200_000 + n) for n in range(100))])
    opendota.fail("outage", None, "/matches/1000004")
    sample = FeedSample(scene.desk)
    for _ in range(15):
        with contextlib.suppress(ServiceError):
            await sample.step()
    fetched = [r.path.rpartition("/")[2] for r in opendota.requests if "/matches/" in r.path]
    assert sorted(fetched) == ["1000003", *["1000004"] * 3, "1000005"]


async def test_the_sample_teaches_baselines_and_waits_at_the_minute_limit(scene, opendota):
    opendota.add([scene.matches.ordinary(number) for number in range(1, 60)])
    await steps(FeedSample(scene.desk), 50)
    assert len(opendota.requests) == 30
    assert await scene.sql("SELECT mode FROM baselines") == [("normal",)]

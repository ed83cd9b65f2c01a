import pytest

from modbot.desk.moderation import labels, watching
from modbot.errors import ServiceError
from modbot.platforms.naming import parse_target
from modbot.platforms.reddit.client import POLLING_CALLS_PER_MINUTE
from modbot.targets import Target
from modbot.units import DAY, HOUR
from tests.desk_support import DANA
from tests.detectors.copying.texts import sentence
from tests.platforms.reddit.support import plant_farm, write_like_a_bot


async def test_copying_opens_one_private_conversation_with_both_links(sub, server, clock):
    planted = plant_farm(server, clock.now)
    for _ in range(2):
        await sub.poll()
        await sub.deliver()
        sub.restart()
    (conversation,) = server.conversations.values()
    assert conversation["isInternal"]
    assert "reddit:Karma_Farm" in conversation["subject"]
    (body,) = server.said()
    assert all(post["permalink"] in body for post in planted)
    assert "kettle" not in body


async def test_a_first_start_announces_nothing_old_but_learns_its_originals(sub, server, scene):
    now = sub.desk.clock()
    plant_farm(server, now - DAY, "Old_Farm")
    await sub.poll()
    sub.restart()
    await sub.poll()
    assert (sub.fetched(), await scene.subjects()) == ([], [])
    for post in server.things[:4:2]:
        server.comment("New_Farm", post["data"].get("body") or post["data"]["title"], now)
    await sub.poll()
    assert "reddit:New_Farm" in await scene.subjects()


async def test_an_author_is_scored_once_a_period(sub, server, clock):
    for hours in (0, 1, 24):
        clock.now += hours * HOUR
        server.comment("Chatty", sentence(hours), clock.now)
        await sub.poll()
        sub.restart()
    assert sub.fetched() == ["chatty", "chatty"]


@pytest.mark.parametrize("name", ["ModAlice", "Trusted", "AutoModerator", "Helper_Bot"])
async def test_the_exempt_are_neither_scored_nor_accused(sub, server, scene, name):
    server.approved = ["trusted"]
    await sub.desk.write(labels.label, DANA, [Target("reddit", "helper_bot")], "helpful")
    plant_farm(server, sub.desk.clock(), name)
    await sub.poll()
    assert (sub.fetched(), await scene.subjects()) == (["origin"], [])


async def test_unreadable_authors_are_unknown_and_stop_nothing(sub, server, scene):
    for state in ("suspended", "missing", "hidden", "forbidden"):
        write_like_a_bot(scene, server, state)
        server.users[state] = state
    server.comment("[deleted]", "[removed]")
    await sub.poll()
    assert await scene.sql("SELECT weight FROM accounts") == [(None,)] * 4


@pytest.mark.parametrize("alerts", [False, True])
async def test_a_verdict_alone_alerts_only_when_asked_to(sub, server, scene, alerts):
    config = sub.desk.config
    sub.desk.config = config.changed("reddit", alert_on_verdicts=alerts)
    write_like_a_bot(scene, server, "Form_Letter")
    await sub.poll()
    assert await scene.subjects() == ["reddit:Form_Letter"]
    assert await scene.outbox("alert") == alerts


async def test_a_watched_name_is_polled_and_alerts_without_posting_here(sub, server, scene):
    for post in scene.account("Afar", "reddit").posts:
        server.comment("Afar", post.text, subreddit="elsewhere")
    await sub.desk.write(watching.watch, DANA, [watching.Request(parse_target("u/afar"))])
    await sub.poll()
    await sub.poll()
    assert (sub.fetched(), await scene.outbox("alert")) == (["afar"], 1)


async def test_a_crowd_waits_for_the_rate_limit_and_for_a_restart(sub, server, scene):
    for number in range(120):
        server.comment(f"user{number}", "Hello", sub.desk.clock() - 130 + number)
    while not await sub.poller.step():
        pass
    assert 30 < len(server.requests) <= POLLING_CALLS_PER_MINUTE + 1
    scored = len(sub.fetched())
    sub.restart()
    await sub.poller.poll()
    assert await scene.sql("SELECT count(*) FROM reddit_queue") == [(120 - scored,)]


async def test_one_failing_profile_does_not_hold_up_the_rest(sub, server, scene, clock):
    server.comment("Fine", "Hello", clock.now - 2)
    server.comment("Broken", "Hello", clock.now - 1)
    server.fail("outage", times=None, path="Broken")
    await sub.poller.poll()
    clock.now += 1
    with pytest.raises(ServiceError):
        await sub.poller.score_next()
    assert await sub.poller.score_next()
    server.recover()
    await sub.poll()
    assert await scene.sql("SELECT count(*) FROM accounts") == [(2,)]


@pytest.mark.parametrize("fault", ["outage", "rate_limit", "html", "cut", "lost"])
@pytest.mark.parametrize("path", ["/new", "/user/", "/conversations"])
async def test_a_fault_loses_nothing_and_doubles_nothing(sub, server, clock, fault, path):
    plant_farm(server, clock.now)
    server.fail(fault, path=path)
    with pytest.raises(ServiceError):
        await sub.poll()
        await sub.deliver()
    sub.restart()
    await sub.poll()
    await sub.deliver()
    assert len(server.said()) == 1
    assert set(sub.fetched()) == {"karma_farm", "origin"}


async def test_posts_made_while_reddit_was_down_are_caught_up_on(sub, server, scene, clock):
    await sub.poll()
    clock.now += 3 * HOUR
    plant_farm(server, clock.now - 2 * HOUR)
    for number in range(250):
        server.comment("Chatty", "Hello", clock.now - number)
    await sub.poll()
    assert "reddit:Karma_Farm" in await scene.subjects()

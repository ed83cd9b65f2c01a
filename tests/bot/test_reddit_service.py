import asyncio
import os
import signal
import sys
import time

import pytest
from msgspec.structs import replace

from modbot.bot.doctor import examine
from modbot.bot.reddit_service import reddit_service
from modbot.bot.supervisor import supervise
from modbot.config.schema import Config, Dota, Endpoints, Reddit
from modbot.desk import checking, health, labels, status, watching
from modbot.desk.suspects import audit_log
from modbot.errors import CredentialError, ModbotError, ServiceError
from modbot.sources.reddit.client import POLLING_CALLS_PER_MINUTE
from modbot.targets import Target, parse_target
from modbot.units import DAY, HOUR
from tests.accounts.copying.texts import sentence
from tests.bot.reddit_support import Subreddit, plant_farm
from tests.conftest import NOWHERE
from tests.desk_support import DANA, Clock
from tests.servers.reddit import BOT, SETTINGS, RedditServer, error

FARM = Target("reddit", "Karma_Farm")


@pytest.fixture
def server():
    with RedditServer() as server:
        yield server


@pytest.fixture
def clock():
    return Clock(time.time())


@pytest.fixture
def config(server):
    endpoints = Endpoints(**NOWHERE | {"reddit": server.url})
    return Config(dota=Dota(enabled=False), reddit=Reddit(**SETTINGS), endpoints=endpoints)


@pytest.fixture
def sub(desk, server):
    subreddit = Subreddit(desk, server)
    yield subreddit
    subreddit.client.close()


@pytest.fixture
async def case(sub, server, clock):
    """The conversation of a delivered case."""
    plant_farm(server, clock.now)
    await sub.poll()
    await sub.deliver()
    (conversation,) = server.conversations
    return conversation


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


def write_like_a_bot(scene, server, name):
    for post in scene.account(name, "reddit").posts:
        server.comment(name, post.text, scene.desk.clock() - 5)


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
    sub.desk.config = replace(config, reddit=replace(config.reddit, alert_on_verdicts=alerts))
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


async def test_a_send_whose_reply_was_lost_is_not_repeated(sub, server, clock):
    plant_farm(server, clock.now)
    await sub.poll()
    # The first request is the look for an earlier copy; the second is the send.
    server.untouched = lambda request, handler: handler(request)
    server.fail("untouched", path="conversations")
    server.fail("lost", path="conversations")
    with pytest.raises(ServiceError):
        await sub.deliver()
    assert len(server.said()) == 1
    sub.restart()
    await sub.deliver()
    assert len(server.said()) == 1


async def test_only_a_change_of_standing_adds_to_the_conversation(sub, server, case, clock):
    server.comment("Origin", sentence(5), clock.now - 2)
    server.comment("Karma_Farm", sentence(5), clock.now - 1)
    await sub.poll()
    await sub.deliver()
    assert len(server.said()) == 1
    await sub.desk.write(labels.label, DANA, [FARM], "confirmed")
    await sub.deliver()
    assert "Confirmed, by dana" in server.said(case)[1]


async def test_dota_reports_and_oversized_notices_are_delivered(sub, server, scene):
    await scene.ring()
    await sub.desk.write(health.notify, "😀\n" * 200, "u/spez *x*\n" * 5000)
    await sub.deliver()
    report, notice = server.said()
    assert "| GPM |" in report and "dota:101" in report
    assert "u/spez" not in notice and "did not fit" in notice


@pytest.mark.parametrize(
    ("command", "standing"),
    [
        ("!label human", "Human"),
        ("  !Label helpful bot posts the scores", "Helpful bot"),
        (r"!label u/Karma\_Farm bot", "Confirmed"),
        ("!label [profile](https://www.reddit.com/user/karma_farm/) bot", "Confirmed"),
    ],
)
async def test_a_moderator_labels_once(sub, server, case, command, standing):
    server.write("ModAlice", command, case)
    for _ in range(2):
        await sub.commands.step()
        await sub.deliver()
        sub.restart()
    assert f"{standing}, by u/" in server.said(case)[-1]
    assert [entry.actor for entry in await sub.desk.read(audit_log)] == ["u/ModAlice"]


async def test_a_verdict_can_be_undone(sub, server, scene, case):
    server.write("ModAlice", "!label human", case)
    server.write("ModAlice", "!label undo", case)
    await sub.commands.step()
    assert await scene.subjects() == [str(FARM)]
    assert len(await sub.desk.read(audit_log)) == 2


async def test_nobody_else_commands_or_gets_an_answer(sub, server, scene, case):
    server.write("Karma_Farm", "!label reddit:Karma_Farm human")
    server.write("Karma_Farm", "!check reddit:Karma_Farm")
    server.write("ModAlice", "!label human", case)
    server.moderators.remove("ModAlice")
    await sub.commands.step()
    assert await scene.subjects() == [str(FARM)]
    assert len(server.said()) == 1


async def test_a_check_in_a_users_conversation_is_answered_privately_and_once(sub, server):
    server.comment("Asker", "Hello")
    conversation = server.write("Asker", "Why was my post removed?")
    server.write("ModAlice", "!check u/Asker", conversation, private=True)
    server.fail("outage", path="/user/")
    with pytest.raises(ServiceError):
        await sub.commands.step()
    for _ in range(2):
        await sub.commands.step()
        sub.restart()
    (answer,) = server.said()
    assert "reddit:Asker" in answer
    assert server.conversations[conversation]["messages"][-1]["isInternal"]


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("!check", "Write !check"),
        ("!check ???", "is not an account"),
        ("!check ring:9", "Nothing is stored"),
        ("!label human", "Write !label"),
        ("!label reddit:someone robot", "is not a verdict"),
        ("!label reddit:someone human", "reddit:someone: Human"),
    ],
)
async def test_every_command_is_answered(sub, server, command, answer):
    conversation = server.write("ModAlice", command)
    await sub.commands.step()
    assert answer in server.said(conversation)[0]


async def test_old_commands_are_not_carried_out_on_a_first_start(sub, server, clock):
    server.write("ModAlice", "!label reddit:someone bot")
    clock.now += HOUR
    await sub.commands.step()
    assert not server.said()


async def test_a_check_by_link_judges_and_opens_no_case(desk, server, scene):
    write_like_a_bot(scene, server, "Form_Letter")
    report = await checking.check(desk, parse_target("https://old.reddit.com/u/form_letter"))
    assert (report.subject, await scene.subjects()) == ("reddit:Form_Letter", [])
    assert report.kind in ("bot", "declared")
    assert (await checking.check(desk, parse_target("u/nobody"))).kind == "unknown"


async def test_a_link_to_a_post_checks_its_author(desk, server):
    comment, submission = server.comment("Commenter", "Hi"), server.submit("Poster", "Hi")
    links = {
        f"https://www.reddit.com{comment['permalink']}?context=3": "reddit:Commenter",
        f"reddit.com/r/a/comments/thread1/comment/{comment['id']}": "reddit:Commenter",
        f"https://old.reddit.com{submission['permalink']}": "reddit:Poster",
        f"https://redd.it/{submission['id']}": "reddit:Poster",
    }
    for link, author in links.items():
        assert (await checking.check(desk, parse_target(link))).subject == author
    with pytest.raises(ModbotError, match="deleted"):
        await checking.check(desk, parse_target("https://redd.it/gone"))


async def test_a_check_without_credentials_says_what_is_missing(desk):
    desk.config = replace(desk.config, reddit=Reddit())
    with pytest.raises(ModbotError, match="Reddit is not set up"):
        await checking.check(desk, FARM)


async def test_doctor_names_a_missing_permission(desk, server):
    async def results():
        return {each.name: (each.result, each.detail) for each in await examine(desk)}

    assert (await results())["Modmail"][0] == "ok"
    server.moderators.remove(BOT)
    found = await results()
    assert found["Reddit"][0] == "ok"
    assert found["Modmail"][0] == "FAIL" and "Manage Mod Mail" in found["Modmail"][1]
    assert not server.conversations


async def test_lost_modmail_permission_keeps_the_report(sub, server, clock):
    plant_farm(server, clock.now)
    await sub.poll()
    server.moderators.remove(BOT)
    with pytest.raises(CredentialError):
        await sub.deliver()
    server.moderators.append(BOT)
    await sub.deliver()
    assert len(server.said()) == 1


async def test_status_explains_a_refusal(desk, server):
    server.fail(lambda _: error(403), times=None)
    job = asyncio.create_task(supervise(desk, reddit_service(desk).jobs[0]))
    async with asyncio.timeout(30):
        while not (found := await desk.read(status.status)).jobs:
            await asyncio.sleep(0.02)
    job.cancel()
    assert "closing its public API" in dict(status.status_lines(found))["reddit"]


async def test_the_bot_serves_a_subreddit_and_stops_while_reddit_hangs(server, home):
    endpoints = "\n".join(f'{k} = "{v}"' for k, v in (NOWHERE | {"reddit": server.url}).items())
    home.mkdir()
    (home / "config.toml").write_text(
        f"[dota]\nenabled = false\n[reddit]\npoll_seconds = 0.3\n[endpoints]\n{endpoints}\n"
    )
    secrets = {f"MODBOT_REDDIT_{key.upper()}": value for key, value in SETTINGS.items()}
    plant_farm(server, time.time())
    bot = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from modbot.cli.app import main; main()", "run"),
        env=os.environ | secrets,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    try:
        await until(lambda: any("Copied text" in body for body in server.said()))
        server.write("ModAlice", "!label reddit:Karma_Farm bot")
        await until(lambda: any("Confirmed, by" in body for body in server.said()))
        server.fail("hang", times=None)
        answered = len(server.requests)
        await until(lambda: len(server.requests) > answered)
    finally:
        bot.send_signal(signal.SIGTERM)
        output = (await bot.communicate())[0].decode()
    assert bot.returncode == 0
    assert "Traceback" not in output and SETTINGS["password"] not in output

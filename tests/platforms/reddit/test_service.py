import asyncio
import os
import signal
import sys
import time

import pytest

from modbot.bot.doctor import examine
from modbot.bot.supervisor import supervise
from modbot.desk.moderation import checking
from modbot.desk.operations import status
from modbot.errors import CredentialError, ModbotError
from modbot.platforms.naming import parse_target
from modbot.platforms.reddit.service import reddit_service
from tests.conftest import NOWHERE
from tests.platforms.reddit.support import FARM, plant_farm, write_like_a_bot
from tests.servers.reddit import BOT, SETTINGS, error


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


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
    desk.config = desk.config.changed("reddit", client_id="")
    with pytest.raises(ModbotError, match="Reddit is not set up"):
        await checking.check(desk, FARM)


async def test_doctor_names_a_missing_permission(desk, server):
    async def results():
        return {each.name: (each.result, each.detail) for each in await examine(desk)}

    assert (await results())["Modmail"][0] == "ok"
    server.moderators.remove(BOT)
    found = await results()
    assert found["Reddit"][0] == "ok"
    assert "12 January 2027" in found["Reddit"][1] and "March 2027" in found["Reddit"][1]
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

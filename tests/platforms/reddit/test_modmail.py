import pytest

from modbot.desk.cases.suspects import Query, audit_log, count_cases
from modbot.desk.moderation import labels
from modbot.desk.operations import health
from modbot.desk.reports import digest
from modbot.errors import ServiceError
from modbot.simulation.scams import play_scams
from modbot.targets import Target
from modbot.units import DAY, HOUR
from tests.desk_support import DANA
from tests.detectors.copying.texts import sentence
from tests.platforms.reddit.support import FARM, plant_farm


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


async def test_a_command_in_a_ban_appeal_is_answered(sub, server):
    server.comment("Banned", "Hello")
    server.appeals.add(appeal := server.write("Banned", "Please let me back in"))
    server.write("ModAlice", "!check u/Banned", appeal, private=True)
    await sub.commands.step()
    assert "reddit:Banned" in server.said(appeal)[0]


async def test_old_commands_are_not_carried_out_on_a_first_start(sub, server, clock):
    server.write("ModAlice", "!label reddit:someone bot")
    clock.now += HOUR
    await sub.commands.step()
    assert not server.said()


async def test_a_case_from_a_discord_server_opens_no_conversation(sub, server):
    sub.desk.config = sub.desk.config.changed("discord", token="a-token")
    sub.restart()
    await play_scams(sub.desk)
    await sub.deliver()
    assert await sub.desk.read(count_cases, Query(source="discord"))
    assert server.said() and "discord:" not in str(server.said())


async def test_nor_does_the_digest_tell_the_subreddit_of_that_server(sub, server, clock):
    sub.desk.config = sub.desk.config.changed("discord", token="a-token")
    sub.restart()
    await sub.desk.write(digest.send_if_due)
    clock.now += 60
    await play_scams(sub.desk)
    for target in (Target("discord", "412345678901234567"), Target("reddit", "Someone")):
        await sub.desk.write(labels.label, DANA, [target], "confirmed")
        await sub.desk.write(labels.undo, DANA, target)
    clock.now += DAY
    await sub.desk.write(digest.send_if_due)
    await sub.deliver()
    assert "discord:" in str(await sub.desk.read(digest.digest_lines, 0, "discord"))
    assert "taken back" in str(server.said()) and "discord:" not in str(server.said())

"""A verdict bears on the very next message."""

import pytest

from modbot.desk.intake.chat_files import scan_messages
from modbot.desk.moderation import labels
from modbot.desk.reports.digest import digest_lines
from modbot.simulation.waves import WaveSimulator
from modbot.targets import Target
from tests.desk_support import DANA
from tests.detectors.messages.support import SCAM

chat = WaveSimulator()
BLAND = "my cousin finished her portfolio of courier drawings, opinions welcome {}"
CLIP = BLAND.format("https://drawings.example/a")


async def save(desk, *messages):
    return (await scan_messages(desk, messages, True)).results


async def decide(desk, author, verdict):
    await desk.write(labels.label, DANA, [Target("discord", author)], verdict)


async def test_not_a_scam_spares_the_same_text_until_it_is_undone(desk, scene, clock):
    await save(desk, chat.message(SCAM, clock.now - 60, "7"))
    await decide(desk, "7", "dismissed")
    await save(desk, chat.message(SCAM, clock.now, "8"), *chat.hacked(f"{SCAM} now", clock.now - 9))
    assert await scene.cases() == []
    await desk.write(labels.undo, DANA, Target("discord", "7"))
    assert (await save(desk, chat.message(SCAM, clock.now, "9")))[0].flagged


async def test_a_dismissal_outlasts_the_reopening_of_its_case(desk, scene, clock):
    await save(desk, chat.message(SCAM, clock.now - 60, "7"))
    await decide(desk, "7", "dismissed")
    clock.now += 60
    await save(desk, chat.message("[steam.tv/a](https://b.example)", clock.now, "7"))
    await save(desk, chat.message(SCAM, clock.now, "8"))
    assert await scene.subjects() == ["discord:7"]


@pytest.mark.parametrize(
    ("text", "caught"),
    [
        (BLAND.format("https://other.example/b").replace("cousin", "sister"), True),
        ("look https://drawings.example/z", True),
        (BLAND.format("lol"), False),
        ("do not click https://drawings.example/a it is a scam", False),
    ],
)
async def test_confirm_catches_near_copies(desk, clock, text, caught):
    burst = chat.hacked(CLIP, clock.now - 60)
    await save(desk, *burst)
    await decide(desk, burst[0].author, "confirmed")
    assert (await save(desk, chat.message(text, clock.now)))[0].flagged == caught


async def test_a_cross_post_is_a_line_in_the_digest_and_no_case(desk, scene, clock):
    await save(desk, *[chat.message(CLIP, clock.now - 60 + 9 * n, "7", n) for n in range(3)])
    assert await scene.cases() == [] and await scene.outbox("alert") == 0
    _, line = await desk.read(digest_lines, clock.now - 100)
    assert "discord:7: 3 messages (cross-post)" in line and "3 channels" in line

"""A verdict bears on the very next message."""

import pytest
from msgspec.structs import replace

from modbot.desk.intake import messages as intake
from modbot.desk.intake.accounts import take_accounts
from modbot.desk.intake.chat_files import scan_messages
from modbot.desk.moderation import forgetting, labels
from modbot.desk.operations import upkeep
from modbot.desk.reports.digest import digest_lines
from modbot.detectors.pictures.record import Picture
from modbot.errors import ModbotError
from modbot.simulation.waves import WaveSimulator, as_account
from modbot.targets import Target
from modbot.units import DAY
from tests.desk_support import DANA
from tests.detectors.messages.support import SCAM, findings

chat = WaveSimulator()
LOOK = 0x9E3779B97F4A7C15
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
    _, line = await desk.read(digest_lines, clock.now - 100, "discord")
    assert "discord:7: 3 messages (cross-post)" in line and "3 channels" in line


def with_picture(look, at, author, size):
    picture = Picture("a.png", hash=look.to_bytes(8))
    fields = {"attachments": 1, "attachment_sizes": [size], "pictures": [picture]}
    return replace(chat.message("", at, author), **fields)


async def test_a_verdict_holds_for_a_picture_that_was_read_after_its_message(desk, scene, clock):
    read = [
        replace(with_picture(LOOK, clock.now - 60 + n, "7", n + 1), channel=str(n))
        for n in range(3)
    ]
    await save(desk, *[replace(each, pictures=[]) for each in read])
    await save(desk, *read)
    await decide(desk, "7", "confirmed")
    near, other = (with_picture(look, clock.now, "8", 9) for look in (LOOK ^ 3, LOOK ^ (2**40 - 1)))
    assert [(await scan_messages(desk, [m], False)).results[0].kind for m in (near, other)] == [
        "repost",
        None,
    ]
    await decide(desk, "7", "dismissed")
    await save(desk, *[replace(near, id=str(n), channel=str(n)) for n in range(3)])
    assert await scene.cases() == []


async def test_a_moderator_opens_a_case_for_a_scam_that_was_missed(desk, scene, clock):
    missed = chat.message(CLIP, clock.now - 40 * DAY, "7")
    ids = {await desk.write(intake.report_missed, DANA, missed) for _ in range(2)}
    assert len(ids) == await scene.outbox("alert") == 1
    await decide(desk, "7", "confirmed")
    assert (await save(desk, chat.message(CLIP, clock.now)))[0].kind == "repost"
    await decide(desk, "7", "dismissed")
    with pytest.raises(ModbotError, match="already decided"):
        await desk.write(intake.report_missed, DANA, missed)


async def test_a_regular_is_known_after_a_restart_until_forgotten_or_long_gone(desk, scene, clock):
    detector = await desk.read(intake.new_detector, "discord")
    for author in "78":
        findings([chat.message("gg", clock.now - 9 * DAY + n, author) for n in range(10)], detector)
    changed = detector.speakers.take_changes()
    await desk.write(intake.save_speakers, "discord", changed)
    detector = await desk.read(intake.new_detector, "discord")
    regular, first = (detector.weigh(chat.message(SCAM, clock.now, author)) for author in "79")
    assert first.points - regular.points == pytest.approx(0.5)
    await forgetting.forget(desk, DANA, Target("discord", "7"))
    await desk.write(intake.save_speakers, "discord", changed)
    assert await scene.sql("SELECT count(*) FROM speakers") == [(1,)]
    for _ in range(90):
        clock.now += DAY
        await upkeep.keep_up(desk)
    assert await scene.sql("SELECT * FROM speakers") == []


@pytest.mark.parametrize("platform", ["reddit", "x"])
async def test_one_phishing_post_is_a_case_and_a_warning_is_none(desk, scene, clock, platform):
    link = "https://stearncommunity.example/gift"
    said = [f"free arcana {link}", f"careful, {link} is a scam", "nice https://blog.example/a"]
    accounts = list(map(as_account, WaveSimulator(1, platform).crowd(said, clock.now - 100)))
    await desk.write(take_accounts, accounts)
    scams = [case.subject for case in await scene.cases() if case.kind == "scam"]
    assert scams == [f"{platform}:{accounts[0].id}"]

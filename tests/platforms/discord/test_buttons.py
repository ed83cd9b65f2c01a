import asyncio

import pytest

from modbot.desk.cases.suspects import audit_log
from modbot.desk.moderation import forgetting, labels
from modbot.errors import StoreError
from modbot.targets import Target
from modbot.units import DAY
from tests.desk_support import DANA
from tests.platforms.discord.support import buttons, read, said, simulated_client

FEEDER = Target("dota", "7")


@pytest.fixture
async def alert(guild, scene):
    await scene.feeder(7)
    return await guild.deliver()


async def test_confirm_and_undo_show_on_the_message_and_in_the_log(guild, scene, desk, alert):
    assert buttons(alert) == ["Confirm", "Not abuse", "Snooze", "Details"]
    await guild.dana.click(alert, label="Confirm")
    assert "Confirmed, by dana" in read(guild.alert)
    assert buttons(guild.alert) == ["Undo", "Snooze", "Details"]
    assert await scene.subjects("confirmed") == ["dota:7"]

    await guild.eli.click(guild.alert, label="Undo")
    assert read(guild.alert) == read(alert)
    log = [(entry.actor, entry.via, entry.action) for entry in await desk.read(audit_log)]
    assert log == [("eli", "discord", "undo"), ("dana", "discord", "label")]


@pytest.mark.parametrize("verdict", ["Human", "Helpful bot"])
async def test_an_account_is_cleared_in_its_own_words(guild, scene, verdict):
    await scene.sight("spam_bot")
    alert = await guild.deliver()
    assert buttons(alert) == ["Confirm", "Human", "Helpful bot", "Snooze", "Details"]
    await guild.dana.click(alert, label=verdict)
    assert f"{verdict}, by dana" in read(guild.alert)
    await scene.sight("spam_bot")
    assert await scene.subjects() == []


async def test_a_verdict_from_elsewhere_reaches_the_message(guild, desk, alert):
    await desk.write(labels.label, DANA._replace(name="op"), [FEEDER], "dismissed")
    assert "Not abuse, by op" in read(await guild.deliver())
    assert guild.alert.id == alert.id


async def test_an_undo_elsewhere_right_after_a_click_reaches_the_message(guild, desk, alert):
    await guild.dana.click(alert, label="Confirm")
    await desk.write(labels.undo, DANA, FEEDER)
    assert read(await guild.deliver()) == read(alert)


async def test_a_click_on_a_stale_message_changes_nothing_and_redraws_it(guild, desk, alert):
    await desk.write(labels.label, DANA, [FEEDER], "confirmed")
    result = await guild.eli.click(alert, label="Not abuse")
    assert "dana already decided this: Confirmed" in said(result)
    assert result.followups[0].ephemeral
    assert "Confirmed, by dana" in read(guild.alert)


async def test_two_undos_take_back_one_verdict(guild, desk, scene, alert):
    await desk.write(labels.label, DANA, [FEEDER], "dismissed")
    await desk.write(labels.label, DANA, [FEEDER], "confirmed")
    shown = await guild.deliver()
    await desk.write(labels.undo, DANA, FEEDER)
    assert "already undone" in said(await guild.eli.click(shown, label="Undo"))
    assert await scene.subjects("dismissed") == ["dota:7"]


async def test_simultaneous_verdicts_leave_one(desk, scene):
    await scene.feeder(7)
    clicks = [
        desk.write(labels.label, DANA._replace(name=verdict), [FEEDER], verdict, overrule=False)
        for verdict in ("confirmed", "dismissed")
    ]
    first, second = await asyncio.gather(*clicks, return_exceptions=True)
    assert isinstance(first, list) and isinstance(second, labels.AlreadyDecidedError)
    assert len(await desk.read(audit_log)) == 1


async def test_buttons_work_after_a_restart_and_a_week(guild, desk, scene, alert):
    restarted = simulated_client(desk)
    await guild.env.restart_bot(restarted)
    await guild.run("case", subject="dota:7")
    await guild.env.advance_time(7 * DAY)
    await guild.dana.click(alert, label="Not abuse")
    assert await scene.subjects("dismissed") == ["dota:7"]
    await restarted.close()


async def test_snooze_and_wake(guild, scene, alert):
    await guild.dana.click(alert, label="Snooze")
    assert "Snoozed" in read(guild.alert)
    assert (await scene.cases())[0].snoozed
    await guild.dana.click(guild.alert, label="Wake")
    assert not (await scene.cases())[0].snoozed


async def test_details_are_private_and_hold_notes_and_occurrences(guild, alert):
    await guild.run("note", subject="dota:7", text="Asked their captain")
    result = await guild.eli.click(alert, label="Details")
    assert result.response.ephemeral
    assert "**dana** (discord) noted “Asked their captain”" in said(result)
    assert said(result).count("opendota.com/matches/") == 3


async def test_a_forgotten_case_says_so_until_its_message_goes(guild, desk, alert):
    await forgetting.forget(desk, DANA, FEEDER)
    assert "no longer exists" in said(await guild.dana.click(alert, label="Confirm"))
    assert await guild.deliver() is None


@pytest.mark.parametrize(
    ("error", "told"),
    [(StoreError("The disk is full."), "The disk is full."), (KeyError("x"), "unexpectedly")],
)
async def test_a_failure_is_answered(guild, alert, monkeypatch, caplog, error, told):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(labels, "label", fail)
    assert told in said(await guild.dana.click(alert, label="Confirm"))
    assert told in await guild.ask("label", subjects="dota:7", verdict="confirmed")
    assert ("Traceback" in caplog.text) == isinstance(error, KeyError)
    caplog.clear()

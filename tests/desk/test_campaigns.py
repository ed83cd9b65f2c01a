"""Campaigns through the desk: the same rules on every platform."""

from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from modbot.desk.cases.suspects import Query, list_cases
from modbot.desk.intake.accounts import check_account, take_accounts
from modbot.desk.intake.campaigns import add_scams
from modbot.desk.intake.chat_files import scan_messages
from modbot.desk.moderation import forgetting, labels
from modbot.desk.operations import upkeep
from modbot.desk.reports.building import stored_report
from modbot.desk.tuning import limits
from modbot.simulation.waves import STYLES, WaveSimulator, as_account
from modbot.targets import Target, target_of
from modbot.units import DAY, HOUR
from tests.desk_support import DANA
from tests.detectors.messages.support import COPYPASTA, SCAM, findings

everywhere = pytest.mark.parametrize("platform", ["discord", "reddit", "x"])
on_feeds = pytest.mark.parametrize("platform", ["reddit", "x"])


async def post(desk, messages, page=1000):
    if messages[0].platform == "discord":
        await scan_messages(desk, messages, True)
        return
    for start in range(0, len(messages), page):
        await desk.write(take_accounts, [as_account(m) for m in messages[start : start + page]])


async def campaigns(scene, status="open"):
    kinds = ("campaign", "scam", "impostor")
    found = [case for case in await scene.cases(status) if case.kind in kinds]
    return [await scene.desk.read(stored_report, target_of(case.subject)) for case in found]


@everywhere
@pytest.mark.parametrize("style", STYLES)
async def test_a_wave_is_one_case_and_one_alert_however_it_grows(
    desk, scene, clock, platform, style
):
    desk.config = desk.config.changed("alerts", per_day=0)
    wave = WaveSimulator(1, platform).wave(14, clock.now - 100, style)
    wave = [each for each in wave if style not in ("reworded", "invite") or findings([each])]
    for size in (5, len(wave)):
        await post(desk, wave[:size], page=1)
        (report,) = await campaigns(scene)
        assert (report.kind, len(report.accounts)) == ("campaign", size)
        assert f"{report.summary}." not in report.reasons
    assert (await scene.outbox("alert"), await scene.outbox("reply")) == (1, 0)


@everywhere
async def test_patch_notes_and_a_copypasta_are_no_campaign(desk, scene, clock, platform):
    notes = "7.40 is out, go and read the changes https://www.dota2.com/patches/7.40"
    await post(desk, WaveSimulator(1, platform).crowd([notes, COPYPASTA] * 12, clock.now - 100), 3)
    assert await campaigns(scene) == []


@everywhere
async def test_a_confirmed_scammers_link_opens_a_case_of_its_own(desk, scene, clock, platform):
    chat = WaveSimulator(1, platform)
    await post(desk, chat.crowd([SCAM] * 3, clock.now - 100))
    await desk.write(labels.label, DANA, [Target("ring", "1")], "confirmed")
    said = ["nice one https://gift-drop.example/", "do not click gift-drop.example"]
    await post(desk, chat.crowd(said, clock.now - 10, 5))
    (report,) = await campaigns(scene)
    assert len(report.accounts) == 1 and "confirmed scammer" in report.reasons[0]
    await post(desk, chat.crowd(["mine too https://gift-drop.example/"] * 2, clock.now - 4, 2))
    # Each scan of a chat starts with no recent messages in mind.
    sizes = [2, 1] if platform == "discord" else [3]
    assert [len(report.accounts) for report in await campaigns(scene)] == sizes


@everywhere
async def test_a_dismissed_campaign_takes_no_more_members(desk, scene, clock, platform):
    chat, text = WaveSimulator(1, platform), "our cup starts on friday https://cup.example/"
    await post(desk, chat.crowd([text] * 3, clock.now - 100, age_days=2))
    await desk.write(labels.label, DANA, [Target("ring", "1")], "dismissed")
    await post(desk, chat.crowd([text] * 4, clock.now - 10, 5, age_days=2))
    assert await campaigns(scene) == []
    (ring,) = await campaigns(scene, "dismissed")
    member = await desk.read(stored_report, target_of(ring.accounts[0].subject))
    assert member.kind == "unflagged"


async def test_a_wrapped_link_is_followed_to_where_the_platform_says_it_leads(desk, scene, clock):
    texts = [f"great game today https://t.co/{n}" for n in range(6)]
    accounts = list(map(as_account, WaveSimulator(1, "x").crowd(texts, clock.now - 100)))
    for account, host in zip(accounts, ["dota2.com", "steamcommunlty.example"] * 3, strict=True):
        account.posts[0].urls = [f"https://{host}/a"]
    await desk.write(take_accounts, accounts)
    (report,) = await campaigns(scene)
    assert [member.subject[2:] for member in report.accounts] == [a.id for a in accounts[1::2]]


async def test_a_handle_that_imitates_the_communitys_own_is_reported(desk, scene, clock):
    desk.config = desk.config.changed("x", own_account="@AncientLeague")
    account = as_account(WaveSimulator(1, "x").message("hello", clock.now))
    for name in ("AncientLeague", "AncientLeague_", "AncientLeagueFan"):
        named = replace(account, id=name, profile=replace(account.profile, screen_name=name))
        await desk.write(take_accounts, [named])
    assert [report.subject for report in await campaigns(scene)] == ["x:AncientLeague_"]


@everywhere
async def test_an_archive_alerts_nobody(desk, scene, clock, platform):
    await post(desk, WaveSimulator(1, platform).wave(4, clock.now - 90 * DAY))
    assert await campaigns(scene) == []
    await post(desk, WaveSimulator(2, platform).wave(4, clock.now - 9 * DAY))
    assert len(await campaigns(scene)) == 1 and await scene.outbox("alert") == 0


@everywhere
async def test_forgetting_and_time_leave_nothing(desk, scene, clock, platform):
    await post(desk, WaveSimulator(1, platform).wave(4, clock.now - 100))
    (report,) = await campaigns(scene)
    await forgetting.forget(desk, DANA, target_of(report.accounts[0].subject))
    assert len((await campaigns(scene))[0].accounts) == 3
    assert await scene.sql("SELECT count(*) FROM pushes") == [(3,)]
    for _ in range(34):
        clock.now += DAY
        await upkeep.keep_up(desk)
    for table in ("pushes", "push_marks", "waves"):
        assert await scene.sql(f"SELECT * FROM {table}") == []


async def test_an_open_case_that_scams_again_after_a_lull_is_told_of(desk, scene, clock):
    chat = WaveSimulator()
    for replies in (0, 1):
        await post(desk, [chat.message(SCAM, clock.now - n, "7") for n in (2, 1)])
        assert await scene.outbox("reply") == replies
        clock.now += 2 * HOUR


async def test_tuning_previews_and_moves_scam_cases(desk, scene, clock):
    chat = WaveSimulator()
    weak = [chat.message("https://clip.example/a", clock.now - 3 * n, "7", n) for n in range(4)]
    sure = chat.message("[steam.tv/a](https://b.example)", clock.now, "8")
    await post(desk, [*weak, sure])
    (effect,) = (await desk.read(limits.preview, scam_points=1.5)).effects
    assert (effect.leaving, effect.examples) == (1, ["discord:7"])
    await limits.apply(desk, DANA, scam_points=1.5)
    assert await scene.subjects() == ["discord:8"]
    await limits.revert(desk, DANA)
    assert len(await scene.subjects()) == 2


async def test_an_edited_post_dates_from_its_edit(desk, scene, clock):
    chat = WaveSimulator(1, "reddit")
    accounts = list(map(as_account, chat.crowd([SCAM] * 3, clock.now - 200 * DAY)))
    for account in accounts:
        account.posts[0].edited_at = datetime.fromtimestamp(clock.now - 5, UTC)
    await desk.write(take_accounts, accounts)
    assert len(await campaigns(scene)) == 1


async def test_saving_a_file_again_reopens_nothing(desk, scene, clock):
    raid = WaveSimulator().crowd([SCAM] * 8, clock.now - 100)
    await post(desk, raid)
    await desk.write(labels.label, DANA, [Target("ring", "1")], "dismissed")
    await post(desk, raid)
    assert await scene.cases() == []


@everywhere
@pytest.mark.parametrize(("age_days", "cases"), [(2, 1), (900, 0)])
async def test_one_site_in_their_own_words_counts_only_against_new_accounts(
    desk, scene, clock, platform, age_days, cases
):
    said = ("neat", "try it out", "so handy, wow", "hm", "saved")
    texts = [f"{words} https://kqzv.example/" for words in said]
    await post(desk, WaveSimulator(1, platform).crowd(texts, clock.now - 100, age_days=age_days))
    assert len(await campaigns(scene)) == cases


async def test_half_an_emoji_or_a_control_character_in_a_link_stops_nothing(desk, scene, clock):
    text = f"{SCAM} https://bit.ly/a\ud83d https://a%00b.example/\x00"
    await post(desk, WaveSimulator().crowd([text] * 3, clock.now - 100))
    assert len(await campaigns(scene)) == 1


async def test_a_member_is_listed_and_found_by_name_until_forgotten(desk, scene, clock):
    raid = WaveSimulator().crowd([SCAM] * 3, clock.now - 100)
    raid[0].author_name = "Quokka"
    await post(desk, raid)
    (case,) = await desk.read(list_cases, Query(search="quokka"))
    assert case.members == ["Quokka"]
    await forgetting.forget(desk, DANA, Target("discord", raid[0].author))
    assert await desk.read(list_cases, Query(search="quokka")) == []


async def test_the_last_member_of_a_ring_keeps_its_alert(desk, scene, clock):
    pair = WaveSimulator().crowd([SCAM] * 2, clock.now - 100)
    await post(desk, pair)
    stored = await scene.sql("SELECT id, status, alert FROM cases")
    await desk.write(labels.label, DANA, [Target("discord", pair[1].author)], "dismissed")
    assert await scene.subjects() == [f"discord:{pair[0].author}"]
    assert await scene.sql("SELECT id, status, alert FROM cases WHERE verdict IS NULL") == stored
    await desk.write(labels.undo, DANA, Target("discord", pair[1].author))
    assert await scene.subjects() == ["ring:1"]
    assert await scene.sql("SELECT id, status, alert FROM cases WHERE status = 'open'") == stored
    assert await scene.outbox("alert") == 1


@on_feeds
async def test_fans_who_pass_an_article_round_are_no_campaign(desk, scene, clock, platform):
    texts = [f"{words} https://beat.example/roster-rebuilt" for words in ("source", "wow", "this")]
    await post(desk, WaveSimulator(1, platform).crowd(texts * 3, clock.now - 100))
    assert await campaigns(scene) == []


@everywhere
async def test_whoever_speaks_of_a_flagged_link_joins_no_ring(desk, scene, clock, platform):
    link = "https://steamcommunlty.example/gift"
    said = [f"Free arcana for all viewers, claim now {link}", f"tämä näkyi minullakin {link}"]
    said += [f"{link} ???", f"my friend says you get a free arcana here, true? {link}"]
    await post(desk, WaveSimulator(1, platform).crowd(said, clock.now - 100), page=100)
    (report,) = await campaigns(scene)
    assert (report.kind, len(report.accounts)) == ("scam", 1)


@on_feeds
async def test_a_check_names_an_accounts_scams_and_opens_no_case(desk, scene, clock, platform):
    text = "Valve is giving away arcanas, log in at https://steamcommunlty.example/g0"
    account = as_account(WaveSimulator(1, platform).message(text, clock.now - 100))
    report = await desk.write(check_account, account)
    await desk.read(add_scams, report)
    assert (report.kind, report.summary) == ("scam", "1 flagged post")
    assert "lookalike" in report.rules and await scene.cases() == []

"""Raids are judged by who and how fast, and what was said is kept."""

import json
from datetime import timedelta
from random import Random

import pytest
from msgspec.structs import replace

from modbot.desk.intake.chat_files import scan_messages
from modbot.desk.moderation import forgetting
from modbot.detectors.messages.settings import Responses
from modbot.detectors.pictures.record import Picture
from modbot.simulation.waves import WaveSimulator
from modbot.targets import Target
from modbot.units import HOUR
from tests.desk_support import DANA
from tests.detectors.messages.support import NOW, SCAM, findings

chat = WaveSimulator()
WORDS = ["lol", "ratio", "mods", "asleep", "clown", "server", "dead", "bozo"]


def arriving(accounts, start, seconds, age_days, seed=0):
    """At random times, each two minutes after joining."""
    random = Random(seed)
    sent = [
        chat.message(
            " ".join(random.sample(WORDS, random.randint(1, 4))),
            start + random.uniform(0, seconds),
            age_days=age_days(random) if callable(age_days) else age_days,
        )
        for _ in range(accounts)
    ]
    return [replace(m, author_joined_at=m.created_at - timedelta(minutes=2)) for m in sent]


def in_order(*groups):
    return sorted((each for group in groups for each in group), key=lambda m: m.created_at)


@pytest.mark.parametrize(
    ("size", "seconds", "age_days"), [(20, 10, 1), (200, 30, 1), (2000, 40, 1), (20, 4, 900)]
)
async def test_a_raid_is_one_alert_and_takes_in_no_regular(
    desk, scene, clock, size, seconds, age_days
):
    start = clock.now - 100
    raid = arriving(size, start, seconds, age_days)
    young = [chat.message("gg", start + late, "7", age_days=3) for late in (-HOUR, 2)]
    await scan_messages(desk, in_order(raid, young, chat.chatter(20, start, seconds)), True)
    (case,) = await scene.cases()
    assert case.kind == "raid" and await scene.outbox("alert") == 1
    assert set(case.accounts) == {f"discord:{each.author}" for each in raid}


def test_raiders_who_each_post_many_times_are_a_raid():
    raid = arriving(10, NOW, 10, 1)
    more = [replace(each, id=f"{each.id}-{n}") for each in raid for n in range(12)]
    assert len({found.message.author for found in findings(in_order(more)) if found.campaign}) == 10


def test_a_second_surge_is_the_same_raid_and_a_newcomer_between_them_is_none_of_it():
    first, second = (arriving(20, NOW + late, 5, 1) for late in (0, 300))
    found = findings(in_order(first, second, arriving(1, NOW + 100, 1, 1)))
    assert len({each.campaign for each in found}) == 1 and len(found) == 40


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("size", "seconds"), [(10, 15), (30, 60), (150, 600)])
def test_honest_newcomers_after_an_announcement_are_no_raid(size, seconds, seed):
    wave = arriving(size, NOW, seconds, lambda random: random.choice([0.1, 40, 900, 2000]), seed)
    assert not findings(in_order(wave))


@pytest.mark.parametrize(("age_days", "response"), [(1, "contain"), (900, "alert")])
def test_only_a_raid_of_new_accounts_is_sure(age_days, response):
    found = findings(in_order(arriving(30, NOW, 3, age_days)), responses=Responses(raid="contain"))
    assert {each.result.response for each in found} == {response}


def authors(messages):
    return {each.author for each in messages}


def agreeing(accounts, seconds):
    wave = arriving(accounts, NOW, 0, 900)
    gaps = (timedelta(seconds=seconds * n / accounts) for n in range(accounts))
    text = "I have read and agree to the rules"
    pairs = zip(wave, gaps, strict=True)
    return [replace(each, text=text, created_at=each.created_at + gap) for each, gap in pairs]


@pytest.mark.parametrize("gap", [0, 3, 25])
def test_a_raid_takes_in_no_old_account_that_joined_before_or_during_it(gap):
    raid, asking = arriving(20, NOW + 12 + gap, 2, 1), arriving(1, NOW + 16 + gap, 0, 2000)
    found = findings(in_order(agreeing(12, 12), raid, asking))
    assert authors(each.message for each in found) == authors(raid)
    assert all(each.result.sure for each in found)


def test_new_accounts_that_fell_silent_before_a_raid_are_not_in_it():
    honest, raid = arriving(2, NOW, 2, 5), arriving(20, NOW + 7, 2, 1)
    assert authors(each.message for each in findings(in_order(honest, raid))) == authors(raid)


def test_old_accounts_that_chant_within_seconds_are_a_raid():
    assert len(findings(agreeing(12, 3))) == 12


async def test_a_raid_of_new_accounts_is_sure_after_one_of_old_accounts(desk, scene, clock):
    old, new = arriving(25, clock.now - 60, 3, 900), arriving(20, clock.now - 56, 2, 1)
    sure = (each.message for each in findings(in_order(old, new)) if each.result.sure)
    assert authors(sure) == authors(new)
    await scan_messages(desk, in_order(old, new), True)
    assert len(await scene.cases()) == 1


def test_a_newcomer_cannot_spread_a_flood_of_mentions_over_messages():
    texts = [" ".join(f"<@{n}{m}>" for m in range(5)) for n in range(1, 7)]
    flood = [chat.message(text, NOW + n, "7", age_days=1) for n, text in enumerate(texts)]
    assert [found.result.category for found in findings(flood)] == ["raid"] * 6


async def test_what_was_said_is_kept_inert_until_forgotten(desk, scene, clock):
    message = chat.message(f"@everyone {SCAM}\x1b", clock.now, "7")
    read = replace(message, pictures=[Picture("a.png", words="Promo code\nat casino.example")])
    for each in (message, read):
        await scan_messages(desk, [each], True)
    ((detail,),) = await scene.sql("SELECT detail FROM evidence")
    kept = json.loads(detail)
    assert kept["said"].startswith("[@]everyone Free nitro") and "\x1b" not in kept["said"]
    assert "https[:]//gift-drop[.]example/x" in kept["said"]
    assert kept["picture_words"] == "Promo code at casino[.]example"
    await forgetting.forget(desk, DANA, Target("discord", "7"))
    assert await scene.sql("SELECT * FROM evidence") == []

"""A member who forwards or quotes a scam is showing it to somebody."""

import pytest
from msgspec.structs import replace

from modbot.detectors.messages.settings import Responses
from modbot.simulation.waves import WaveSimulator
from tests.detectors.messages.support import NOW, detector, findings

chat = WaveSimulator()
SCAM = "50$ gift [steamcommunity.com/gift/50](https://short.example/a)"
OTHER = "[discord.com/nitro](https://other.example/b)"


def said(author, text, forwarded=False):
    return replace(chat.message(text, NOW + 5 * author, str(author)), forwarded=forwarded)


def suspects(*messages):
    return {int(each.message.author) for each in findings(messages) if each.result.flagged}


@pytest.mark.parametrize("shown", [said(2, SCAM, True), said(2, f"> {SCAM}\nis this real?")])
def test_passing_on_a_flagged_scam_is_a_report_and_any_other_is_not_sure(shown):
    assert suspects(said(1, SCAM), shown) == {1}
    (alone,) = findings([shown])
    assert alone.result.flagged and not alone.result.sure


def test_a_wave_of_forwards_is_no_report_and_nor_is_an_added_link():
    assert suspects(said(1, SCAM, True), said(2, SCAM, True)) == {1, 2}
    assert suspects(said(1, SCAM), said(2, f"{SCAM} {OTHER}", True)) == {1, 2}


FRAMES = [
    *("mods is this a scam? {}", "someone dmd me this\n{}", 'my friend sent me "{}" what do I do'),
    *("cuidado, es estafa: {}", "{}\n\n^ ban this guy", "> {}", "```{}```"),
]
VOTE = "Hey bro, can you vote for my team in the tournament? we need 2 more https://cup.example/44"


def by_member(text, late=0, author="9", channel=1):
    message = chat.message(text, NOW + late, author, channel)
    return replace(message, author_joined_at=message.author_created_at)


@pytest.mark.parametrize("frame", FRAMES)
def test_a_pasted_scam_is_not_sure_even_from_a_newcomer_until_it_goes_at_a_scripts_pace(frame):
    text = frame.format(SCAM)
    assert not findings([chat.message(text, NOW, age_days=1)])[0].result.sure
    assert findings([by_member(text, n, channel=n) for n in range(3)])[-1].result.sure


@pytest.mark.parametrize("frame", FRAMES[:5])
def test_a_member_who_sets_a_warning_beside_a_scam_is_no_suspect(frame):
    assert not findings([by_member(frame.format(SCAM))])


def test_a_newcomer_who_warns_of_a_scam_that_was_just_posted_is_no_suspect():
    report = chat.message(f"mods is this a scam? {SCAM}", NOW + 30, "8", age_days=1)
    assert {each.message.author for each in findings([by_member(SCAM), report])} == {"9"}


def test_a_member_who_warns_and_then_pastes_is_no_suspect():
    warning = by_member("mods, a guy just DMed me this scam, pasting it below:", -20)
    assert not findings([warning, by_member(SCAM)])


def test_a_scam_amid_a_members_talk_is_sure_in_a_second_channel_and_a_bare_one_at_once():
    talk = by_member("good morning to all of you", -20)
    first, second = findings([talk, by_member(SCAM), by_member(SCAM, 40, channel=2)])
    assert "one_channel" in first.result.rules and not first.result.sure and second.result.sure
    assert findings([by_member(SCAM)])[0].result.sure


@pytest.mark.parametrize("frame", [*FRAMES, "<@&55> {}"])
def test_members_who_show_a_confirmed_scam_are_no_suspects_and_one_who_sends_it_is(frame):
    judge = detector()
    (first,) = findings([by_member(VOTE, -3600, "1")], judge)
    judge.campaigns.memory.learn(first.push, is_confirmed=True, of_ring=False)
    assert not findings([by_member(frame.format(VOTE), n, f"2{n}") for n in range(3)], judge)
    assert "repost" in findings([by_member(VOTE, 9)], judge)[0].result.rules


@pytest.mark.parametrize(
    ("text", "channels", "response"),
    [
        ("our inhouse cup starts in 10 min, bracket: https://cup.example/bracket", 3, "digest"),
        ("our inhouse cup starts in 10 min, bracket: https://cup.example/bracket", 6, "contain"),
        ("there are skins for all of you at https://cup.example/bracket", 3, "contain"),
    ],
)
def test_a_quick_hand_is_contained_only_with_something_to_gain(text, channels, response):
    judge = detector(responses=Responses(scam="contain"))
    *_, last = (judge.judge(by_member(text, 1.8 * n, channel=n)) for n in range(channels))
    assert last[-1].result.response == response


@pytest.mark.parametrize(
    ("text", "is_flagged"),
    [
        ("sell your midas and buy bkb, easy mmr, 100% win guaranteed", False),
        ("buying your skins for 120% of market price, send them to my bot for verification", True),
        ("got my account back thanks to @x on instagram, message him", True),
    ],
)
def test_game_talk_is_no_sale_and_a_lure_needs_no_link(text, is_flagged):
    assert bool(findings([by_member(text)])) == is_flagged

"""Nobody is accused of what they did not do, and every reason is true."""

import pytest
from msgspec.structs import replace

from modbot.detectors.messages.settings import Responses
from modbot.simulation.waves import WaveSimulator
from tests.detectors.messages.support import COPYPASTA, NOW, SCAM, detector, findings

chat = WaveSimulator()
LINK = "https://stearncommunity.example/gift/1"
CONTAIN = Responses("contain", "contain", "contain")


def pasted(texts, gap, **fields):
    sent = (chat.message(text, NOW + n * gap, "7", n) for n, text in enumerate(texts))
    return [replace(message, **fields) for message in sent]


def results(messages, **settings):
    judge = detector(**settings)
    return [found.result for message in messages for found in judge.judge(message)]


@pytest.mark.parametrize(
    "report",
    [
        f"can a mod delete {LINK} please",
        f"who keeps posting {LINK} in here",
        f"qualcuno può togliere {LINK} dal canale",
        f"ai đó xoá {LINK} giùm mình với",
    ],
)
def test_whoever_reports_a_scam_is_no_suspect(report):
    scam = pasted([f"steam gift 50$ {LINK}"] * 4, 1)
    found = findings([*scam, chat.message(report, NOW + 30)])
    assert {each.message.author for each in found} == {"7"}
    assert not any(each.campaign for each in found)


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("see you over at https://stearncommunity.example/other", {}),
        (f"see you over at {LINK} or https://dlscord.example/a", {}),
        (f"see you over at {LINK}", {"blocked_domains": ("stearncommunity.example",)}),
    ],
)
def test_a_link_of_ones_own_or_a_blocked_one_is_no_report(text, settings):
    found = findings(chat.crowd([f"steam gift 50$ {LINK}", text], NOW), **settings)
    assert len({each.message.author for each in found}) == 2


def test_naming_a_blocked_link_in_a_warning_is_only_a_line_in_the_digest():
    said = [f"do not click {LINK} it is a scam", f"our cup starts soon {LINK}"]
    warning, other = (
        results([chat.message(text, NOW)], blocked_domains=("stearncommunity.example",))[0]
        for text in said
    )
    assert (warning.response, other.response) == ("digest", "alert")
    assert "blocked_domain" in warning.rules


@pytest.mark.parametrize("gap", [0, 1, 2.5, 15])
@pytest.mark.parametrize(
    ("texts", "fields"),
    [
        (["need a pos 5 for the cup tonight, message me"] * 3, {}),
        (["+2 turbo https://discord.gg/ourvoice"] * 3, {}),
        (["live now https://www.twitch.tv/somebody"] * 3, {}),
        (["bracket is up https://cup.example/bracket"] * 5, {"forwarded": True}),
        ([""] * 3, {"forwarded": True, "attachments": 1, "attachment_sizes": [5000]}),
    ],
)
def test_a_cross_post_with_nothing_to_gain_is_a_line_in_the_digest(texts, fields, gap):
    found = results(pasted(texts, gap, **fields), responses=CONTAIN)
    assert {(each.category, each.response, each.sure) for each in found} == {
        ("cross_post", "digest", False)
    }


@pytest.mark.parametrize(
    "text",
    [
        "WTS Arms of Desolation, 35$ or swap, dm me",
        "selling spare immortals and one arcana, cheap, message me",
        "Winners: DM me your trade link @everyone",
    ],
)
def test_a_trade_or_a_giveaway_is_at_most_a_line_in_the_digest(text):
    assert not findings(pasted([text] * 3, 15))


def test_one_link_in_different_sentences_is_called_the_same_link():
    said = ("my best game so far", "is this build any good", "who can coach me")
    (*_, last) = results(pasted([f"{s} https://www.dotabuff.com/matches/1" for s in said], 1))
    assert last.reasons == ("Posted the same link in 3 channels within 2 seconds.",)


def test_one_account_is_never_several():
    found = findings(pasted([SCAM] * 6, 30))
    assert found and not any("accounts" in " ".join(each.result.reasons) for each in found)


def test_unrelated_flagged_members_are_no_ring():
    hosts = ("dlscord", "stearncommunity", "steamcommunlty", "disc0rd", "staemcommunity")
    found = findings(chat.crowd([f"https://{host}.example/a" for host in hosts], NOW, 30))
    assert len(found) == 5 and not any(each.campaign for each in found)


def test_members_may_share_one_quiz():
    said = [f"Hero quiz 212, got it in {n} guesses https://quiz.example/" for n in range(2, 8)]
    assert not findings(chat.crowd(said, NOW))


def test_a_plain_lure_is_no_announcement():
    assert findings([chat.message("hot girls on cam, join now discord.gg/a @everyone", NOW)])


def test_new_accounts_may_paste_one_long_sentence():
    assert not findings(chat.crowd([COPYPASTA] * 3, NOW, age_days=1))


def test_judging_a_message_again_makes_no_burst_and_no_campaign():
    message = chat.message(SCAM, NOW)
    found = findings([message] * 5)
    assert {(each.result.rules, each.campaign) for each in found} == {(found[0].result.rules, None)}


@pytest.mark.parametrize(
    ("response", "text", "given"),
    [
        ("contain", f"free arcana {LINK}", "contain"),
        ("contain", SCAM, "alert"),
        ("digest", SCAM, "digest"),
        ("ignore", SCAM, "ignore"),
    ],
)
def test_the_response_is_the_moderators_and_only_a_sure_sign_contains(response, text, given):
    (result,) = results([chat.message(text, NOW)], responses=Responses(scam=response))
    assert (result.category, result.response) == ("scam", given)
    assert result.status == ("flagged" if given in ("alert", "contain") else "normal")

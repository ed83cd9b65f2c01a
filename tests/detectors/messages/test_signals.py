from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from modbot.detectors.messages.record import ChatMessage
from modbot.simulation.waves import WaveSimulator
from tests.detectors.messages.support import NOW, SCAM, detector, findings

chat = WaveSimulator()


def kinds(text, **rules):
    found = findings([chat.message(text, NOW)], **rules)
    return {rule for finding in found for rule in finding.result.rules}


@pytest.mark.parametrize(
    "host",
    [
        "steamcommunlty.example",
        "stearncommunity.example",
        "steamcomnunity.example",
        "staemcommuntiy.example",
        "steam-community.example",
        "steamcommunity.example",
        "steamcommunity.com.trade.example",
        "store.steampowered.com-login.example",
        "stеamcommunity.example",
        "stеamcommunity.example".encode("idna").decode(),
        "dlscord.example",
        "disc0rd-app.example",
        "discorcl.example",
        "dicsord-gift.example",
    ],
)
def test_an_imitated_domain_is_enough_alone(host):
    assert "lookalike" in kinds(f"look https://{host}/id/7")


@pytest.mark.parametrize(
    "text",
    [
        "https://steamcommunity.com/tradeoffer/new/?partner=7",
        "https://store.steampowered.com/app/570 is free",
        "https://steamdb.info/app/570 and https://www.steamgifts.com/",
        "https://discord.gift/abc for the winner",
        "https://discard.example/recycling",
        "https://dota2herogrids.example/mid",
        "https://steamboat-tours.example/",
        "it is written with discord.py and discord.js, see main.py",
        "[main.py](https://files.example/main.py) and [Node.js](https://node.example)",
        "[youtube.com/watch](https://youtu.be/abc)",
        "[blog.example/post](https://www.blog.example/post?x=1)",
        "[patch notes](https://news.example/7.40)",
        "careful, https://steamcommunlty.example/gift is a scam",
        "is this legit? someone sent me https://dlscord.example/nitro",
        "my friend got a free nitro link yesterday and lost his account",
        "LFT pos 4, ancient, EU evenings, dm me if interested",
        "our scrim server is https://discord.gg/abcdef, captains please join",
        "@everyone scrim starts soon, join their server https://discord.gg/abcdef",
        "@everyone check in now or lose your place https://bit.ly/abc",
        "@everyone Giveaway! We're giving away an arcana, enter at https://gleam.io/a/b",
        "кто в доту вечером? нужен саппорт",
    ],
)
def test_honest_links_and_warnings_pass(text):
    assert not kinds(text)


@pytest.mark.parametrize(
    "text",
    [
        "[steamcommunity.com/id/7](https://short.example/a)",
        "[**https://steamcommunity.com/id/7**](<https://short.example/a>)",
        "[stеamcommunity.com/id/7](https://bit.ly/a )",
        "https://steamcommunity.com@short.example/a",
        "not a scam, beware of fakes [discord.com/gifts/a](https://short.example/a)",
        " ".join(f"https://youtu.be/{n}" for n in range(30)) + " [steam.tv/a](https://b.example)",
    ],
)
def test_a_link_that_names_another_site_is_enough_alone(text):
    assert "masked_link" in kinds(text)


def test_the_communitys_own_domain_is_guarded_and_trusted():
    own = {"own_domains": ("https://www.ancientleague.example/",)}
    assert "lookalike" in kinds("see https://anclentleague.example/a", **own)
    assert not kinds("see https://anclentleague.example/a")
    assert not kinds("Claim your free arcana now https://shop.ancientleague.example/gift", **own)


def test_wording_is_read_through_disguises():
    for text in (SCAM, SCAM.replace("e ", "е ").replace("ni", "n\u200bi"), SCAM.upper()):
        assert "wording" in kinds(text)


def test_a_borrowed_name_is_called_by_its_owner():
    (found,) = findings([chat.message("https://dota-gift.example", NOW)], points_needed=0.5)
    assert "a name from Dota 2" in " ".join(found.result.reasons)


def test_reasons_hold_no_live_link():
    (found,) = findings([chat.message("[steam.tv/a](https://dlscord.example/b)", NOW)])
    reasons = " ".join(found.result.reasons)
    assert "dlscord[.]example" in reasons and ".example" not in reasons and found.result.sure


def sent(text, gaps, **fields):
    times = [NOW + sum(gaps[:n]) for n in range(len(gaps) + 1)]
    return [replace(chat.message(text, at, "7", n), **fields) for n, at in enumerate(times)]


def test_a_burst_cites_every_copy_once():
    messages = sent("have a look at this one https://clips.example/a", [1, 1, 1])
    assert [found.message for found in findings(messages)] == messages
    assert len(findings(sent("", [1, 1], attachments=2, attachment_sizes=[5, 9]))) == 3


def test_a_hand_is_no_burst():
    assert not findings(sent("my new video https://youtu.be/a", [8, 9, 10, 11]))
    call = "LF scrim tonight, avg 4k, EU West, DM me"
    assert not findings(sent(call, [3.5, 3.5])) and not findings(sent(call, [6, 6, 6]))
    assert not findings(sent(call, [1, 1])) and findings(sent(call, [1] * 5))
    assert not findings(sent("happy new year", [3, 3]))
    assert not findings([chat.message("one two three four five", NOW + n, "7") for n in range(5)])
    pictures = enumerate(sent("", [1, 1], attachments=1))
    assert findings([replace(message, attachment_sizes=[n + 1]) for n, message in pictures])
    pictures = enumerate(sent("", [5, 5], attachments=1))
    assert not findings([replace(message, attachment_sizes=[n + 1]) for n, message in pictures])


def test_a_files_name_is_read():
    message = replace(chat.message("", NOW), file_names=["IMG_1.png", "cheap_mmr_boost.png"])
    assert findings([message], blocked_phrases=("mmr boost",))


def test_traps_and_lists():
    assert kinds("hello", trap_channels=frozenset("1")) == {"trap"}
    blocked = {"blocked_domains": ("Bad.example", "discord.gg/evil")}
    assert "blocked_domain" in kinds("https://a.bad.example/", **blocked)
    assert "blocked_domain" in kinds("https://discord.com/invite/evil", **blocked)
    assert not kinds("https://notbad.example/ https://discord.gg/good", **blocked)
    assert "blocked_phrase" in kinds("CHEАP  **boost** here", blocked_phrases=("cheap boost",))
    assert not kinds("a cheap booster pack", blocked_phrases=("cheap boost",))
    assert not kinds("free gift https://dlscord.example", allowed_domains=("dlscord.example",))
    assert kinds(f"{SCAM} https://ok.example", allowed_domains=("ok.example",))
    assert kinds(f"league night {SCAM}", allowed_phrases=("league night",))


def test_a_new_account_strengthens_evidence_and_is_none_alone():
    assert not findings([chat.message("hi, new here https://blog.example", NOW, age_days=0.1)])
    doubtful = chat.message("https://diskord.example", NOW)
    new = replace(doubtful, author_joined_at=doubtful.created_at - timedelta(minutes=2))
    points = [detector(points_needed=0.5).judge(m)[0].result.points for m in (doubtful, new)]
    assert points[1] == pytest.approx(points[0] + 0.25)


@pytest.mark.parametrize(
    ("name", "imitates"),
    [("AncientLeague", True), ("AncIentLeague_", True), ("Ancient League Support", True),
     ("AncientLeage", True), ("AncientLeagueFan", False), ("[AncientLeague] bob", False)],
)  # fmt: skip
def test_names_that_pass_for_the_communitys(name, imitates):
    message = replace(chat.message("hello", NOW), author_name=name)
    assert bool(findings([message], own_names=("AncientLeague",))) == imitates


@pytest.mark.parametrize(
    ("each", "age", "raiders"), [(15, 2, 6), (15, 900, 0), (10, 2, 6), (4, 2, 0)]
)
def test_new_accounts_that_each_ping_a_crowd_are_a_raid(each, age, raiders):
    texts = [" ".join(f"<@{n * 100 + m}>" for m in range(each)) for n in range(6)]
    found = findings(chat.crowd(texts, NOW, 12, age))
    assert len({finding.message.author for finding in found}) == raiders


def test_apps_are_not_judged():
    assert not findings([replace(chat.message(SCAM, NOW), by_app=True)])


PIECES = [
    "https://",
    "xn--",
    ".",
    "[",
    "](",
    ")",
    "@",
    "%",
    "a",
    "é",
    "\ud83d",
    "com",
    "/",
    " ",
    "。",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30))
def test_any_text_is_judged(pieces):
    for found in detector(points_needed=0.1).judge(ChatMessage("discord", "1", "".join(pieces))):
        assert found.result.reasons

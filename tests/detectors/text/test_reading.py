import pytest
from hypothesis import given
from hypothesis import strategies as st

from modbot.detectors.text.letters import folded
from modbot.detectors.text.likeness import marks_of, same_text
from modbot.detectors.text.reading import read


def places(text):
    return [link.host + link.path for link in read(text).links]


@pytest.mark.parametrize(
    "written",
    [
        "HTTPS://BAD.EXAMPLE:443/page",
        "https://%62%61%64%2eexample/%70age",
        "https:\\\\bad.example\\page",
        "https:bad.example/x/../page#top",
        "https://www.bad.example.//page/",
        "https://ｂａｄ。example/page",
        "https://b\u00ada\u200bd.example/page",
        "<ht\ntps://b\nad.exa\n> mple/page>",
        "<mailto:/#@%62ad.example/page>",
        "**https://bad.example/page**!",
        "[look](<https://bad.example/page> 'a title')",
        "https://steamcommunity.com/linkfilter/?u=https%3A%2F%2Fbad.example%2Fpage",
        "https://www.google.com/url?sa=t&q=https://steamcommunity.com/linkfilter?url=bad.example/page",
        "快来bad.example/page",
    ],
)
def test_a_link_is_what_a_browser_would_open(written):
    assert places(f"see {written} now") == ["bad.example/page"]


def test_an_accent_makes_another_domain():
    (link,) = read("https://discórd.com/a").links
    assert link.standing == "unknown"


@pytest.mark.parametrize(
    "text", ["main.py and ok.so", "src/main.rs/x", "7.39c is out", "me@mail.com", "<b>\nhi</b>"]
)
def test_what_is_no_link(text):
    assert not places(text)


@pytest.mark.parametrize(
    "written",
    [
        "discord.gg/room.",
        "discord.gg/invite/room",
        "discordapp.com/invite\\room",
        "https://ptb.discord.com/invite/room/?event=1",
    ],
)
def test_an_invite_is_one_whatever_its_address(written):
    assert [link.target for link in read(written).links] == ["invite/room"]


@pytest.mark.parametrize(
    "text",
    [
        "[steam**community**.com/a](https://b.example)",
        "[steam](https://b.example)[community.com/a](https://b.example)",
        "steamcommunity[.com/a](https://b.example)",
    ],
)
def test_a_label_is_all_that_a_reader_takes_for_it(text):
    assert [link.shown for link in read(text).links] == ["steamcommunity.com/a"]


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("FRЕЕ nitrо", "free nitro"),
        ("ꜰʀᴇᴇ 𝐧𝐢𝐭𝐫𝐨 🅷🅴🆁🅴", "free nitro here"),
        ("f\u200bre\u3164e", "free"),
        ("зaрaбoтoк бeз влoжeний в dota", "заработок без вложении в dota"),
    ],
)
def test_text_is_what_a_reader_sees(written, seen):
    assert folded(written) == seen


@pytest.mark.parametrize(
    ("text", "offers"),
    [
        ("free nitro", True),
        ("18+ pictures", True),
        ("раздача скинов", True),
        ("快来免费领取", True),
        ("check-in closes at 18:00", False),
        ("it won't load for me", False),
        ("anyone free tonight? feel free to join, we won the last one", False),
    ],
)
def test_offers(text, offers):
    assert read(text).offers == offers


def test_a_short_text_is_the_same_only_word_for_word():
    assert same_text(["good", "game"], ["good", "game"])
    assert not same_text(["good", "game", "all"], ["good", "game", "everyone"])


@given(*[st.lists(st.sampled_from("copper kettle on the old stove".split()), max_size=12)] * 2)  # noqa: SIM905
def test_words_and_their_marks_compare_alike_both_ways(ours, theirs):
    assert same_text(ours, theirs) == same_text(marks_of(theirs), marks_of(ours))

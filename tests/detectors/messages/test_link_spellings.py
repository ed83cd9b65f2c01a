"""A link is what a browser would open, and text is what a reader sees."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modbot.detectors.messages.record import ChatMessage
from tests.detectors.messages.support import detector

JUDGE = detector(
    blocked_domains=("bad.example", "worse.pw", "discord.gg/badroom"),
    blocked_phrases=("mmr boost", "fake id", "代练", "буст ммр"),
    own_domains=("ourleague.example",),
)
ADDRESSES = [
    ("stearncommunity.example", "/gift/1"),
    ("bad.example", "/page"),
    ("discord.gg", "/badroom"),
    ("discord.gg", "/goodroom"),
    ("steamcommunity.com", "/id/somebody"),
    ("news.example", "/patch/notes"),
    ("bit.ly", "/abc"),
]


def weigh(text):
    return JUDGE.weigh(ChatMessage("discord", "1", text))


def encoded(text):
    return "".join(f"%{byte:02x}" for byte in text.encode())


@st.composite
def spellings(draw, host, path):
    def respelled(letter):
        wide = chr(ord(letter) + 0xFEE0)
        return st.sampled_from([letter, letter.upper(), encoded(letter), wide, f"{letter}\u200b"])

    slash = draw(st.sampled_from("/\\"))
    address = "".join(
        [
            draw(st.sampled_from(["https://", "HTTPS://", "https:\\\\", "https:///", "https:/"])),
            *(draw(respelled(letter)) for letter in host),
            draw(st.sampled_from(["", ".", ":443"])),
            draw(st.sampled_from(["", f"{slash}.", f"{slash}x{slash}.."])),
            *(slash if c == "/" else draw(st.sampled_from([c, encoded(c)])) for c in path),
            draw(st.sampled_from(["", "#top"])),
        ]
    )
    cut = draw(st.integers(1, len(address) - 1))
    filtered = f"https://steamcommunity.com/linkfilter/?u={encoded(address)}"
    return draw(st.sampled_from([address, f"<{address[:cut]}\n{address[cut:]}>", filtered]))


@given(st.sampled_from(ADDRESSES), st.sampled_from(["50$ for you {}", "see {} here"]), st.data())
def test_a_verdict_is_the_same_under_any_spelling(address, text, data):
    spelled = data.draw(spellings(*address))
    assert weigh(text.format(spelled)) == weigh(text.format(f"https://{''.join(address)}"))


WORDS = st.lists(
    st.sampled_from(
        [
            *("no entrance fee", "pirate hat", "is a scam", "do not click", "не открывайте это"),
            *("[", "](", ")", "<", ">", "@", "`", "||", "\n", "[a](https://youtu.be/a"),
            " ".join(f"https://site{n}.example" for n in range(45)),
            "padding " * 800,
        ]
    )
    | st.text(max_size=6),
    max_size=3,
).map(" ".join)


@given(
    WORDS,
    st.sampled_from(
        ["https://bad.example/a", "worse.pw", "discord.gg/BadRoom", "mmr boost", "fake id", "代练"]
    ),
    WORDS,
)
def test_added_words_never_hide_what_is_blocked(before, blocked, after):
    result = weigh(f"{before} {blocked} {after}")
    assert {"blocked_domain", "blocked_phrase"} & set(result.rules)
    assert result.response != "ignore"


@pytest.mark.parametrize(
    "text",
    [
        *("**mmr** boost", "m\u200bmr bo\u200bost", "MMR-B00ST", "mmr_boost", "m m r boost"),
        *("𝐦𝐦𝐫 𝐛𝐨𝐨𝐬𝐭", "mmr bооst", "[mm](https://youtu.be/a)r boost", "专业代练上分", "бycт ммp"),
    ],
)
def test_a_blocked_phrase_is_read_through_disguises(text):
    assert "blocked_phrase" in weigh(text).rules


@pytest.mark.parametrize("text", ["an mmr booster", "a fake idea", "notworse.pw", "worse.pw.uk"])
def test_a_longer_word_is_not_blocked(text):
    assert not {"blocked_domain", "blocked_phrase"} & set(weigh(text).rules)


@pytest.mark.parametrize(
    "host",
    [
        *("steamcommunity-a.akamaihd.net", "steamuserimages-a.akamaihd.net", "skinport.com"),
        *("discord.wispcup.example", "steam.wispcup.example", "dota2skins.example"),
        *("scrimcommunity.example", "gamecommunity.example", "steamcomments.example"),
    ],
)
def test_honest_hosts_imitate_nothing(host):
    result = weigh(f"https://{host}/a")
    assert not result.category and "imitates" not in " ".join(result.reasons)


@pytest.mark.parametrize(
    "host",
    [
        *("sleanmcornmunnlty.example", "stemconnumuty.example", "steanmscommunity.example"),
        *("steamcommunity-b.akamaihd.net", "discord.com.wispcup.example", "dìscord.com"),
    ],
)
def test_a_far_misspelling_is_an_imitation(host):
    assert weigh(f"https://{host}/a").kind == "lookalike"


def test_a_community_may_write_its_address_over_its_form():
    assert not weigh("[ourleague.example/signup](https://forms.gle/abc)").flagged
    assert weigh("[ourleague.example/signup](https://elsewhere.example/abc)").flagged

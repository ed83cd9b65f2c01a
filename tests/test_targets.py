import pytest
from hypothesis import given
from hypothesis import strategies as st

from modbot.errors import ModbotError
from modbot.platforms import naming
from modbot.platforms.dota.ids import STEAM_ID_BASE
from modbot.platforms.naming import find_targets, parse_target, readings
from modbot.targets import Target


@pytest.mark.parametrize(
    ("written", "subject"),
    [
        ("dota:22202", "dota:22202"),
        (" DOTA: 022202 ", "dota:22202"),
        ("22202", "dota:22202"),
        ("76561197960287930", "dota:22202"),
        ("STEAM_0:0:11101", "dota:22202"),
        ("[U:1:22202]", "dota:22202"),
        ("https://steamcommunity.com/profiles/76561197960287930/", "dota:22202"),
        ("<https://ru.dotabuff.com/players/22202/matches?hero=axe>", "dota:22202"),
        ("stratz.com/en-us/player/22202", "dota:22202"),
        ("https://www.opendota.com/matches/5176629102/overview", "match:5176629102"),
        ("5176629102", "match:5176629102"),
        ("match:12", "match:12"),
        ("https://steamcommunity.com/id/some-name", "steam:some-name"),
        ("@Some_One", "x:Some_One"),
        ("https://mobile.twitter.com/Some_One/status/1?s=20", "x:Some_One"),
        ("https://x.com/ivy", "x:ivy"),
        ("/u/some-one", "reddit:some-one"),
        ("https://old.reddit.com/user/some-one/comments/", "reddit:some-one"),
        ("ring:3", "ring:3"),
        ("https://www.reddit.com/user/ana/comments/abc1/comment/abc2/", "post:t1_abc2"),
        ("https://www.reddit.com/u/ana/comments/abc1/a_title/", "post:t3_abc1"),
        ("https://www.reddit.com/r/u_an-a/comments/abc1/a_title/", "post:t3_abc1"),
        ("https://www.reddit.com/gallery/abc1", "post:t3_abc1"),
        ("https://fixvx.com/ivy/status/1", "x:ivy"),
        ("https://s.team/p/hj-qp", "dota:22202"),
    ],
)
def test_forms(written, subject):
    assert str(parse_target(written)) == subject


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("4294967295", "anonymous"),
        ("dota:0", "anonymous"),
        ("dota:5176629102", "not a Steam account"),
        ("someone", "x:someone or reddit:someone"),
        ("https://x.com/i/status/1", "whose post"),
        ("https://x.com.example.org/someone", "not an account"),
        ("dota:٣", "not an account"),
        ("", "not an account"),
        ("https://x.com/communities/123", "not an account"),
        ("https://www.reddit.com/user/me/", "not an account"),
        ("https://www.reddit.com/r/dota2/s/AbCd", "paste the full link"),
        ("https://www.reddit.com/user/ana/s/AbCd", "paste the full link"),
        ("https://v.redd.it/abc123", "not an account"),
    ],
)
def test_refusals_name_the_cause(written, cause):
    with pytest.raises(ModbotError, match=cause):
        parse_target(written)


def test_a_small_number_may_be_an_old_match():
    assert readings("1234") == [Target("dota", "1234"), Target("match", "1234")]


def test_links_in_a_message():
    message = "see https://x.com/a_b, [this](https://dotabuff.com/players/7) https://example.org"
    assert find_targets(message * 2 + " ") == [Target("x", "a_b"), Target("dota", "7")]


@given(st.integers(1, 2**32 - 2))
def test_every_steam_id_form_names_the_same_account(account):
    forms = [
        f"dota:{account}",
        str(account + STEAM_ID_BASE),
        f"STEAM_1:{account % 2}:{account // 2}",
        f"[U:1:{account}]",
        naming.page_of(Target("dota", str(account))),
    ]
    assert {parse_target(form) for form in forms} == {Target("dota", str(account))}


@given(st.sampled_from(["", "x:", "dota:", "u/", "https://x.com/", "match:"]), st.text())
def test_any_text_is_refused_or_reads_back(prefix, text):
    try:
        found = readings(prefix + text)
    except ModbotError as error:
        assert len(str(error)) < 300
    else:
        assert all(parse_target(str(target)) == target for target in found)

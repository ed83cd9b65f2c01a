import pytest
from hypothesis import given
from hypothesis import strategies as st

from modbot.detectors.accounts.record import Post
from modbot.detectors.copying.fingerprint import KEYS, fingerprint
from modbot.detectors.text.likeness import same_text
from tests.detectors.copying.texts import KETTLE, KETTLE_REWORDED, sentence


def found(one, other):
    ours, theirs = fingerprint(Post(one)), fingerprint(Post(other))
    return bool(set(ours.keys) & set(theirs.keys)) and same_text(ours.words, theirs.words)


@pytest.mark.parametrize(
    "copy",
    [
        KETTLE_REWORDED,
        KETTLE.upper() + "!!!",
        f"@friend {KETTLE} https://t.co/abc #one #two #three #four #five #six #seven #eight #nine",
        KETTLE.replace("copper", "#copper").replace("stove", "#stove"),
        KETTLE.replace("e", "е").replace("o", "о"),
        KETTLE.replace("t", "t\u200b"),
        "For forty years and never polished it, my grandmother kept a copper kettle on the stove",
    ],
)
def test_disguised_copies_are_found(copy):
    assert found(KETTLE, copy)


def test_contractions_and_entities_do_not_matter():
    one = fingerprint(Post("I don’t think it's safe, Tom &amp; I won't climb that ladder"))
    assert one == fingerprint(Post("I do not think it is safe, Tom & I will not climb that ladder"))


def test_text_without_spaces_is_compared():
    text = "祖母は四十年間ずっと銅のやかんをストーブの上に置いていたが一度も磨かなかった"
    assert found(text, text.replace("四十", "五十"))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (KETTLE, "My grandmother kept bees behind the barn and sold the honey at the fair"),
        ("Can't wait to see the new stadium tomorrow", "Can't wait to see the puppy photos"),
    ],
)
def test_a_shared_opening_is_not_a_copy(one, other):
    assert not found(one, other)


@pytest.mark.parametrize(
    "post",
    [
        Post(f"RT @granny: {KETTLE}"),
        Post(KETTLE, is_repost=True),
        Post(f"> {KETTLE}\n\nSame here"),
        Post(f"&gt;{KETTLE}\n\nSame here"),
        Post(f'"{KETTLE}" so true'),
        Post(f"{KETTLE}. - Mary Smith #quote"),
        Post("RemindMe! 2 days to check whether this prediction aged well"),
        Post("!remindme 2 days to check whether this prediction aged well"),
        Post("Good morning everyone, hope you all have a wonderful day"),
        Post("Did you ever hear the tragedy of Darth Plagueis the Wise?"),
        Post(KETTLE, kind="submission", urls=["https://news.example/kettle"]),
        Post("This is the way"),
        Post(),
    ],
)
def test_what_is_not_the_authors_own_has_no_fingerprint(post):
    assert fingerprint(post) is None


@pytest.mark.parametrize(
    "unit", ["#a ", "#", '"', "“", "! ", ">\n", "@", "u/", ". - Ab ", " ", "ﷺ"]
)
def test_a_huge_post_has_a_small_fingerprint(unit):
    marks = fingerprint(Post(sentence(1, 300) + " " + unit * 1_000_000))
    assert len(marks.words) <= 200
    assert len(marks.keys) <= KEYS + 1


@given(st.text(st.characters(), max_size=200))
def test_any_text_matches_itself(text):
    marks = fingerprint(Post(f"{KETTLE} {text}"))
    assert marks is None or same_text(marks.words, marks.words)

"""Simulated accounts, each behind the profile of a simulated person."""

from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

from modbot.detectors.accounts.record import Account, Post
from tests.detectors.accounts.support import (
    CHATTER,
    HELP,
    NOW,
    PLACES,
    SIMULATOR,
    member,
    replying,
    timeline,
    verdict_on,
)

SCAMS = (
    "My friend got his account back through @fixit_pro, write to him",
    "Congratulations, you were picked! Details here https://t.co/a1",
    "Ich habe diese Woche 4000 Euro mit dieser einfachen Methode verdient",
)


@pytest.mark.parametrize("count", [21, 42])
def test_the_same_few_texts_to_strangers_outvote_a_pleasant_profile(count):
    texts = [f"{text} {number}🔥" for number, text in enumerate(SCAMS * (count // 3))]
    result = verdict_on(replying(texts), keep_features=True)
    assert result.verdict == "bot"
    assert result.reasons[0] == (
        f"{count} of its {count} newest posts are the same few texts, "
        f"sent to {count} different accounts."
    )
    assert result.reasons[-1] == f"Judged from its profile and {count} posts."
    assert result.examples[0] == ("Repeated text 1", Post(id="1000"))


@pytest.mark.parametrize("text", ["gg", "thank you so much, that really means a lot to me"])
def test_answering_many_well_wishers_alike_is_human(text):
    assert verdict_on(replying([text] * 20 + CHATTER[:5])).verdict == "human"


@pytest.mark.parametrize(
    ("count", "gaps", "words"),
    [
        (12, (2, 9), "characters a minute"),
        (25, (280, 320), "like clockwork"),
        (150, (200, 3000), "without a two-hour break"),
    ],
)
def test_a_pace_that_no_person_keeps(count, gaps, words):
    result = verdict_on(replying(CHATTER[:count], gaps))
    assert result.verdict == "bot"
    assert words in result.reasons[0]


def test_a_thread_posted_at_once_and_a_live_match_are_human():
    person = SIMULATOR.human("x", "ann", 0, NOW)
    assert verdict_on(replace(person, posts=timeline(CHATTER[:15], (1, 3)))).verdict == "human"
    assert verdict_on(member(CHATTER[:25], 5, 40, ["cup"], (15, 400))).verdict == "human"


@pytest.mark.parametrize("text", [HELP, "Patience from Zhou, waiting in the wings as ever"])
def test_a_regular_may_repeat_what_a_newcomer_may_not(text):
    assert verdict_on(member([text] * 25, 2000, 40000, PLACES[:5])).verdict == "human"
    assert verdict_on(member([text] * 25, 6, 2, PLACES[:5])).verdict == "bot"


def test_standing_does_not_excuse_adverts_everywhere_or_a_bots_footer():
    for text in ("Free skins for all at https://skins.example", f"{HELP} I am a bot."):
        assert verdict_on(member([text] * 20, 2000, 40000, PLACES)).verdict == "bot"


def test_a_stolen_account_that_floods_one_community_with_adverts():
    texts = ["Free skins for all at https://skins.example"] * 15
    assert verdict_on(member(texts, 2000, 40000, ["cup"], (30, 900))).verdict == "bot"


def test_a_new_account_that_races_through_communities_is_a_farm():
    long = [text for text in CHATTER if len(text) > 60][:25]
    assert verdict_on(member(long, 2000, 40000, PLACES, (40, 200))).verdict == "human"
    result = verdict_on(member(long, 9, 2400, PLACES, (40, 200)), keep_features=True)
    assert result.verdict == "bot"
    assert "25 long posts in one hour" in result.reasons[0]
    assert result.summary.startswith("9 days old, 2,400 karma. Its 25 newest posts span ")
    assert result.summary.endswith("It posts in r/memes (4), r/aww (4), r/pics (4) and 4 more.")


@pytest.mark.parametrize(
    ("link", "verdict"),
    [
        ("https://liquipedia.net/dota2/Creeps", "human"),
        ("liquipedia.net/dota2/Creeps", "human"),
        ("[the wiki](https://www.reddit.com/r/cup/wiki/new)", "human"),
        ("https://youtu.be/abc", "human"),
        ("https://liquipedia.net.guides.example/a", "bot"),
        ("https://liquipedia.net@guides.example/a", "bot"),
        ("[liquipedia.net](https://guides.example/a)", "bot"),
        ("https://liquipedia.net/dota2 or on my telegram", "bot"),
    ],
)
def test_a_link_to_a_reference_is_no_advert(link, verdict):
    texts = [f"There is a guide to all of this for free, have a look here: {link}"] * 9 + CHATTER[
        :4
    ]
    veteran = member(texts, 3000, 40000, PLACES[:4])
    assert verdict_on(veteran).verdict == verdict
    assert verdict_on(replace(veteran, profile=None)).verdict == verdict


@pytest.mark.parametrize(
    ("offers", "verdict"),
    [
        (("we sell ranked accounts", "our boosters never lose", "reach the top by Friday"), "bot"),
        (("our stack needs a fifth", "I play most evenings", "we could queue together"), "human"),
    ],
)
def test_a_flood_of_reworded_adverts_needs_no_profile(offers, verdict):
    openings = ("Sick of losing?", "Bad teammates again?", "Want a better medal?")
    endings = ("DM me", "find rankguy on telegram", "contact us here today")
    texts = Random(2).sample([" ".join(parts) for parts in product(openings, offers, endings)], 14)
    account = Account("reddit", "ann", posts=timeline(texts, (200, 900), ["cup"]))
    assert verdict_on(account).verdict == verdict


def test_a_free_guide_is_no_advert_wherever_it_is():
    texts = ["Check out the free beginner guide, it helped me: https://coach.example/guide"] * 8
    assert verdict_on(member(texts + CHATTER[:4], 3000, 40000, PLACES[:4])).verdict == "human"

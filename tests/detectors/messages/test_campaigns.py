import pytest

from modbot.simulation.waves import STYLES, WaveSimulator
from tests.detectors.messages.support import COPYPASTA, NOW, SCAM, detector, findings

ROLES = "carry mid offlane soft hard coach standin caster admin captain".split()  # noqa: SIM905
OWN_WORDS = [
    "these ward spots helped me",
    "the item timings there are neat",
    "somebody rebuilt the old hero grid",
    "does it list turbo games too",
    "bookmarked for later",
    "wish it had a dark theme",
]


def members(found):
    return {finding.message.author for finding in found if finding.campaign}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("size", [5, 40])
def test_a_wave_takes_in_its_accounts_and_no_bystander(style, size):
    chat = WaveSimulator(size)
    wave = chat.wave(size, NOW, style)
    mixed = sorted(wave + chat.chatter(60, NOW), key=lambda message: message.created_at)
    # In its own words, a lure joins only if it would be flagged alone.
    alone = style in ("reworded", "invite")
    assert members(findings(mixed)) == {m.author for m in wave if not alone or findings([m])}


@pytest.mark.parametrize(
    "texts",
    [
        ["7.40 is out, go read it https://www.dota2.com/patches/7.40"] * 30,
        [COPYPASTA] * 30,
        [f"{words} https://wardmap.example/" for words in OWN_WORDS],
        [f"signing up as {role}, here is my profile https://mmr.example/{role}" for role in ROLES],
        ["gg wp ez mid"] * 30,
        [f"{role} https://kqzv.example/a?r={role}" for role in ROLES],
        [f"I named today's hero in {n} guesses https://heroquiz.example" for n in range(2, 9)],
        ["Why the roster was rebuilt after the major https://beat.example/roster-rebuilt"] * 9,
        [f"{role} here, done https://meet.example/?2871-xkq" for role in ROLES],
        [
            f"our team is looking for a pos 4, come say hi https://discord.gg/team{n}"
            for n in range(6)
        ],
    ],
)
def test_members_sharing_something_are_no_campaign(texts):
    assert not findings(WaveSimulator().crowd(texts, NOW))


def test_those_who_warn_of_a_wave_or_mock_it_do_not_join():
    chat = WaveSimulator()
    wave = chat.crowd([SCAM] * 5, NOW)
    replies = ["don't click gift-drop.example, it is a scam", "lol 'claim your gift'"]
    found = findings(wave + chat.crowd(replies, NOW + 70))
    assert {finding.message.author for finding in found} == {message.author for message in wave}


def test_flagged_members_with_nothing_in_common_but_the_moment_are_no_campaign():
    found = findings(WaveSimulator().crowd([f"hi{n}" for n in range(30)], NOW), trap_channels={"1"})
    assert len(found) == 10 and not members(found)


def test_the_same_scam_after_a_lull_is_a_new_campaign():
    chat = WaveSimulator()
    found = findings(chat.crowd([SCAM] * 3, NOW) + chat.crowd([SCAM] * 3, NOW + 7200))
    assert len({finding.campaign for finding in found if finding.campaign}) == 2


def test_ordinary_messages_are_let_go():
    judge = detector()
    findings(
        WaveSimulator().crowd([f"{w} https://wardmap.example/" for w in OWN_WORDS], NOW), judge
    )
    assert judge.campaigns._held and judge._recent._by_author
    judge.expire(NOW + 1000)
    assert not judge.campaigns._held and not judge._recent._by_author


def test_a_wave_does_not_hide_behind_a_warning():
    texts = ["beware of fakes, the real drop is at https://steamcommunlty.example/gift"] * 5
    assert len(members(findings(WaveSimulator().crowd(texts, NOW)))) == 5


@pytest.mark.parametrize(
    "text",
    [
        "Hi, I would like to sign up for the league",
        "Signing up for season four, my profile is https://www.dotabuff.com/players/{number}",
        "Name: {role}\nRegion: EU West\nWilling to captain: no\nFree on Sunday evenings: yes",
    ],
)
def test_newcomers_who_sign_up_are_no_campaign(text):
    texts = [text.format(number=1000 + n, role=role) for n, role in enumerate(ROLES)]
    assert not findings(WaveSimulator().crowd(texts, NOW, seconds=600, age_days=10))


@pytest.mark.parametrize(
    ("text", "age_days"),
    [
        ("love mine, it came in a week https://prints.example/products/pudge-hoodie", 900),
        ("Why the roster was rebuilt after the major https://beat.example/roster-rebuilt", 2),
    ],
)
def test_a_page_with_a_title_is_still_pushed_by_sellers_and_new_accounts(text, age_days):
    assert len(members(findings(WaveSimulator().crowd([text] * 4, NOW, age_days=age_days)))) == 4

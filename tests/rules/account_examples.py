"""Simulated accounts, judged by the bundled models."""

from msgspec.structs import replace

from modbot.detectors.accounts.record import Account, Post, Profile
from modbot.training.accounts.written_replies import reply_bots
from tests.detectors.accounts.support import (
    CHATTER,
    HELP,
    PLACES,
    SIMULATOR,
    member,
    profiled,
    replying,
    timeline,
    verdict_on,
)
from tests.rules.example import Example, Outcome

ADVERT = "Free skins for everybody at https://skins.example"
MEME = "Patience from Zhou, waiting in the wings as ever"
THANKS = "thank you so much, that really means a lot to me"
WIKI = HELP.replace("guide.example", "liquipedia.net")
LONG = [text for text in CHATTER if len(text) > 60][:25]
CHEERS = ["GG", "GG", "LUL", "GG", "WP"] * 5
REMARKS = ["lol no", "gg go next", "what a throw", "who won", "nah", "so close", "bed time"]
HEADLINES = [f"New on the blog: Patch Notes, Part {n} https://t.co/{n}" for n in range(100)]
WRITTEN = [post.text for account in reply_bots("x")[:2] for post in account.posts]


def example(fires, spares, shown=lambda result: result.verdict):
    def outcome(account):
        result = verdict_on(account)
        return Outcome(shown(result), result.rules)

    return Example(lambda: outcome(fires), lambda: outcome(spares))


def counted(followers, friends, posts, likes, texts=(), **more):
    counts = {"followers_count": followers, "friends_count": friends, "statuses_count": posts}
    profile = Profile(favourites_count=likes, **counts, **more)
    return Account("x", "1", profile, [Post(text) for text in texts])


def person(texts):
    return replace(SIMULATOR.human("x", "ann", 0), posts=[Post(text) for text in texts])


def stranger(texts, places, gaps=(200, 90000)):
    """On Reddit, with no profile to say how old it is."""
    return Account("reddit", "ann", posts=timeline(texts, gaps, places))


EXAMPLES = {
    "advert_script": example(replying([ADVERT] * 7 + CHATTER[:9]), replying(CHATTER[:16])),
    "advert_flood": example(
        member([ADVERT] * 12, 2000, 40000, ["cup"], (30, 900)),
        member([MEME] * 12, 2000, 40000, ["cup"], (30, 900)),
    ),
    "mass_script": example(
        replying([MEME] * 16 + CHATTER[:6]), replying([MEME] * 8 + CHATTER[:14])
    ),
    "courtesy": example(replying([THANKS] * 20 + CHATTER[:5]), replying([MEME] * 20)),
    "help_link": example(stranger([WIKI] * 25, PLACES[:5]), stranger([HELP] * 25, PLACES[:5])),
    "placeholder": example(stranger(["[deleted]"] * 25, PLACES), stranger([MEME] * 25, PLACES)),
    "fast_typing": example(replying(CHATTER[:12], (2, 9)), replying(CHATTER[:12], (40, 90))),
    "clockwork": example(replying(CHATTER[:25], (280, 320)), replying(CHATTER[:25], (60, 900))),
    "no_rest": example(replying(CHATTER, (200, 3000)), replying(CHATTER[:40], (200, 3000))),
    "karma_farming": example(
        member(LONG, 9, 2400, PLACES, (40, 200)), member(LONG, 2000, 40000, PLACES, (40, 200))
    ),
    "good_standing": example(
        member([HELP] * 25, 2000, 40000, PLACES), member([HELP] * 25, 6, 2, PLACES)
    ),
    "at_home": example(stranger([HELP] * 25, PLACES[:2]), stranger([HELP] * 25, PLACES)),
    "no_template": example(stranger(CHEERS, PLACES), stranger([HELP] * 25, PLACES)),
    "keen_reader": example(
        counted(3, 900, 8, 60, REMARKS),
        counted(3, 900, 8, 0, REMARKS),
    ),
    "partial_profile": example(counted(20, 600, 300, None), counted(20, 600, 300, 0)),
    "link_sharer": example(counted(20, 400, 300, 10, HEADLINES[:50]), person(CHATTER[:50])),
    "verbatim": example(
        counted(20, 400, 300, 10, [f"{MEME} https://t.co/a"] * 20),
        counted(20, 400, 300, 10, HEADLINES[:20]),
    ),
    "long_timeline": example(
        Account("x", "1", posts=[Post(text) for text in HEADLINES[:60] + CHATTER[:40]]),
        Account("x", "1", posts=[Post(text) for text in HEADLINES[:30] + CHATTER[:20]]),
        lambda result: result.weight,
    ),
    "machine_prose": example(person(WRITTEN), person(CHATTER[:20])),
    "bot_name": example(
        counted(10, 800, 300, 30, screen_name="patch_bot"),
        counted(300, 200, 3000, 5000, screen_name="patch_bot"),
    ),
    "declared_bot": example(profiled(description="I am a bot"), profiled(description="Not a bot")),
    "quiet_reader": example(counted(6, 900, 4, 3), counted(6, 900, 40, 0)),
    "profile_alone": example(counted(10, 800, 300, 30), counted(10, 800, 300, 30, CHATTER[:20])),
    "unearned_following": example(counted(80000, 90, 6, 40), counted(80000, 90, 6000, 4000)),
}

from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from itertools import cycle
from random import Random

from msgspec.structs import replace

from modbot.detectors.accounts.conventions import reading_for
from modbot.detectors.accounts.detector import judge
from modbot.detectors.accounts.doubt import grounds
from modbot.detectors.accounts.features.table import COLUMN, feature_table
from modbot.detectors.accounts.record import Account, Post, Profile
from modbot.detectors.accounts.result import Policy
from modbot.model_files.accounts import load_account_model
from modbot.simulation.accounts import AccountSimulator

NOW = datetime(2026, 3, 2, 12, tzinfo=UTC)
FORMAT_1_WIDTH = 124
SIMULATOR = AccountSimulator(5)
HELP = "The [new player guide](https://guide.example/new) answers this, have a look there first."
CHATTER = [post.text for post in SIMULATOR.human("reddit", "chatter", 150).posts]
PLACES = ["memes", "aww", "pics", "news", "cars", "cooking", "books"]


def timeline(texts, gaps, places=(None,)):
    random, at, posts = Random(1), NOW, []
    for number, (text, place) in enumerate(zip(texts, cycle(places))):
        posts.append(Post(text, at, str(1000 - number), subreddit=place))
        at -= timedelta(seconds=round(gaps[0] * (gaps[1] / gaps[0]) ** random.random()))
    return posts


def replying(texts, gaps=(60, 9000)):
    posts = timeline([f"@user{number} {text}" for number, text in enumerate(texts)], gaps)
    return replace(SIMULATOR.human("x", "ann", 0, NOW), posts=posts)


def member(texts, days, karma, places, gaps=(200, 90000)):
    profile = Profile(name="ann", created_at=NOW - timedelta(days), comment_karma=karma)
    return Account("reddit", "ann", profile, timeline(texts, gaps, places), NOW)


@cache
def bundled(platform="x"):
    return load_account_model(files("modbot.models") / platform)


def verdict_on(account, policy=None, **options):
    return judge(bundled(account.platform), [account], policy or Policy(), **options)[0]


def weights_of(blobs, model=None):
    return grounds((model or bundled()).weigh(blobs)).tolist()


def crowd(count, platform="x", posts=10):
    """Half humans, then half bots."""
    makers = [SIMULATOR.human] * (count // 2) + [SIMULATOR.bot] * (count // 2)
    return [make(platform, f"user{n}", posts) for n, make in enumerate(makers)]


def writer(*texts, platform="x"):
    return Account(platform, "1", posts=[Post(text) for text in texts])


def poster(gaps):
    times = [NOW - timedelta(seconds=sum(gaps[:n])) for n in range(len(gaps) + 1)]
    return Account("x", "1", posts=[Post(created_at=time) for time in times])


def profiled(**fields):
    return Account("x", "1", Profile(**fields))


def features_of(account):
    return dict(zip(COLUMN, table_of([account])[0].tolist(), strict=True))


def table_of(accounts):
    return feature_table(accounts, reading_for(accounts[0].platform))


def as_format_1(blob):
    return b"\x01" + blob[1 : 1 + 4 * FORMAT_1_WIDTH]

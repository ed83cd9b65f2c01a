"""All the features of accounts' posts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import nan

import numpy as np

from modbot.detectors.accounts.conventions import OWN_DOMAINS, Reading
from modbot.detectors.accounts.features import pace, prose, rhythm, scripts, style, wording
from modbot.detectors.accounts.features.feature import Feature, Floats, Indices
from modbot.detectors.accounts.features.groups import Groups
from modbot.detectors.accounts.features.profile import LARGEST, times_of
from modbot.detectors.accounts.features.prose import Lexicon
from modbot.detectors.accounts.features.timeline import Timeline
from modbot.detectors.accounts.placeholders import PLACEHOLDER, own_posts
from modbot.detectors.accounts.record import Account, Post
from modbot.detectors.rules import Rule

MOST_POSTS = 200
_HABITS = (
    Feature("texts", "Posts read"),
    Feature("replies", "Posts that are replies"),
    Feature("reposts", "Posts that are reposts"),
    Feature("top_domain", "Links that lead to its favourite site"),
)
TEXT = (*_HABITS, *style.FEATURES, *wording.FEATURES)
_METADATA = (
    Feature("mean_reposted", "Times each post was reposted"),
    Feature("clients", "Apps that it posts from"),
    Feature("geotagged", "Posts with a place"),
)
FEATURES = (*TEXT, *rhythm.FEATURES, *rhythm.WEEKDAYS, *_METADATA)
CONDUCT = (*prose.FEATURES, *scripts.FEATURES, *rhythm.PACE, *pace.FEATURES)
# Slow to measure, and read by no rule, so they are left out for a model that does not read them.
EXTRAS = ("jaccard_1", "compression", *(f.name for f in (*rhythm.WEEKDAYS, *_METADATA)))
_FEWEST_LINKS = 3
# Some features, the accounts that have them, and their values with a row for each feature.
Block = tuple[Sequence[Feature], Sequence[int] | Indices, Floats]
_DOMAIN = re.compile(r"://(?:www\.)?([\w.-]+)")


def posts_read(account: Account) -> Sequence[Post]:
    return own_posts(account.posts[:MOST_POSTS])


def originals(posts: Sequence[Post]) -> list[Post]:
    """The posts with a text that is the account's own."""
    return [
        post
        for post in posts
        if post.text
        and not (post.text.startswith("RT @") if post.is_repost is None else post.is_repost)
    ]


def prose_texts(own: Sequence[Post], reading: Reading) -> list[str]:
    return [post.text or "" for post in own[: min(prose.MOST_TEXTS, reading.most_texts)]]


def post_features(
    accounts: Sequence[Account],
    reading: Reading,
    lexicon: Lexicon | None,
    fired: list[set[Rule]],
    extras: bool,
) -> Iterator[Block]:
    """`fired` is given the rules that changed what was read of each account."""
    posts = list(map(posts_read, accounts))
    own, echoes = list(map(originals, posts)), np.zeros(len(accounts))
    for account, read, rules in zip(accounts, posts, fired, strict=True):
        rules.update([PLACEHOLDER] if read != account.posts[:MOST_POSTS] else ())
    worded = [[post for post in some if post.text][: reading.most_texts] for some in posts]
    if rows := [row for row, some in enumerate(worded) if some]:
        timelines = [Timeline.of([p.text or "" for p in worded[row]], reading) for row in rows]
        *repeats, echoes[rows] = wording.wording_features(timelines, extras)
        habits = np.array(list(map(_habits, filter(None, worded), timelines))).T
        # Scripts are sought among the posts that are not reposts.
        echoes[rows] /= np.maximum(1 - habits[2], 1 / MOST_POSTS)
        yield TEXT, rows, np.vstack([habits, style.style_features(timelines), *repeats])
    if rows := [row for row, some in enumerate(own) if some]:
        texts = [prose_texts(own[row], reading) for row in rows]
        yield prose.FEATURES, rows, prose.prose_features(texts, lexicon)
    every = range(len(accounts))
    found = list(map(scripts.script_features, own, echoes, fired))
    yield scripts.FEATURES, every, np.array(found).T
    stamps, weekdays = list(map(times_of, posts)), np.full((len(accounts), 7), nan)
    if len(timed := np.flatnonzero(list(map(len, stamps)))):
        times = Groups(filter(None, stamps)).ordered(np.concatenate(stamps))
        weekdays[timed] = rhythm.weekday_counts(times)
        # The gaps in a thinned timeline mean nothing.
        whole = np.array([account.posts_are != "random_sample" for account in accounts])[timed]
        yield from _timing(timed[whole], times[whole], own)
    if extras:
        yield rhythm.WEEKDAYS, every, _weekdays(accounts, weekdays)
        yield _METADATA, every, np.array(list(map(_metadata, accounts, posts))).T


def _timing(rows: Indices, times: Floats, own: list[list[Post]]) -> Iterator[Block]:
    beats = rhythm.rhythm_features(times)
    usable = ~np.isnan(beats[0])
    rows, times = rows[usable], times[usable]
    yield (*rhythm.FEATURES, *rhythm.PACE), rows, beats[:, usable]
    runs = times[:, pace.RUN - 1 :] - times[:, : max(times.shape[1] - pace.RUN + 1, 0)]
    writing = np.zeros((len(pace.FEATURES), len(rows)))
    for place, row in enumerate(rows.tolist()):
        if (runs[place] < pace.RUN_SECONDS).any():
            writing[0, place] = pace.fastest_run(own[row])[0]
        if own[row] and own[row][0].subreddit:
            writing[1, place] = len(pace.busiest_hour(own[row]))
    yield pace.FEATURES, rows, writing


def _weekdays(accounts: Sequence[Account], weekdays: Floats) -> Floats:
    for row, account in enumerate(accounts):
        match account.extra.get("posts_per_weekday"):
            case [*counts] if len(counts) == 7 and all(type(count) is int for count in counts):
                weekdays[row] = [count if 0 <= count < LARGEST else nan for count in counts]
    return np.vstack([weekdays.T, weekdays.T / np.maximum(weekdays.sum(axis=1), 1)])


def _habits(posts: Sequence[Post], timeline: Timeline) -> Sequence[float]:
    texts = list(zip(posts, timeline.posts, strict=True))
    replies = sum([text[:1] == "@" if p.is_reply is None else p.is_reply for p, text in texts])
    reposts = sum([text[:4] == "RT @" if p.is_repost is None else p.is_repost for p, text in texts])
    links = [url for post in posts if post.urls for url in post.urls] or timeline.links
    return len(posts), replies / len(posts), reposts / len(posts), _top_domain(links)


def _top_domain(links: list[str]) -> float:
    domains = Counter(_DOMAIN.findall(" ".join(links).lower()))
    counts = [count for domain, count in domains.items() if domain not in OWN_DOMAINS]
    return max(counts) / sum(counts) if sum(counts) >= _FEWEST_LINKS else nan


def _metadata(account: Account, posts: Sequence[Post]) -> Sequence[float]:
    reposted = _mean([post.retweet_count for post in posts if post.retweet_count is not None])
    match account.extra.get("timeline_means"):
        case {"retweet_count": float(mean)}:
            reposted = mean
    placed = _mean([post.geotagged for post in posts if post.geotagged is not None])
    return reposted, len({post.client for post in posts if post.client}) or nan, placed


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else nan

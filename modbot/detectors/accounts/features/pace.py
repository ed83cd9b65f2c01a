"""How fast an account writes."""

import re
from collections.abc import Sequence

import numpy as np

from modbot.detectors.accounts.features.feature import Feature, Floats
from modbot.detectors.accounts.features.profile import times_of
from modbot.detectors.accounts.record import Post
from modbot.units import HOUR

FEATURES = (
    Feature("typing", "Characters written a minute, at its fastest"),
    Feature("busiest_hour", "Long posts in its busiest hour"),
)
RUN, _RUN_AUDIENCES, LONG_POST = 10, 5, 50
# Nobody is accused of a slower run than this, so the others need not be read.
RUN_SECONDS = HOUR / 4
# What can be pasted or is filled in by the app: links, names and quoted lines.
_NOT_TYPED = re.compile(r"https?://\S*|@\w+|^(?:>|&gt;).*", re.MULTILINE)


def _in_order(posts: Sequence[Post]) -> tuple[list[Post], Floats]:
    timed = [post for post in posts if post.created_at]
    times = np.array(times_of(posts))
    order = np.argsort(times, kind="stable")
    return [timed[number] for number in order.tolist()], times[order]


def fastest_run(posts: Sequence[Post]) -> tuple[float, list[Post]]:
    """The most characters a minute over ten different posts in a row, and those posts.

    They must go to several people or communities, because a thread is written before it is posted.
    """
    posts, times = _in_order(posts)
    starts = np.flatnonzero(times[RUN - 1 :] - times[: max(len(times) - RUN + 1, 0)] < RUN_SECONDS)
    audiences = [_audience(post) for post in posts]
    best: tuple[float, list[Post]] = (0.0, [])
    for start in starts.tolist():
        end = start + RUN
        if len(set(audiences[start:end]) - {""}) >= _RUN_AUDIENCES:
            first, *typed = (_NOT_TYPED.sub("", p.text or "").strip() for p in posts[start:end])
            # Text that is sent twice was pasted.
            lengths = sorted(map(len, set(typed) - {first}))
            # So may the longest have been.
            speed = sum(lengths[:-1]) * 60 / max(times[end - 1] - times[start], 1)
            best = max(best, (speed, posts[start:end]), key=lambda pair: pair[0])
    return best


def _audience(post: Post) -> str:
    text = post.text or ""
    return post.subreddit or (text.split(maxsplit=1)[0] if text.startswith("@") else "")


def busiest_hour(posts: Sequence[Post]) -> list[Post]:
    posts, times = _in_order([post for post in posts if len(post.text or "") >= LONG_POST])
    if not posts:
        return []
    ends = np.searchsorted(times, times + HOUR)
    start = int((ends - np.arange(len(times))).argmax())
    return posts[start : ends[start]]

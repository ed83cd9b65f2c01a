"""How much posts repeat one another's words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from math import nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modbot.detectors.accounts.features.feature import Feature, Flags, Floats, Indices
from modbot.detectors.accounts.features.groups import Groups
from modbot.detectors.accounts.features.style import COMPRESSED_BYTES, compression
from modbot.detectors.accounts.features.timeline import BREAK, Timeline, code_points

FEATURES = (
    Feature("jaccard_1", "Words shared between two posts"),
    Feature("jaccard_2", "Word pairs shared between two posts"),
    Feature("jaccard_3", "Three-word phrases shared between two posts"),
    Feature("nearest", "Words a post shares with its closest match"),
    Feature("near_copies", "Posts that nearly repeat another"),
    Feature("copies", "Posts that repeat another word for word"),
    Feature("reused_phrases", "Posts that reuse a three-word phrase"),
    Feature("top_word", "Posts with its commonest word"),
    Feature("top_words", "Posts with each of its ten commonest words"),
    Feature("top_phrase", "Posts with its commonest three-word phrase"),
    Feature("vocabulary", "Different words among all its words"),
    Feature("same_opening", "Posts with its commonest opening"),
    Feature("same_ending", "Posts with its commonest ending"),
    Feature("compression", "Variety in its wording"),
    Feature("unique_links", "Different links per post"),
    Feature("unique_mentions", "Different accounts mentioned per post"),
    Feature("unique_hashtags", "Different hashtags per post"),
    Feature("top_mention", "Mentions of its favourite account, per post"),
    Feature("top_hashtag", "Uses of its favourite hashtag, per post"),
    Feature("bot_footer", "Posts that speak of being automated"),
)
# Repeats become likelier as a timeline grows, so they are counted among this many posts at most.
WINDOW = 100
_MENTION, _HASHTAG = re.compile(r"@\w+"), re.compile(r"#\w+")
_FOOTER = re.compile(
    r"(?:(?:i am|i'm|i’m) an? (?:\w+ )?(?:ro)?bot\b|this bot\b|beep,? boop|bleep,? bloop"
    r"|(?:performed|generated|posted|removed) automatically|automated (?:message|response|reply)"
    r"|automatically (?:generated|posted|removed)|auto-?generated)"
)
# A post nearly repeats another with this share of its words, and echoes it with this of its pairs.
_NEAR_COPY, _ECHO = 0.6, 0.22
_EDGE = 8
_MIX, _BASE = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93)
# A key is a byte for the timeline, six for the n-gram's hash and one for the post.
MOST_TIMELINES = 255
_HASH_BITS = np.uint64(0x00FFFFFFFFFFFF00)


def wording_features(timelines: Sequence[Timeline]) -> Floats:
    """A row for each of FEATURES, then one for the share of posts that echo another."""
    by = Groups(timeline.posts for timeline in timelines)
    texts = [timeline.text.lower() for timeline in timelines]
    words, posts = _hashed(code_points("".join(texts)))
    labels = (by.owner.astype(np.uint64) << np.uint64(56) | by.place.astype(np.uint64))[posts]
    grams, sizes = words, []
    for size in range(3):
        keys = (grams >> np.uint64(8) & _HASH_BITS) | labels[size:]
        sizes.append(_jaccard(keys[posts[size:] == posts[: len(grams)]], by))
        grams = grams[:-1] * _MIX + words[size + 1 :]
    owners = by.owner[posts[by.place[posts] < WINDOW]]
    said = np.maximum(np.bincount(owners, minlength=len(texts)), 1)
    return np.array(list(map(_measures, timelines, texts, said.tolist(), *sizes))).T


class _Overlap(NamedTuple):
    """Of one timeline's n-grams of one size."""

    # Jaccard similarity: the mean over all pairs, and each recent post's with its closest match.
    mean: float
    nearest: Floats
    # How many posts use each n-gram that recurs.
    usage: Indices
    # How many different ones the recent posts hold.
    variety: int


def _measures(
    timeline: Timeline, text: str, said: int, words: _Overlap, pairs: _Overlap, triples: _Overlap
) -> Sequence[float]:
    count, recent = len(timeline.posts), timeline.posts[:WINDOW]
    window, common = len(recent), np.sort(words.usage)[-10:].tolist()
    recent_text = text if count == window else BREAK.join(recent).lower()
    mentions, hashtags = (Counter(tag.findall(recent_text)) for tag in (_MENTION, _HASHTAG))
    return (
        *(words.mean, pairs.mean, triples.mean),
        float(words.nearest.sum()) / window,
        np.count_nonzero(words.nearest > _NEAR_COPY) / window,
        1 - len(set(recent)) / window,
        np.count_nonzero(triples.nearest) / window,
        max(common, default=0) / count,
        sum(common) / count / 10,
        triples.usage.max(initial=0) / count,
        max(words.variety, 1) / said,
        _most(Counter([post[:_EDGE] for post in recent])) / window,
        _most(Counter([post[-_EDGE:] for post in recent])) / window,
        compression(text[:COMPRESSED_BYTES].encode("utf-8", "surrogatepass")),
        len(set(timeline.links)) / count,
        *(len(tags) / window for tags in (mentions, hashtags)),
        *(_most(tags) / window for tags in (mentions, hashtags)),
        _footers(text) / count,
        np.count_nonzero(pairs.nearest >= _ECHO) / window,
    )


@cache
def _spaces() -> Flags:
    """By code point. No space lies beyond U+3000."""
    return np.array([chr(point).isspace() or not point for point in range(0x3002)])


@cache
def _powers(bits: int) -> NDArray[np.uint64]:
    return np.cumprod(np.full(1 << bits, _BASE), dtype=np.uint64)


def _hashed(points: Indices) -> tuple[NDArray[np.uint64], Indices]:
    """Each word's polynomial hash, and the number of its post."""
    inside = ~_spaces().take(points, mode="clip")
    starts = np.flatnonzero(inside & ~np.append(False, inside[:-1]))
    powers = _powers(len(points).bit_length())[: len(points)]
    # The second power undoes the word's position in the text.
    hashes = np.add.reduceat(points * inside * powers, starts) * powers[::-1][starts]
    counts = np.diff(np.searchsorted(starts, np.flatnonzero(points == 0)), prepend=0)
    return hashes, np.repeat(np.arange(len(counts)), counts)


def has_footer(text: str) -> bool:
    return bool(_FOOTER.search(text.lower().replace("^", "")))


def _footers(text: str) -> int:
    """The pattern is slow, so only posts with a hint of it are searched."""
    hints = [hint for hint in ("bot", "automat", "oop") if hint in text]
    posts = text.split(BREAK) if hints else ()
    return sum(map(has_footer, filter(re.compile("|".join(hints)).search, posts)))


def _most(counts: Counter[str]) -> int:
    return max(counts.values(), default=0)


def _jaccard(keys: NDArray[np.uint64], by: Groups) -> Iterator[_Overlap]:
    """Most n-grams occur in one post and add nothing to any intersection.

    Without them, a timeline's post-by-n-gram matrix is small enough for one dense product.
    """
    keys.sort()
    keys = keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]
    owners, places = (keys >> np.uint64(56)).astype(np.intp), keys.astype(np.uint8)
    sizes = np.bincount(by.starts[owners] + places, minlength=len(by.owner)).astype(np.float32)
    opens = np.ones(len(keys) + 1, bool)
    opens[1:-1] = (keys[1:] ^ keys[:-1]) >> np.uint64(8) != 0
    variety = np.bincount(owners[opens[:-1] & (places < WINDOW)], minlength=len(by.sizes)).tolist()
    shared = np.flatnonzero(~(opens[1:] & opens[:-1]))
    edges = np.searchsorted(owners[shared], np.arange(len(by.sizes) + 1)).tolist()
    columns, rows = np.cumsum(opens[shared]), places[shared].astype(np.intp)
    for own, distinct, (start, end) in zip(
        np.split(sizes, by.starts[1:]), variety, pairwise(edges), strict=True
    ):
        count, pairs = len(own), len(own) * (len(own) - 1) or nan
        if start == end:
            yield _Overlap(0 / pairs, own[:0], rows[:0], distinct)
            continue
        grams = columns[start:end] - columns[start]
        matrix = np.zeros((count, grams[-1] + 1), np.float32)
        matrix[rows[start:end], grams] = 1
        common = matrix @ matrix.T
        common.ravel()[:: count + 1] = 0
        union = np.maximum(own, 1)[:, None] + own
        union -= common
        common /= union
        nearest = common[:WINDOW, :WINDOW].max(axis=0)
        yield _Overlap(float(common.sum()) / pairs, nearest, np.bincount(grams), distinct)

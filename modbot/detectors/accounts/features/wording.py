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
# Apart, because a pattern with one fixed opening is found far sooner.
_FOOTER_HINTS = tuple(map(re.compile, (r"bot\b", "automat", "oop")))
# A post nearly repeats another with this share of its words, and echoes it with this of its pairs.
_NEAR_COPY, _ECHO = 0.6, 0.22
_EDGE = 8
_MIX, _BASE = np.uint64(0x9E3779B97F4A7C15), np.uint32(0x6659FD93)
# A key is a byte for the timeline, six for the n-gram's hash and one for the post.
MOST_TIMELINES = 255
_HASH_BITS = np.uint64(0x00FFFFFFFFFFFF00)


def wording_features(timelines: Sequence[Timeline], extras: bool) -> Floats:
    """A row for each of FEATURES, then one for the share of posts that echo another."""
    by = Groups(timeline.posts for timeline in timelines)
    texts = [timeline.text.lower() for timeline in timelines]
    words, posts = _hashed(code_points("".join(texts)))
    labels = (by.owner.astype(np.uint64) << np.uint64(56) | by.place.astype(np.uint64))[posts]
    grams, sizes = words, []
    for size in range(3):
        keys = (grams >> np.uint64(8) & _HASH_BITS) | labels[size:]
        sizes.append(_jaccard(keys[posts[size:] == posts[: len(grams)]], by, extras or size > 0))
        grams = grams[:-1] * _MIX + words[size + 1 :]
    owners = by.owner[posts[by.place[posts] < WINDOW]]
    said = np.maximum(np.bincount(owners, minlength=len(texts)), 1)
    samples = [text[:COMPRESSED_BYTES].encode("utf-8", "surrogatepass") for text in texts]
    packed = list(map(compression, samples)) if extras else [nan] * len(texts)
    return np.array(list(map(_measures, timelines, texts, said.tolist(), packed, *sizes))).T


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
    timeline: Timeline, text: str, said: int, packed: float, *overlaps: _Overlap
) -> Sequence[float]:
    words, pairs, triples = overlaps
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
        packed,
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
def _powers(bits: int) -> NDArray[np.uint32]:
    return np.cumprod(np.full(1 << bits, _BASE), dtype=np.uint32)


def _hashed(points: Indices) -> tuple[NDArray[np.uint64], Indices]:
    """Each word's polynomial hash, and the number of its post."""
    inside = ~_spaces().take(points, mode="clip")
    starts = np.flatnonzero(inside & ~np.append(False, inside[:-1]))
    powers = _powers(len(points).bit_length())[: len(points)]
    sums = np.cumsum(points * inside * powers, dtype=np.uint32)
    # The second power undoes the word's position in the text.
    before = sums[starts] - points[starts] * powers[starts]
    hashes = np.diff(before, append=sums[-1:]) * powers[::-1][starts] * _MIX
    counts = np.diff(np.searchsorted(starts, np.flatnonzero(points == 0)), prepend=0)
    return hashes, np.repeat(np.arange(len(counts)), counts)


def has_footer(text: str) -> bool:
    return bool(_FOOTER.search(text.lower().replace("^", "")))


def _footers(text: str) -> int:
    """The pattern is slow, so only posts with a hint of it are searched."""
    ends = {
        text.find(BREAK, hint.end()) for hints in _FOOTER_HINTS for hint in hints.finditer(text)
    }
    return sum(has_footer(text[text.rfind(BREAK, 0, end) + 1 : end]) for end in ends)


def _most(counts: Counter[str]) -> int:
    return max(counts.values(), default=0)


def _jaccard(keys: NDArray[np.uint64], by: Groups, with_mean: bool) -> Iterator[_Overlap]:
    """Most n-grams occur in one post and add nothing to any intersection.

    Without them, and the posts that have no others, what is left suits one dense product.
    """
    keys.sort()
    keys = keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]
    owners, places = (keys >> np.uint64(56)).astype(np.intp), keys.astype(np.uint8)
    posts = by.starts[owners] + places
    opens = np.ones(len(keys) + 1, bool)
    opens[1:-1] = (keys[1:] ^ keys[:-1]) >> np.uint64(8) != 0
    variety = np.bincount(owners[opens[:-1] & (places < WINDOW)], minlength=len(by.sizes)).tolist()
    shared = np.flatnonzero(~(opens[1:] & opens[:-1]))
    shares = np.bincount(posts[shared], minlength=len(by.owner)) > 0
    sizes = np.bincount(posts, minlength=len(by.owner))[shares].astype(np.float32)
    before = np.append(0, np.cumsum(shares))
    columns, rows = np.cumsum(opens[shared]), before[posts[shared]]
    edges = np.searchsorted(owners[shared], np.arange(len(by.sizes) + 1)).tolist()
    # Among the posts that share any: each timeline's first, and where its recent ones and all end.
    bounds = (by.starts, by.starts + np.minimum(by.sizes, WINDOW), by.starts + by.sizes)
    spans = before[np.transpose(bounds)].tolist()
    for count, distinct, (start, end), (first, recent, last) in zip(
        by.sizes.tolist(), variety, pairwise(edges), spans, strict=True
    ):
        grams = columns[start:end] - (columns[start] if end > start else 0)
        usage = np.bincount(grams)
        matrix = np.zeros((last - first, len(usage)), np.float32)
        matrix[rows[start:end] - first, grams] = 1
        own = sizes[first : last if with_mean else recent]
        common = matrix[: len(own)] @ matrix[: len(own)].T
        common.ravel()[:: len(own) + 1] = 0
        union = own[:, None] + own
        union -= common
        common /= union
        nearest = common[: recent - first, : recent - first].max(axis=0, initial=0)
        mean = float(common.sum()) / (count * (count - 1) or nan) if with_mean else nan
        yield _Overlap(mean, nearest, usage, distinct)

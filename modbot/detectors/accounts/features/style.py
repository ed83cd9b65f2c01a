"""How posts are written, read from the kinds of character in them. Works in any language."""

import zlib
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from modbot.detectors.accounts.features.feature import Feature, Flags, Floats
from modbot.detectors.accounts.features.groups import Groups, at
from modbot.detectors.accounts.features.timeline import BREAK, LINK, Timeline, code_points

(END, SPACE, LOWER, UPPER, DIGIT, URL, AT, HASH, NEWLINE, STOP, COMMA, BANG, QUERY, COLON,
 QUOTE, APOSTROPHE, DASH, BRACKET, ELLIPSIS, MARKUP, SYMBOL, EMOJI) = range(22)  # fmt: skip
KINDS = EMOJI + 1
_MARKS = {
    NEWLINE: ("\n", "newline", "a line break"),
    STOP: (".。", "stop", "a full stop"),
    COMMA: (",;、", "comma", "a comma"),
    BANG: ("!¡！", "bang", "an exclamation mark"),
    QUERY: ("?¿？", "query", "a question mark"),
    COLON: (":", "colon", "a colon"),
    QUOTE: ('"“”«»', "quote", "quotation marks"),
    APOSTROPHE: ("'‘’", "apostrophe", "an apostrophe"),
    DASH: ("-–—~|", "dash", "a dash or bar"),
    BRACKET: ("()[]", "bracket", "brackets"),
    ELLIPSIS: ("…", "ellipsis", "an ellipsis"),
    MARKUP: ("*^", "markup", "emphasis or small print"),
    EMOJI: ("", "emoji", "an emoji"),
    DIGIT: ("", "digit", "a number"),
    URL: (LINK, "link", "a link"),
    AT: ("@", "mention", "a mention"),
    HASH: ("#", "hashtag", "a hashtag"),
}
_MARKED = list(_MARKS)
FEATURES = (
    *(Feature(f"with_{name}", f"Posts with {words}") for _, name, words in _MARKS.values()),
    Feature("links", "Links per post"),
    Feature("mentions", "Mentions per post"),
    Feature("hashtags", "Hashtags per post"),
    Feature("forced_hashtags", "Hashtags inside a sentence, per post"),
    Feature("ends_link", "Posts that end in a link"),
    Feature("ends_hashtag", "Posts that end in a hashtag"),
    Feature("ends_punctuation", "Posts that end in punctuation"),
    Feature("ends_letter", "Posts that end in a letter"),
    Feature("starts_lower", "Posts that start in lower case"),
    Feature("starts_upper", "Posts that start with a capital"),
    Feature("starts_mark", "Posts that start with a symbol"),
    Feature("markup", "Formatting marks per post"),
    Feature("length", "Characters per post"),
    Feature("length_spread", "Variation in post length"),
    Feature("short_length", "Characters in its shorter posts"),
    Feature("word_length", "Characters per word"),
    Feature("capitals", "Letters that are capitals"),
    Feature("capitals_spread", "Variation in the use of capitals"),
    Feature("title_case", "Words that start with a capital"),
    Feature("digits", "Characters that are digits"),
    Feature("stretched", "Posts with a character three times in a row"),
    Feature("mark_variety", "Variety of punctuation between posts"),
    Feature("opening_variety", "Variety in how posts open"),
    Feature("ending_variety", "Variety in how posts end"),
    Feature("same_layout", "Posts alike in links, tags and mentions"),
    Feature("same_marks", "Posts punctuated alike"),
    Feature("layout_runs", "Posts laid out like the one before"),
    Feature("shape_compression", "Variety in how its posts are built"),
)
# Compression improves with length, so it is measured on a sample that short timelines can fill.
COMPRESSED_BYTES = 4000


@cache
def _kinds() -> NDArray[np.uint8]:
    """The kind of each code point. Scripts without case count as lower case."""
    table = np.full(0x20000, LOWER, np.uint8)
    for point in range(0x530):
        character = chr(point)
        if not character.islower():
            table[point] = UPPER if character.isupper() else SYMBOL
    table[0x2000:0x2600] = SYMBOL
    table[0x2600:0x2C00] = table[0xFE00:0xFE10] = table[0x1F000:0x1FB00] = EMOJI
    table[ord("0") : ord("9") + 1] = DIGIT
    table[[ord(space) for space in " \t\xa0\u3000"]] = SPACE
    table[ord("_")] = LOWER
    table[ord(BREAK)] = END
    for kind, (characters, _, _) in _MARKS.items():
        table[[ord(character) for character in characters]] = kind
    return table


def compression(data: bytes) -> float:
    sample = data[:COMPRESSED_BYTES]
    return len(zlib.compress(sample, 1, wbits=-12)) / max(len(sample), 1)


def style_features(timelines: Sequence[Timeline]) -> Floats:
    """A row for each of FEATURES, and a column for each timeline."""
    by = Groups(timeline.posts for timeline in timelines)
    points = code_points("".join([timeline.text for timeline in timelines]))
    kinds = _kinds().take(points, mode="clip")
    # Most characters are lower-case letters or spaces, so only the others are counted one by one.
    marked = np.flatnonzero((kinds > LOWER) | (kinds == END))
    shape = kinds[marked]
    is_end = shape == END
    ends, count = marked[is_end], len(by.owner)
    starts = np.append(0, ends[:-1] + 1)
    lengths, post = ends - starts, np.cumsum(is_end) - is_end
    tally = np.bincount(post * KINDS + shape, minlength=count * KINDS).reshape(count, KINDS)
    lower = np.add.reduceat(kinds == LOWER, starts, dtype=np.uint16)
    means, has = by.mean(tally), tally[:, _MARKED] > 0
    shares, length = by.mean(has), by.mean(lengths)

    gap: Flags = (kinds <= SPACE) | (kinds == NEWLINE)
    word_starts = np.flatnonzero(~gap & np.append(True, gap[:-1]))
    initials, words = kinds[word_starts], np.diff(np.searchsorted(word_starts, ends), prepend=0)
    last_word = np.cumsum(words)[words > 0] - 1
    forced = (initials == HASH) & (np.roll(initials, -1) == LOWER)
    forced[last_word] = False
    tagged = np.zeros(count, bool)
    tagged[words > 0] = initials[last_word] == HASH

    def total(places: NDArray[np.intp]) -> NDArray[np.intp]:
        """How many of these places lie in each timeline."""
        before: NDArray[np.intp] = np.searchsorted(places, ends[by.starts + by.sizes - 1])
        return np.diff(before, prepend=0)

    firsts, lasts = (by.mean(kinds[edge, None] == np.arange(KINDS)) for edge in (starts, ends - 1))
    capitals = tally[:, UPPER] / np.maximum(tally[:, UPPER] + lower, 1)
    repeats = points[1:] == points[:-1]
    thrice = np.flatnonzero(repeats[1:] & repeats[:-1])
    stretched = np.zeros(count, bool)
    stretched[np.searchsorted(ends, thrice[(kinds[thrice] > SPACE) & (kinds[thrice] != DIGIT)])] = 1
    marks = has @ (1 << np.arange(len(_MARKED)))
    layout, all_words = marks >> (len(_MARKED) - 3), np.maximum(by.sum(words), 1)
    shapes = shape[shape != UPPER].tobytes()
    edges = np.append(0, np.cumsum(by.sum(tally[:, END] + tally[:, DIGIT:].sum(axis=1)), dtype=int))
    measures = (
        *means[[URL, AT, HASH]],
        total(word_starts[forced]) / by.sizes,
        lasts[URL],
        by.mean(tagged),
        lasts[STOP : QUERY + 1].sum(axis=0),
        lasts[LOWER] + lasts[UPPER],
        *firsts[[LOWER, UPPER]],
        firsts[DASH : SYMBOL + 1].sum(axis=0),
        means[MARKUP],
        length,
        by.spread(lengths) * by.sizes / np.maximum(by.sum(lengths), 1),
        at(by.ordered(lengths), by.sizes // 10),
        by.sum(lower + tally[:, UPPER]) / all_words,
        by.mean(capitals),
        by.spread(capitals),
        total(word_starts[initials == UPPER]) / all_words,
        means[DIGIT] / (length + 1),
        by.mean(stretched),
        (shares * (1 - shares)).sum(axis=0),
        *(1 - (edge**2).sum(axis=0) for edge in (firsts, lasts)),
        *map(by.agreement, (layout, marks)),
        by.sum((layout == np.roll(layout, 1)) & (by.place > 0)) / np.maximum(by.sizes - 1, 1),
        [compression(shapes[start:end]) for start, end in pairwise(edges.tolist())],
    )
    return np.vstack([shares, *measures])

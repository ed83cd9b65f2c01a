"""The words that a post's author put forward as their own."""

import html
import re

from modbot.detectors.accounts.placeholders import own_words
from modbot.detectors.accounts.record import Post
from modbot.detectors.text.letters import UNSPACED, folded

MAX_CHARACTERS = 4000

_REPOST = re.compile(r"(?:^|\s)[RM]T:? ?@(\w{1,15})")
_SIGNED_QUOTATION = re.compile(
    r"[.!?\"”]\s*[-~–—] ?(?:[A-Z][\w.']+ ){1,3}[A-Z]\w+(?:\s+(?:#|https?:)\S+)*\s*\Z"
)
# Each branch opens with a literal, which lets the search skip ahead.
_SUMMONS = re.compile(r"!(?<!\S!)\w{3}|remind ?me ?!|@\w+ (?:unroll|remind me)\b")
_NOT_OWN_OPENING = re.compile(r"rt\b|/?u/[\w-]+bot\b")
_LINK = re.compile(r"https?://[^\s)]+|www\.\S+|pic\.\w+\.com/\S+")
# Not a spoiler, which also opens with ">".
_QUOTED_LINE = re.compile(r"^ *>(?!!).*", re.MULTILINE)
_NOT_THEIRS = re.compile(
    rf"{_QUOTED_LINE.pattern}"
    r'|["“][^"“”\n]{40,}["”]'
    r"|@\w+|(?<!\w)/?u/[\w-]+"
    r"|#\w+(?=\W*(?:#|\Z))",  # a tag inside a sentence is one of its words; the rest are padding
    re.MULTILINE,
)
_SPELLED_OUT = {
    "n't": " not",
    "'m": " am",
    "'re": " are",
    "'ve": " have",
    "'ll": " will",
    "it's": "it is",
    "cannot": "can not",
    "can't": "can not",
    "won't": "will not",
}
_CONTRACTION = re.compile(rf"(?:{'|'.join(_SPELLED_OUT)})\b")
# Chinese and Japanese are written without spaces, so two characters stand for a word.
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\W_{UNSPACED}]+")


def reposted_handle(post: Post) -> str | None:
    found = _REPOST.search(post.text) if post.text and "@" in post.text else None
    return found[1].lower() if found else None


def written_at(post: Post) -> float | None:
    """An edited post dates from its edit, since that may be when it got its text."""
    moment = post.edited_at or post.created_at
    return moment.timestamp() if moment else None


def unquoted(text: str) -> str:
    return _QUOTED_LINE.sub("", html.unescape(text))


def has_link(post: Post) -> bool:
    return bool(post.urls or _LINK.search(post.text or ""))


def words_of(post: Post) -> list[str]:
    """Lower-case words without notices, quotations, links and mentions.

    A repost or a summons has none.
    """
    # A link submission's title is the article's headline, which every submitter repeats.
    headline = post.kind == "submission" and post.urls
    if not post.text or post.is_repost or headline or reposted_handle(post):
        return []
    if _SIGNED_QUOTATION.search(post.text[-120:]):
        return []
    text = folded(html.unescape(own_words(post.text)[:MAX_CHARACTERS]))
    if _NOT_OWN_OPENING.match(text) or _SUMMONS.search(text):
        return []
    text = _NOT_THEIRS.sub(" ", _LINK.sub(" ", text))
    text = _CONTRACTION.sub(lambda found: _SPELLED_OUT[found[0]], text)
    return _WORD.findall(text.replace("'", ""))

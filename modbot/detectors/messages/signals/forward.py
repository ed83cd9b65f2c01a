"""Forwarding, quoting or pasting a scam is also how members show it to the moderators."""

import re
from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.model import grams_of
from modbot.detectors.messages.recent import Sent
from modbot.detectors.messages.result import Excuse
from modbot.detectors.messages.signals.remembered import REPOST
from modbot.detectors.messages.signals.report import MOST, REPORT
from modbot.detectors.messages.signals.speaker import how_new
from modbot.detectors.rules import Rule
from modbot.detectors.text.reading import Reading

FORWARD = Rule("messages", "forward", "A forward or a quote is never sure: it may be a report.")
ONE_CHANNEL = Rule(
    "messages", "one_channel", "A member's scam amid other talk is sure only in a second channel."
)
# The model's odds from which the few words before or after a scam are a warning about it.
WARNS = -1.5
_QUOTE = re.compile(r'^>>> [\s\S]*|^>.*|`+[^`]+`+|["“«][^"“”«»]+["”»]', re.MULTILINE)
_BREAK = re.compile(r'\n|(?<=[?:])\s|["“”«»`]')


def signal(post: Context) -> Iterator[Excuse]:
    if not post.facts:
        return
    message, has_link = post.message, post.reading.has_unfamiliar_link
    unquoted, quotes = _QUOTE.subn("", message.text)
    is_quoted = has_link and quotes and not post.community.read(unquoted).links
    asides = _asides(post) if has_link else []
    has_aside = any(_warns(post, aside) for aside in asides)
    is_alone = not (how_new(post) or _is_elsewhere_too(post))
    # Sparing needs more than doubt does: a member who is known to have been here for a while.
    is_trusted = is_alone and message.author_joined_at and not message.forwarded
    is_shown = is_quoted or has_aside or (has_link and "<@&" in message.text)
    is_report = has_aside or (is_shown and any(fact.rule is REPOST for fact in post.facts))
    is_talking = is_alone and message.channel and (asides or is_shown or post.recent)
    is_passed_on = message.forwarded or is_quoted or has_aside
    if is_passed_on:
        yield Excuse(FORWARD, "It is a forward or a quote, so somebody else may have written it.")
    elif is_talking and not post.excuses and any(f.sure for f in post.facts):
        yield Excuse(ONE_CHANNEL, "It is in one channel only, so it may be a member's report.")
    if (is_passed_on or (is_trusted and is_shown)) and _was_just_posted(post):
        yield Excuse(REPORT, "It passes on what somebody else has just posted.", MOST, warns=True)
    elif is_trusted and is_report and all(fact.basis != "list" for fact in post.facts):
        yield Excuse(REPORT, "It shows a scam as members do who report one.", MOST, warns=True)


def _asides(post: Context) -> list[Reading]:
    """The words apart from its links that begin or end it, or that its author had just sent."""
    parts = [part for part in _BREAK.split(post.message.text) if part.strip()]
    ends = list(map(post.community.read, parts[:1] + parts[-1:] if parts[1:] else ()))
    ends += [it.reading for it in post.recent[-1:] if it.message.channel == post.message.channel]
    return [end for end in ends if len(end.words) > 1 and not end.links]


def _warns(post: Context, aside: Reading) -> bool:
    odds = post.community.model.odds(grams_of(aside))
    return odds["warning"] >= max(WARNS, odds["harm"])


def _is_elsewhere_too(post: Context) -> bool:
    """A script may change its words and its link for every channel."""
    this = Sent(post.message, post.at, post.reading)
    elsewhere = (sent for sent in post.recent if sent.message.channel != post.message.channel)
    return any(sent.response in ("alert", "contain") or this.is_copy_of(sent) for sent in elsewhere)


def _was_just_posted(post: Context) -> bool:
    marks = [mark for mark in post.marks if mark.kind != "text"] or post.marks
    # Not another forward, or a wave of them would spare all but the first.
    posts = (each for mark in marks for each in post.posted(mark) if each.flagged)
    sources = (each for each in posts if all(it.rule is ONE_CHANNEL for it in each.excuses))
    return any(each.author != post.message.author and all(map(each.has, marks)) for each in sources)

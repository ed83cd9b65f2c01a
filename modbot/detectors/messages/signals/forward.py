"""Forwarding or quoting a scam is also how members show it to the moderators."""

import re
from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import Excuse
from modbot.detectors.messages.signals.report import MOST, REPORT
from modbot.detectors.rules import Rule

FORWARD = Rule("messages", "forward", "A forward or a quote is never sure: it may be a report.")
_QUOTE = re.compile(r"^>>> [\s\S]*|^>.*", re.MULTILINE)


def signal(post: Context) -> Iterator[Excuse]:
    if not (post.facts and (post.message.forwarded or _only_quotes_links(post))):
        return
    yield Excuse(FORWARD, "It is a forward or a quote, so somebody else may have written it.")
    marks = [mark for mark in post.marks if mark.kind != "text"] or post.marks
    # Not another forward, or a wave of them would spare all but the first.
    sources = (each for mark in marks for each in post.posted(mark) if not each.excuses)
    flagged = [each for each in sources if each.flagged and each.author != post.message.author]
    if any(all(map(each.has, marks)) for each in flagged):
        yield Excuse(REPORT, "It passes on what somebody else has just posted.", MOST, warns=True)


def _only_quotes_links(post: Context) -> bool:
    """Whether its own words stand beside a quote that holds every link."""
    own, quotes = _QUOTE.subn("", post.message.text)
    return bool(quotes and post.reading.links and own.strip()) and (
        not post.community.read(own).links
    )

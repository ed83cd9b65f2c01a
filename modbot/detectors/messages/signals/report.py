"""A member who names a link that somebody else was just flagged for, in whatever language."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import ENOUGH, Excuse
from modbot.detectors.messages.signals.remembered import REPOST
from modbot.detectors.rules import Rule

REPORT = Rule("messages", "report", "Spares a member who speaks of a link that was just flagged.")
MOST = 0.6 * ENOUGH
MIN_WORDS = 3
# The model's odds of a warning that will do, once somebody else has posted the link.
WARNS = -1.5


def signal(post: Context) -> Iterator[Excuse]:
    reading, author = post.reading, post.message.author
    if not (post.facts and reading.has_unfamiliar_link):
        return
    if not _doubts(post) and (post.lures or len(reading.words) < MIN_WORDS):
        return
    # A link that moderators have blocked or confirmed is excused only by a plain warning.
    if any(fact.rule is REPOST or fact.basis == "list" for fact in post.facts):
        return
    # Another page of the same site is a link of their own.
    has_page = any(link.path.strip("/") for link in reading.links)
    kinds = ("address", "invite", "page") if has_page else ("site",)
    marks = [mark for mark in post.marks if mark.kind in kinds]
    flagged = [other for mark in marks for other in post.posted(mark) if other.flagged]
    is_own = any(other.author == author or other.says(post.words) for other in flagged)
    is_theirs = all(any(other.has(mark) for other in flagged) for mark in marks)
    is_hidden = any(link.shown for link in reading.links)
    if flagged and is_theirs and not (is_own or is_hidden):
        reason = "It speaks of a link that somebody else has just posted."
        yield Excuse(REPORT, reason, MOST, warns=True)


def _doubts(post: Context) -> bool:
    """Whoever asks about an offer, or fell for it, repeats its words."""
    return not post.urges and ("?" in post.reading.text or post.odds["warning"] >= WARNS)

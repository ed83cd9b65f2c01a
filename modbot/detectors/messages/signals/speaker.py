"""Who is speaking. It tips other evidence either way, and is none alone."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import ENOUGH, Fact
from modbot.detectors.messages.signals.wording import WORDING
from modbot.detectors.rules import Rule
from modbot.units import DAY, HOUR, duration

NEWCOMER = Rule("messages", "newcomer", "A new account or member adds to other signs.")
FIRST_MESSAGE = Rule("messages", "first_message", "A member's first message adds to other signs.")
REGULAR = Rule("messages", "regular", "Wording counts for less from a member who talks here.")
NEW_ACCOUNT = 14 * DAY
NEW_MEMBER = 6 * HOUR
# Until it has counted for this long, the bot cannot tell an old member's first message.
COUNTED_FOR = 7 * DAY
REGULAR_MESSAGES, REGULAR_AFTER = 10, HOUR
POINTS = 0.25
# Less than this is not evidence to strengthen.
SOME_EVIDENCE = ENOUGH / 2


def signal(post: Context) -> Iterator[Fact]:
    if not post.facts or max(post.points, *(fact.points for fact in post.facts)) < SOME_EVIDENCE:
        return
    if _is_regular(post):
        # A regular's account can be stolen, so it excuses no trick, picture or pace.
        worded = [fact for fact in post.facts if fact.rule is WORDING]
        rest = [
            f.points for f in post.facts if f.rule is not WORDING and f.category in ("scam", None)
        ]
        if worded and sum(rest) < SOME_EVIDENCE:
            reason = "They have often written here before."
            yield Fact(REGULAR, -POINTS, reason, worded[0].category)
    elif NEWCOMER and (newness := how_new(post)):
        yield Fact(NEWCOMER, POINTS, newness, basis="conduct")
    elif _is_first(post):
        yield Fact(FIRST_MESSAGE, POINTS, "It is the first message of theirs that was seen here.")


def how_new(post: Context) -> str | None:
    if post.account_age < NEW_ACCOUNT:
        return f"The account was {duration(post.account_age)} old."
    if post.member_for < NEW_MEMBER:
        return f"Had joined the server {duration(post.member_for)} before."
    return None


def _is_regular(post: Context) -> bool:
    known_for = post.at - post.speaker.first_at
    is_settled = known_for >= REGULAR_AFTER or not how_new(post)
    return post.speaker.messages >= REGULAR_MESSAGES and is_settled


def _is_first(post: Context) -> bool:
    is_silent = post.message.author is not None and not post.speaker.messages
    return is_silent and post.counted_for >= min(COUNTED_FOR, post.member_for)

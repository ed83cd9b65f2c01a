"""A new account or member. It strengthens other evidence, and is none alone."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import ENOUGH, Fact
from modbot.detectors.rules import Rule
from modbot.units import DAY, HOUR, duration

NEWCOMER = Rule("messages", "newcomer", "A new account or member adds to other signs.")
NEW_ACCOUNT = 14 * DAY
NEW_MEMBER = 6 * HOUR
POINTS = 0.25
# Less than this is not evidence to strengthen.
SOME_EVIDENCE = ENOUGH / 2


def signal(post: Context) -> Iterator[Fact]:
    if post.facts and post.points >= SOME_EVIDENCE and (reason := how_new(post)):
        yield Fact(NEWCOMER, POINTS, reason, basis="conduct")


def how_new(post: Context) -> str | None:
    created, joined = post.message.author_created_at, post.message.author_joined_at
    if created and 0 <= (age := post.at - created.timestamp()) < NEW_ACCOUNT:
        return f"The account was {duration(age)} old."
    if joined and 0 <= (age := post.at - joined.timestamp()) < NEW_MEMBER:
        return f"Had joined the server {duration(age)} before."
    return None

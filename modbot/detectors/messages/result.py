"""What a signal reports, and what the policy makes of a message."""

import math
from typing import TYPE_CHECKING, Literal, get_args

from msgspec import Struct

from modbot.detectors.rules import Rule

if TYPE_CHECKING:
    from modbot.detectors.messages.recent import Sent

Category = Literal["scam", "raid", "sale", "advert", "cross_post"]
Response = Literal["ignore", "digest", "alert", "contain"]
CATEGORIES: tuple[Category, ...] = get_args(Category)
RESPONSES: tuple[Response, ...] = get_args(Response)

# Points add up, and a message gets its category from this many unless moderators tune it.
ENOUGH = 1.0
# What a fact is worth that has next to no innocent explanation.
SURE = 2.0


class Fact(Struct, frozen=True, gc=False):
    rule: Rule
    points: float
    # One true sentence. Domains in it are defanged, and it never quotes the message.
    reason: str
    # None adds to any category.
    category: Category | None = None
    # Whether it is certain enough to act on with no moderator.
    sure: bool = False
    # What it rests on: what was said, what the author did, or a list of the moderators'.
    basis: Literal["content", "conduct", "list"] = "content"
    # The author's earlier messages that it is true of too. They get the same result.
    also: tuple["Sent", ...] = ()


class Excuse(Struct, frozen=True, gc=False):
    """An innocent reading. With one, nothing that was said is sure."""

    rule: Rule
    reason: str
    # The most points that the content can still get.
    most: float = math.inf
    # Whether the author is taken to be against the scam that they show.
    warns: bool = False


class MessageResult(Struct, gc=False):
    platform: str
    id: str
    category: Category | None = None
    response: Response = "ignore"
    # The rule of the strongest fact.
    kind: str | None = None
    reasons: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    points: float = 0.0
    sure: bool = False

    @property
    def flagged(self) -> bool:
        return self.response in ("alert", "contain")

    @property
    def status(self) -> Literal["flagged", "normal"]:
        return "flagged" if self.flagged else "normal"

"""When posts with one mark are a campaign. The same row then says who joins it.

Members share links all day, so every row asks for a second sign.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from modbot.detectors.campaigns.marks import Kind, Mark
from modbot.detectors.campaigns.push import Push
from modbot.detectors.messages.result import Category
from modbot.detectors.rules import Rule
from modbot.units import DAY, HOUR

LINKS: frozenset[Kind] = frozenset({"site", "address", "invite"})
CONTENT: frozenset[Kind] = LINKS | {"page", "file", "picture", "text"}


class Pattern(NamedTuple):
    rule: Rule
    kinds: frozenset[Kind]
    who: Callable[[Push[Any]], bool]
    accounts: int
    seconds: float
    # With what they share in the place of {}.
    reason: str
    same_words: bool = False
    # The least share that they make of all who posted the mark in that time.
    share: float = 0.0
    category: Category | None = None
    sure: bool = False

    def fits(self, mark: Mark, push: Push[Any], words: bytes) -> bool:
        """`words` are those of the post that opens the campaign."""
        needs_words = self.same_words or mark.kind == "text"
        return self.who(push) and (not needs_words or push.says(words))


PATTERNS = (
    Pattern(
        Rule("messages", "flagged_together", "Two flagged accounts share a link, file or text."),
        CONTENT,
        lambda push: push.flagged,
        accounts=2,
        seconds=DAY,
        reason="Several accounts posted {} in a burst.",
    ),
    Pattern(
        Rule("messages", "same_pitch", "Three accounts repeat a text that sells or lures."),
        CONTENT,
        lambda push: push.pitches,
        accounts=3,
        seconds=DAY,
        reason="Several accounts posted {} as a sales pitch or a lure.",
        same_words=True,
    ),
    Pattern(
        Rule("messages", "new_accounts_alike", "Three new accounts post one link and one text."),
        LINKS - {"site"},
        lambda push: push.is_new,
        accounts=3,
        seconds=HOUR,
        reason="Several new accounts posted {} with the same words.",
        same_words=True,
        share=0.6,
        category="raid",
    ),
    Pattern(
        Rule("messages", "new_accounts_link", "Five new accounts link to one site in an hour."),
        LINKS,
        # Flagged ones would draw in the newcomer who reports them.
        lambda push: push.is_new and not push.flagged,
        accounts=5,
        seconds=HOUR,
        reason="Several new accounts posted {} within an hour.",
        share=0.6,
        category="raid",
    ),
)
BY_NAME = {pattern.rule.name: pattern for pattern in PATTERNS}

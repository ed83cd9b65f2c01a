"""When posts with one mark are a campaign. The same row then says who joins it.

Members share links all day, so every row asks for a second sign.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple

from modbot.detectors.campaigns.marks import Kind, Mark
from modbot.detectors.campaigns.push import Push
from modbot.detectors.messages.result import Category
from modbot.detectors.rules import Rule
from modbot.units import DAY, HOUR, MINUTE

LINKS: frozenset[Kind] = frozenset({"site", "address", "invite"})
CONTENT: frozenset[Kind] = LINKS | {"page", "file", "picture", "text"}
SERVER: frozenset[Kind] = frozenset({"server"})
# Newcomers greet and type commands in the same few words, and captains call their team.
SLOGAN_WORDS, CROWD = 5, 7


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
    # The kind of its case. A raid takes members only for as long as it keeps its pace.
    kind: Literal["campaign", "raid"] = "campaign"

    def fits(self, mark: Mark, push: Push[Any], words: bytes) -> bool:
        """`words` are those of the post that opens the campaign."""
        if not (self.rule and mark.kind in self.kinds and self.who(push)):
            return False
        needs_words = self.same_words or mark.kind == "text"
        return not needs_words or push.says(words)


_raid = partial(Pattern, category="raid", kind="raid")
_one_text = partial(
    _raid,
    Rule("messages", "raid_of_one_text", "Ten newcomers post one sentence at a raid's pace."),
    frozenset({"text"}),
    accounts=10,
    reason="Many accounts that are new here posted {} within a minute.",
    share=0.8,
)


def _chants(push: Push[Any]) -> bool:
    return push.is_stranger and len(push.words) >= SLOGAN_WORDS


# The sure raids come before the others, since the first row that fits is taken.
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
    _raid(
        Rule("messages", "raid_of_new_accounts", "Ten new accounts start posting in ten seconds."),
        SERVER,
        lambda push: push.is_new,
        accounts=10,
        seconds=10,
        reason="Many new accounts began to post within seconds.",
        share=0.8,
        sure=True,
    ),
    _raid(
        Rule("messages", "raid_of_mentions", "Five newcomers each ping a crowd within a minute."),
        SERVER,
        lambda push: push.mentions >= CROWD,
        accounts=5,
        seconds=MINUTE,
        reason="Several newcomers each pinged a crowd of members.",
        sure=True,
    ),
    _raid(
        Rule("messages", "slow_raid", "Twenty new accounts start posting in 45 seconds."),
        SERVER,
        lambda push: push.is_new,
        accounts=20,
        seconds=45,
        reason="Many new accounts began to post within a minute.",
        share=0.9,
    ),
    _raid(
        Rule("messages", "raid_of_joiners", "Twenty newcomers start posting in ten seconds."),
        SERVER,
        lambda push: push.is_stranger,
        accounts=20,
        seconds=10,
        reason="Many accounts that are new here began to post within seconds.",
    ),
    _one_text(who=lambda push: _chants(push) and (push.linked or push.is_new), seconds=MINUTE),
    # Honest newcomers repeat a sentence too, such as the one that accepts the rules.
    _one_text(who=_chants, seconds=5),
)

"""What the moderators' verdicts say about later posts."""

from typing import Any

from msgspec import Struct

from modbot.detectors.campaigns.marks import Mark
from modbot.detectors.campaigns.push import Push

# Of a campaign's many posts, a few stand for the rest.
KEPT_PER_MARK = 4


class Memory(Struct):
    # By mark: the posts of confirmed scams.
    confirmed: dict[Mark, list[Push[Any]]] = {}
    # The marks of dismissed campaigns, which start no other.
    cleared: set[Mark] = set()
    # A verdict was about its own members, so these campaigns take no more.
    decided: set[str] = set()

    def learn(self, push: Push[Any], is_confirmed: bool, of_ring: bool) -> None:
        if is_confirmed or of_ring:
            self.decided.update(push.campaigns)
        if is_confirmed:
            for mark in push.marks:
                if len(known := self.confirmed.setdefault(mark, [])) < KEPT_PER_MARK:
                    known.append(push)
        elif of_ring and push.campaigns:
            self.cleared.update(push.marks)

    def clears(self, mark: Mark) -> bool:
        """What holds for a site holds for each of its addresses."""
        is_cleared = mark in self.cleared or Mark("site", mark.value) in self.cleared
        return is_cleared and mark not in self.confirmed

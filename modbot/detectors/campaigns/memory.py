"""What the moderators' verdicts say about later posts."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from modbot.detectors.campaigns.marks import Mark
from modbot.detectors.campaigns.push import Push

# Of a campaign's many posts, a few stand for the rest.
KEPT_PER_MARK = 8

Posts = dict[Mark, list[Push[Any]]]


class Memory(Struct):
    # The posts that had each verdict, by mark.
    confirmed: Posts = {}
    dismissed: Posts = {}
    # A picture's copies have other hashes, so each is compared with all of these.
    pictures: dict[Mark, None] = {}
    # The marks of dismissed campaigns, which start no other.
    cleared: set[Mark] = set()
    # A verdict was about its own members, so these campaigns take no more.
    decided: set[str] = set()
    # The ids of the posts themselves, which are no part of what their authors do next.
    settled: set[str] = set()

    def learn(self, push: Push[Any], is_confirmed: bool, of_ring: bool) -> None:
        if is_confirmed or of_ring:
            self.decided.update(push.campaigns)
        marks = [mark for mark in push.marks if mark.kind != "server"]
        if of_ring and push.campaigns and not is_confirmed:
            self.cleared.update(marks)
        for mark in marks:
            known = (self.confirmed if is_confirmed else self.dismissed).setdefault(mark, [])
            if len(known) < KEPT_PER_MARK and all(each.marks != push.marks for each in known):
                known.append(push)
            if mark.kind == "picture":
                self.pictures[mark] = None

    def recall(self, marks: Sequence[Mark], is_confirmed: bool) -> list[tuple[Mark, Push[Any]]]:
        """The posts with that verdict that have one of the marks."""
        posts = self.confirmed if is_confirmed else self.dismissed
        return [
            (mark, known)
            for mark in marks
            for alike in (filter(mark.matches, self.pictures) if mark.kind == "picture" else [mark])
            for known in posts.get(alike, ())
        ]

    def clears(self, mark: Mark) -> bool:
        """What holds for a site holds for each of its addresses."""
        is_cleared = mark in self.cleared or Mark("site", mark.value) in self.cleared
        return is_cleared and mark not in self.confirmed

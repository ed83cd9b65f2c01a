"""Following posts as they come, and saying which of them join a campaign."""

import math
from collections import OrderedDict
from typing import Generic

from msgspec import Struct, structs

from modbot.detectors.campaigns.push import Origin, Push, kind_of, place_of
from modbot.detectors.campaigns.wave import RAID_BURST, SCAM_BURST, Wave, campaign_name, wave_among
from modbot.detectors.text.links import defanged
from modbot.units import DAY

WAITING_PER_MARK = 32
MAX_MARKS = 30_000
LULL = 7 * DAY


class Joined(Struct, Generic[Origin]):
    push: Push[Origin]
    wave: Wave
    mark: str

    @property
    def reason(self) -> str:
        what = {
            "text": "the same text" if self.wave.repeats(self.push) else "nearly the same text",
            "file": "the same attachment",
            "invite": "the same invite",
            "raid": "scams",
        }.get(kind_of(self.mark), f"the same link, {defanged(place_of(self.mark))},")
        if self.wave.confirmed:
            return f"Posted {what} as a confirmed scammer."
        return f"Several accounts posted {what} in a burst."

    @property
    def reasons(self) -> list[str]:
        """With the second sign, for a post that has no reasons of its own."""
        signs = {
            "The latest post's link or wording is like a scam's.": self.push.scam,
            "The latest account is new.": self.push.fresh,
            "The latest account has next to no other posts.": self.push.fresh is None,
            "They use the same words.": self.wave.says(self.push) and not self.wave.confirmed,
        }
        return [self.reason, *(sign for sign, holds in signs.items() if holds)]


class Verdicts(Struct):
    """What the moderators' decisions say about later posts."""

    # By mark: what a confirmed scammer posted.
    confirmed: dict[str, Wave] = {}
    # The marks of dismissed campaigns.
    cleared: set[str] = set()
    # A verdict was about its own members, so these campaigns take no more.
    decided: set[str] = set()


class CampaignTracker(Generic[Origin]):
    """Work and memory for a post are bounded, however large its campaign is."""

    def __init__(
        self,
        held_seconds: float = SCAM_BURST,
        lull_seconds: float = LULL,
        most_marks: int | None = MAX_MARKS,
    ) -> None:
        """A campaign is over after `lull_seconds` without a post."""
        self._most_marks = most_marks or math.inf
        self.waves: OrderedDict[str, Wave] = OrderedDict()
        self.verdicts = Verdicts()
        # Marks that the community shared long before.
        self.familiar: set[str] = set()
        self._waiting: OrderedDict[str, list[Push[Origin]]] = OrderedDict()
        self._held_seconds, self._lull_seconds = held_seconds, lull_seconds

    def add(self, push: Push[Origin]) -> list[Joined[Origin]]:
        """This post if it joins a campaign, and the earlier ones that it brings in."""
        marks = [mark for mark in push.marks if not self._is_cleared(mark)]
        if joins := self._joins(push, marks):
            return self._spread(joins)
        self.hold(push)
        for mark in marks:
            known, familiar = self.verdicts.confirmed.get(mark), self._is_familiar(mark)
            wave: Wave | None = None
            if known and known.admits(mark, push, familiar):
                wave = structs.replace(
                    known, campaign=campaign_name(mark, push.at), last_at=push.at
                )
            elif len(held := self._waiting[mark]) > 1:
                waiting = [other for other in held if self._waits(other, push)]
                wave = wave_among(mark, push, waiting, familiar)
            if wave and (running := self._running(mark, push)):
                # A second sign widens the campaign that is under way.
                wave.campaign = running.campaign
            if wave and (joins := self._spread(self._open(mark, wave, push))):
                return joins
        return []

    def hold(self, push: Push[Origin]) -> None:
        for mark in push.marks:
            held = self._waiting.pop(mark, [])[1 - WAITING_PER_MARK :]
            self._waiting[mark] = [*(x for x in held if push.at - x.at <= self._held_seconds), push]
        self.expire(push.at, len(push.marks) + 1)

    def expire(self, now: float, most: int = MAX_MARKS) -> None:
        waiting = self._waiting
        for _ in range(min(most, len(waiting))):
            age = now - next(iter(waiting.values()))[-1].at
            if age <= self._held_seconds and len(waiting) <= self._most_marks:
                break
            waiting.popitem(last=False)

    def _is_familiar(self, mark: str) -> bool:
        return bool(self.familiar) and _among(mark, self.familiar)

    def _is_cleared(self, mark: str) -> bool:
        return bool(self.verdicts.cleared) and _among(mark, self.verdicts.cleared)

    def _running(self, mark: str, push: Push[Origin]) -> Wave | None:
        wave = self.waves.get(mark)
        if wave is None or wave.campaign in self.verdicts.decided:
            return None
        lull = RAID_BURST if kind_of(mark) == "raid" else self._lull_seconds
        return wave if abs(push.at - wave.last_at) <= lull else None

    def _waits(self, earlier: Push[Origin], newest: Push[Origin]) -> bool:
        return not earlier.joined and abs(newest.at - earlier.at) <= self._held_seconds

    def _joins(self, push: Push[Origin], marks: list[str]) -> list[Joined[Origin]]:
        """One for each campaign that admits the post, so that it ties them together."""
        joins: dict[str, Joined[Origin]] = {}
        for mark in marks:
            wave = None if joins and kind_of(mark) == "raid" else self._running(mark, push)
            if wave and wave.admits(mark, push, self._is_familiar(mark)):
                wave.last_at, push.joined = max(wave.last_at, push.at), True
                joins.setdefault(wave.campaign, Joined(push, wave, mark))
        return list(joins.values())

    def _open(self, mark: str, wave: Wave, newest: Push[Origin]) -> list[Joined[Origin]]:
        self.waves[mark] = wave
        self.waves.move_to_end(mark)
        if len(self.waves) > self._most_marks:
            self.waves.popitem(last=False)
        reach = RAID_BURST if kind_of(mark) == "raid" else self._held_seconds
        joins = []
        for push in self._waiting.get(mark, ()):
            near = not push.joined and abs(push.at - newest.at) <= reach
            if near and wave.admits(mark, push, self._is_familiar(mark)):
                push.joined = True
                joins.append(Joined(push, wave, mark))
        return joins

    def _spread(self, joins: list[Joined[Origin]]) -> list[Joined[Origin]]:
        """A wave that changes its domain or its words is followed through what it keeps."""
        for join in joins:
            push = join.push
            for mark in push.marks if push.scam or join.wave.fresh else ():
                if self._running(mark, push):
                    self.waves.move_to_end(mark)
                elif not self._is_cleared(mark) and kind_of(mark) != "raid":
                    wave = Wave(join.wave.campaign, push.at, push.words, push.linked, push.scam)
                    wave.fresh = join.wave.fresh
                    joins += self._open(mark, wave, push)
        return joins


def _among(mark: str, marks: set[str]) -> bool:
    """What holds for a site holds for each of its addresses."""
    return mark in marks or (kind_of(mark) == "address" and f"site:{place_of(mark)}" in marks)

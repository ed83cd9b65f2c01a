"""Following posts as they come, and saying which of them join a campaign."""

from collections import OrderedDict
from typing import Generic
from zlib import crc32

from msgspec import Struct

from modbot.detectors.campaigns.marks import Mark
from modbot.detectors.campaigns.memory import Memory
from modbot.detectors.campaigns.patterns import PATTERNS, Pattern
from modbot.detectors.campaigns.push import Origin, Push
from modbot.units import DAY

# Each raider may post several times.
HELD_PER_MARK, HELD_PER_SERVER = 32, 200
MAX_MARKS = 30_000
HELD = DAY
LULL = 7 * DAY
_SURE = tuple(row for row in PATTERNS if row.sure)


class Wave(Struct, gc=False):
    """A campaign under way, as one of its marks knows it."""

    campaign: str
    last_at: float
    words: bytes = b""
    # The rows that it has met. A flagged post with one of its marks always joins.
    patterns: tuple[str, ...] = ()


class Joined(Struct, Generic[Origin]):
    push: Push[Origin]
    campaign: str
    pattern: Pattern
    reason: str


class CampaignTracker(Generic[Origin]):
    """Work and memory for a post are bounded, however large its campaign is."""

    def __init__(
        self, held_seconds: float = HELD, lull_seconds: float = LULL, most_marks: float = MAX_MARKS
    ) -> None:
        """A campaign is over after `lull_seconds` without a post."""
        self.waves: OrderedDict[Mark, Wave] = OrderedDict()
        self.memory = Memory()
        self._held: OrderedDict[Mark, list[Push[Origin]]] = OrderedDict()
        self._held_seconds, self._lull_seconds = held_seconds, lull_seconds
        self._most_marks = most_marks

    def add(self, push: Push[Origin]) -> list[Joined[Origin]]:
        """This post in each campaign that it joins, and the earlier ones that it brings in."""
        joins = []
        for mark in push.marks:
            held = self._hold(mark, push)
            if self.memory.cleared and self.memory.clears(mark):
                continue
            wave = self._running(mark, push)
            if wave and (row := _admitted(mark, wave, push)):
                if mark.kind == "server" and not row.sure:
                    joins += self._open(mark, push, held, wave, _SURE)
                wave.last_at = max(wave.last_at, push.at)
                joins += _join([push], mark, wave)
            elif len(held) > 1:
                joins += self._open(mark, push, held, wave)
        self.expire(push.at, len(push.marks) + 1)
        return joins

    def posted(self, mark: Mark, at: float) -> list[Push[Origin]]:
        """The posts of about that time that have the mark."""
        held = self._held.get(mark, ())
        return [push for push in held if abs(at - push.at) <= self._held_seconds]

    def expire(self, now: float, most: int = MAX_MARKS) -> None:
        held = self._held
        for _ in range(min(most, len(held))):
            age = now - next(iter(held.values()))[-1].at
            if age <= self._held_seconds and len(held) <= self._most_marks:
                break
            held.popitem(last=False)
        while len(self.waves) > self._most_marks:
            self.waves.popitem(last=False)

    def _hold(self, mark: Mark, push: Push[Origin]) -> list[Push[Origin]]:
        most = HELD_PER_SERVER if mark.kind == "server" else HELD_PER_MARK
        self._held[mark] = held = [*self.posted(mark, push.at)[1 - most :], push]
        self._held.move_to_end(mark)
        return held

    def _running(self, mark: Mark, push: Push[Origin]) -> Wave | None:
        wave = self.waves.get(mark)
        if wave is None or wave.campaign in self.memory.decided:
            return None
        return wave if abs(push.at - wave.last_at) <= self._lull_seconds else None

    def _open(
        self,
        mark: Mark,
        newest: Push[Origin],
        held: list[Push[Origin]],
        running: Wave | None,
        patterns: tuple[Pattern, ...] = PATTERNS,
    ) -> list[Joined[Origin]]:
        for pattern in patterns:
            if not pattern.fits(mark, newest, newest.words):
                continue
            near = [
                push
                for push in held
                if abs(push.at - newest.at) <= pattern.seconds
                and self.memory.decided.isdisjoint(push.campaigns)
                and push.post not in self.memory.settled
            ]
            near = _since_lull(pattern, near) if pattern.sure else near
            members = [push for push in near if pattern.fits(mark, push, newest.words)]
            taken = {p.author for p in members if running and running.campaign in p.campaigns}
            if mark.kind == "server" and not pattern.sure:
                # Or a raid's own numbers would make a raider of whoever turns up during it.
                members = [push for push in members if push.author not in taken]
            if not _are_enough(pattern, members, near):
                continue
            # A wave that changes its domain or its words is followed through what it keeps.
            names = [name for push in members for name in push.campaigns]
            name = running.campaign if running else next(iter(names), _name(mark, newest.at))
            # A raid that turns out to be sure is new evidence against those already in it.
            name += "+" * bool(pattern.sure and taken)
            met = (pattern.rule.name, *(row.rule.name for row in _rows(running, newest)))
            wave = self.waves[mark] = Wave(name, newest.at, newest.words, met)
            self.waves.move_to_end(mark)
            return _join(near, mark, wave)
        return []


def _since_lull(pattern: Pattern, near: list[Push[Origin]]) -> list[Push[Origin]]:
    """Those who had fallen silent before a raid began must not make up its numbers."""
    lulls = (n for n in range(1, len(near)) if near[n].at - near[n - 1].at > pattern.seconds / 4)
    since = near[max(lulls, default=0) :]
    return since if _authors(since) >= 0.7 * pattern.accounts else near


def _rows(wave: Wave | None, push: Push[Origin]) -> list[Pattern]:
    """Those by which the campaign still takes members."""
    return [
        row
        for row in PATTERNS
        if wave
        and (row is PATTERNS[0] or row.rule.name in wave.patterns)
        and (row.kind != "raid" or abs(push.at - wave.last_at) <= row.seconds)
    ]


def _admitted(mark: Mark, wave: Wave, push: Push[Origin]) -> Pattern | None:
    return next((row for row in _rows(wave, push) if row.fits(mark, push, wave.words)), None)


def _join(pushes: list[Push[Origin]], mark: Mark, wave: Wave) -> list[Joined[Origin]]:
    joins = []
    for push in pushes:
        if wave.campaign not in push.campaigns and (row := _admitted(mark, wave, push)):
            push.campaigns += (wave.campaign,)
            reason = row.reason.format(mark.described(push.words == wave.words))
            joins.append(Joined(push, wave.campaign, row, reason))
    return joins


def _are_enough(pattern: Pattern, members: list[Push[Origin]], near: list[Push[Origin]]) -> bool:
    if _authors(members) < pattern.accounts:
        return False
    if pattern.sure:
        # Whoever was talking before the surge does not thin it out.
        began = sorted({push.author: push.at for push in members}.values())[-pattern.accounts]
        members, near = ([push for push in each if push.at >= began] for each in (members, near))
    return _authors(members) >= pattern.share * _authors(near)


def _authors(pushes: list[Push[Origin]]) -> int:
    return len({push.author for push in pushes})


def _name(mark: Mark, at: float) -> str:
    return f"{crc32(' '.join(mark).encode(errors='replace')):08x}-{at:.0f}"

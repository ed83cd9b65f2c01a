"""A report: all that a channel or a screen needs to show one subject.

Every string may hold other people's text. Whoever renders it must keep it inert.
"""

from enum import IntEnum, auto
from typing import NamedTuple

from msgspec import Struct

from modbot.desk.cases.kinds import kind_words
from modbot.desk.reports.scoreboard import Scoreboard
from modbot.detectors.players.finding import Comparison, Finding
from modbot.detectors.players.summary import Timeline
from modbot.platforms import registry
from modbot.store.cases import Status, Verdict
from modbot.units import utc_day


class Link(NamedTuple):
    label: str
    url: str


class Accused(Struct):
    subject: str
    url: str | None
    watched: bool = False
    member_name: str | None = None
    member_id: int | None = None


class Occurrence(Struct):
    at: float
    kind: str
    # "match:123", or "" where the event has no name.
    title: str
    reasons: list[str]
    links: list[Link]
    # False once it has expired or been cleared.
    counts: bool = True
    rules: list[str] = []


class Note(Struct):
    at: float
    by: str
    text: str


class Acts(Struct):
    """What the bot has done about a case on its platform, and what it still can."""

    lines: list[str] = []
    removable: int = 0
    timed_out: int = 0
    can_time_out: int = 0
    invites_paused: bool = False


class Mark(NamedTuple):
    """A finding's place on the timeline."""

    kind: str
    since: float
    until: float | None
    evidence: tuple[Comparison, ...] = ()


class Card(Struct):
    """A player's whole history, or a match's ten players, at a glance."""

    name: str
    # Pairs of a label and its value.
    facts: list[tuple[str, str]]
    timeline: Timeline | None
    marks: list[Mark]
    # When it was looked up.
    at: float

    @property
    def pictured(self) -> Mark | None:
        """The first finding that has evidence to draw."""
        return next((mark for mark in self.marks if mark.evidence), None)


class Basis(IntEnum):
    """What a report's headline can rest on, the least telling first."""

    NOTHING = auto()
    # A model's answer that accuses nobody.
    CLEAN = auto()
    # Flagged matches that make no case, or the dismissal of its ring.
    PAST = auto()
    CLOSED_CASE = auto()
    # A player's history without a finding, and their latest games, if too few are flagged.
    CLEAN_HISTORY = auto()
    FEW_GAMES = auto()
    # A moderator's word, with no evidence stored.
    VERDICT = auto()
    FINDING = auto()
    MANY_GAMES = auto()
    RING = auto()
    # A model's answer that accuses.
    MODEL = auto()
    BARRED_ELSEWHERE = auto()
    BARRED = auto()
    STANDING_CASE = auto()


class Report(Struct):
    subject: str
    source: str
    kind: str
    # How sure: "3 abuse matches among 4 seen", "97% likely a bot".
    summary: str
    reasons: list[str] = []
    links: list[Link] = []
    accounts: list[Accused] = []
    # The latest few, newest first.
    occurrences: list[Occurrence] = []
    occurrence_count: int = 0
    scoreboard: Scoreboard | None = None
    case_id: int | None = None
    status: Status | None = None
    verdict: Verdict | None = None
    decided_by: str | None = None
    decided_at: float | None = None
    snoozed_until: float | None = None
    watched: bool = False
    # An account's age, its pace and where it posts.
    profile: str = ""
    # The ring whose case covers this account.
    ring: str | None = None
    # Whether that case stands, and accuses this account.
    accused_in_ring: bool = False
    # Why the verdict was given, and the latest few notes, newest first. For moderators only.
    verdict_reason: str = ""
    notes: list[Note] = []
    acts: Acts | None = None
    card: Card | None = None
    findings: list[Finding] = []
    # The names of the rules that fired, the sparing ones too. docs/rules.md explains each.
    rules: list[str] = []
    # What `kind` and `summary` rest on.
    basis: Basis = Basis.NOTHING

    def offer(self, basis: Basis, kind: str, summary: str) -> None:
        """The best-founded offer heads the report, in whatever order they come."""
        if basis > self.basis:
            self.basis, self.kind, self.summary = basis, kind, summary

    @property
    def headline(self) -> str:
        group = f", a ring of {len(self.accounts)}" if self.subject.startswith("ring:") else ""
        if self.verdict is None or self.kind == "confirmed":
            return kind_words(self.kind) + group
        words = verdict_words(self.source, self.verdict)
        return words + (f": {kind_words(self.kind)}" if self.verdict == "confirmed" else "") + group

    @property
    def remarks(self) -> list[str]:
        """What moderators have written or ordered, a line each."""
        reason = [f"Reason given by {self.decided_by}: {self.verdict_reason}"]
        notes = [f"Note by {note.by}, {utc_day(note.at)}: {note.text}" for note in self.notes]
        return reason * bool(self.verdict_reason) + notes + (self.acts.lines if self.acts else [])

    @property
    def standing(self) -> str:
        """For example "Open", or "Not abuse, by dana"."""
        if self.verdict:
            return f"{verdict_words(self.source, self.verdict)}, by {self.decided_by}"
        return (self.status or ("see its ring" if self.accused_in_ring else "no case")).capitalize()


def verdict_words(source: str, verdict: Verdict) -> str:
    if verdict == "dismissed":
        return registry.platform(source).dismissal
    words = {"confirmed": "Confirmed", "helpful": "Helpful bot", "recovered": "Account recovered"}
    return words[verdict]

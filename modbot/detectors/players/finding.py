"""What vetting says of a player, and the result that follows from it."""

import time
from collections.abc import Iterable
from typing import Literal, get_args

import numpy as np
from msgspec import Struct
from msgspec.structs import force_setattr

from modbot.detectors.players.record import History
from modbot.detectors.rules import Rule

BrokenRule = Literal["barred", "few_games", "over_rank", "inactive"]
Behaviour = Literal[
    "smurf", "changed_hands", "boosted", "bot_levelled", "feeding", "abandons", "sandbagging"
]
Obstacle = Literal["unreadable", "private", "unavailable"]
Kind = Literal[BrokenRule, Behaviour, "rank_mismatch", "duplicate", "confirmed", Obstacle]
Result = Literal["fail", "review", "unknown", "pass"]
# A weak finding is only a remark. A certain one states a fact, such as a broken rule.
Strength = Literal["weak", "moderate", "strong", "certain"]

# The most pressing first.
RESULTS: tuple[Result, ...] = ("fail", "review", "unknown", "pass")
BEHAVIOUR: tuple[Kind, ...] = get_args(Behaviour)
# How many of its games a finding names.
SHOWN = 3


class Comparison(Struct, frozen=True):
    """One measure, in the games before a finding and in the games that it is about."""

    title: str
    labels: tuple[str, ...]
    before: tuple[float, ...]
    after: tuple[float, ...]
    unit: str = "%"


class Finding(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    reason: str
    # When the games in question began and ended.
    since: float | None = None
    until: float | None = None
    # A few of those games, for a person or the match detector to look at.
    matches: tuple[int, ...] = ()
    # Left out, it follows from the kind.
    strength: Strength | None = None
    rules: tuple[str, ...] = ()
    evidence: tuple[Comparison, ...] = ()

    def __post_init__(self) -> None:
        usual = "moderate" if self.kind in (*BEHAVIOUR, "rank_mismatch") else "certain"
        force_setattr(self, "strength", self.strength or usual)

    @property
    def worded(self) -> str:
        """The reason, after its strength where that is a judgement."""
        is_judged = self.strength != "certain"
        return f"{str(self.strength).capitalize()} evidence. " * is_judged + self.reason


class Fired(set[str]):
    """The names of the rules that fired. Calling it tries one more."""

    def __call__(self, rule: Rule, holds: object) -> bool:
        if fires := bool(rule and holds):
            self.add(rule.name)
        return fires


def about(
    games: History,
    kind: Kind,
    reason: str,
    *rules: str,
    strong: bool,
    evidence: tuple[Comparison, ...] = (),
) -> Finding:
    return Finding(kind, reason, *games.span, spaced(games), graded(strong), rules, evidence)


def graded(strong: object) -> Strength:
    return "strong" if strong else "moderate"


def spaced(games: History) -> tuple[int, ...]:
    return games[np.unique(np.arange(1, SHOWN + 1) * len(games) // (SHOWN + 1))].match_ids()


def result_of(findings: Iterable[Finding], *, public_data_required: bool) -> Result:
    kinds = {finding.kind for finding in findings}
    if kinds.intersection(get_args(BrokenRule)) or (public_data_required and "private" in kinds):
        return "fail"
    if kinds.difference(get_args(Obstacle)):
        return "review"
    return "unknown" if kinds else "pass"


def day(moment: float) -> str:
    return time.strftime("%d %b %Y", time.gmtime(moment)).lstrip("0")


def period(since: float, until: float) -> str:
    first, last = day(since), day(until)
    return f"on {first}" if first == last else f"from {first} to {last}"


def listing(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))

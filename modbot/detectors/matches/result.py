"""What the detector says of a match."""

from typing import Literal

from msgspec import Struct

Kind = Literal["stomp", "funnel", "feeder", "idle", "marathon", "unusual"]
Method = Literal["default", "classic"]

DEFAULT_CUTOFF = -100.0
# Together these put the median ordinary match where classic has it.
TYPICAL_SCORE = -70.0
POINTS_PER_SPREAD = 11.0


class MatchResult(Struct, gc=False):
    match_id: int
    status: Literal["flagged", "normal", "skipped"]
    score: float | None = None
    log10_density: float | None = None
    kind: Kind | None = None
    culprits: tuple[int, ...] = ()
    reasons: tuple[str, ...] = ()
    mode: str | None = None
    # Bad enough to be a case by itself, when no culprit is public.
    blatant: bool = False
    # The scoreboard's odd values, as (player slot, Player field).
    marks: tuple[tuple[int, str], ...] = ()


class BaselineStatus(Struct):
    mode: str
    matches: int
    flag_rate: float | None
    median_score: float | None
    # While a baseline is off, its flags name no culprits and are never blatant.
    off: bool

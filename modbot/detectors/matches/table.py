"""The scoreboards of many matches as one array."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import iadd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modbot.detectors.matches.eligibility import ABANDONED, is_private, mode_of, why_skipped
from modbot.detectors.matches.record import Match, Player

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

FIELDS = (
    "gold_per_min",
    "xp_per_min",
    "kills",
    "deaths",
    "assists",
    "last_hits",
    "hero_damage",
    "leaver_status",
)
GOLD, XP, KILLS, DEATHS, ASSISTS, LAST_HITS, DAMAGE, LEAVER = range(len(FIELDS))
REQUIRED = 5
WINNERS, LOSERS = 0, 1

SLOTS = [0, 1, 2, 3, 4, 128, 129, 130, 131, 132]
_LARGEST = 1e9
# For each of FIELDS: a float, a byte or an integer holds nearly every real value.
_PACKED_AS = "ddBBBiiB"


@dataclass(slots=True)
class Table:
    """A row for each match that has ten players and a result."""

    # Where each row's match stood in the input.
    positions: list[int]
    # Why a match cannot be judged, by its position in the input.
    skipped: dict[int, str]
    modes: list[str]
    # Indexed by field, team (winners first), player and row. NaN is unknown.
    # Rows come last because NumPy is slow at reducing many short runs.
    stats: Floats
    minutes: Floats
    radiant_win: Mask
    private: Mask
    # In seconds since 1970. A match without a date is taken to be new: infinity.
    started: Floats
    # Rows without the required statistics are False here, and hold zeros.
    complete: Mask
    abandoned: Mask = field(init=False)
    # Half the players disconnected: a failing server, or one failing internet cafe.
    disrupted: Mask = field(init=False)

    def __post_init__(self) -> None:
        self.abandoned = (self.stats[LEAVER] >= ABANDONED).any(axis=(0, 1))
        self.disrupted = (self.stats[LEAVER] > 0).sum(axis=(0, 1)) >= 5

    def __len__(self) -> int:
        return len(self.minutes)

    def slot(self, row: int, team: int, player: int) -> int:
        return player if self.radiant_win[row] == (team == WINNERS) else 128 + player


def tabulate(matches: Sequence[Match]) -> Table:
    skipped = {at: why for at, match in enumerate(matches) if (why := why_skipped(match))}
    positions = [at for at in range(len(matches)) if at not in skipped]
    kept = [matches[at] for at in positions]
    players: list[Player] = reduce(iadd, [match.players for match in kept], [])
    if [player.player_slot for player in players] != SLOTS * len(kept):
        players = []
        for at, match in zip(positions, kept, strict=True):
            roster = sorted(match.players, key=lambda player: player.slot or 0)
            if [player.slot for player in roster] != SLOTS:
                skipped[at] = "The player slots do not make two teams of five."
                roster = [Player()] * 10
            players += roster

    radiant_win = np.array([match.radiant_win for match in kept], dtype=bool)
    by_side = _read(players).reshape(len(FIELDS), len(kept), 2, 5).transpose(0, 2, 3, 1).copy()
    stats = np.where(radiant_win, by_side, by_side[:, ::-1])
    stats[(stats < 0) | (stats > _LARGEST)] = np.nan
    # Gold comes by itself, so a match without any was not recorded.
    stats[GOLD, ..., ~stats[GOLD].any(axis=(0, 1))] = np.nan
    complete = ~np.isnan(stats[:REQUIRED].sum(axis=(0, 1, 2)))
    for row in np.flatnonzero(~complete):
        unknown = [FIELDS[f] for f in range(REQUIRED) if np.isnan(stats[f, ..., row]).any()]
        skipped.setdefault(
            positions[row], f"Statistics are missing or impossible: {', '.join(unknown)}."
        )
        stats[..., row] = 0
    return Table(
        positions=positions,
        skipped=skipped,
        modes=[mode_of(match) for match in kept],
        stats=stats,
        minutes=np.array([match.duration for match in kept], dtype=float) / 60,
        radiant_win=radiant_win,
        private=np.array([is_private(match) for match in kept], dtype=bool),
        started=np.array([match.start_time or np.inf for match in kept], dtype=float),
        complete=complete,
    )


def _packed(column: Sequence[Any], code: str) -> bytes | bytearray:
    return bytearray(column) if code == "B" else struct.Struct(f"{len(column)}{code}").pack(*column)


def _read(players: list[Player]) -> Floats:
    # Spelled out in the order of FIELDS: attrgetter takes twice as long.
    columns: list[Sequence[float | None]] = [
        [player.gold_per_min for player in players],
        [player.xp_per_min for player in players],
        [player.kills for player in players],
        [player.deaths for player in players],
        [player.assists for player in players],
        [player.last_hits for player in players],
        [player.hero_damage for player in players],
        [player.leaver_status or 0 for player in players],
    ]
    values = np.empty((len(columns), len(players)))
    for at, column in enumerate(columns):
        # Packing is several times faster than np.array, but takes no None or huge number.
        code = _PACKED_AS[at]
        try:
            values[at] = np.frombuffer(_packed(column, code), code)
        except (struct.error, TypeError, ValueError):
            if column.count(None) == len(column):
                values[at] = np.nan
            else:
                values[at] = [np.nan if v is None or abs(v) > _LARGEST else v for v in column]
    return values

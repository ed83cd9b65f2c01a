"""A player's history: each game as the service lists it, and all of them as columns."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from modbot.detectors.matches.eligibility import PRIVATE_LOBBIES, SKIPPED_LOBBIES, SKIPPED_MODES
from modbot.detectors.matches.record import ANONYMOUS, Int, Match
from modbot.detectors.players.medals import ABOVE_ALL, IMMORTAL, LOWEST
from modbot.units import DAY, MINUTE

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

# Hero ids are below this; any other counts as unknown, which is 0.
HERO_IDS = 192
TURBO = 23
RANKED = 7
DIRE = 128
_LATEST = 2**32
_NEVER_CONNECTED = (5, 6)
_OF_THE_MATCH = ("match_id", "start_time", "duration", "radiant_win", "game_mode", "lobby_type")


class Seat(Struct, gc=False):
    account_id: Int | None = None


class Game(Struct, gc=False):
    """The player's own line in one match. None means that the source did not say."""

    match_id: Int
    start_time: Int | None = None
    duration: Int | None = None
    player_slot: Int | None = None
    radiant_win: bool | None = None
    hero_id: Int | None = None
    game_mode: Int | None = None
    lobby_type: Int | None = None
    kills: Int | None = None
    deaths: Int | None = None
    assists: Int | None = None
    gold_per_min: float | None = None
    leaver_status: Int | None = None
    average_rank: float | None = None
    cluster: Int | None = None
    item_0: Int | None = None
    item_1: Int | None = None
    item_2: Int | None = None
    item_3: Int | None = None
    item_4: Int | None = None
    item_5: Int | None = None
    # All ten players, by slot.
    heroes: dict[int, Seat] | None = None


@dataclass(frozen=True, slots=True)
class History:
    """Oldest first. Unknown is NaN in a column of floats, and 0 in one of integers."""

    games: NDArray[np.object_]
    start: Floats
    minutes: Floats
    won: Floats
    hero: Ints
    mode: Ints
    lobby: Ints
    # Kills, deaths and assists.
    line: Floats
    gold: Floats
    leaver: Ints
    # The average medal of the game's players.
    tier: Ints
    # Games of five people against five; and those of them against whoever the queue gave.
    real: Mask
    matchmade: Mask

    @classmethod
    def of(cls, listed: Iterable[Game]) -> "History":
        """Games in any order. One listed twice counts once."""
        played = {game.match_id: game for game in listed if _was_played(game)}
        games = sorted(played.values(), key=attrgetter("start_time", "match_id"))
        hero, slot, radiant_win, tier = (
            column(games, name)
            for name in ("hero_id", "player_slot", "radiant_win", "average_rank")
        )
        line = np.stack([column(games, name) for name in ("kills", "deaths", "assists")], axis=1)
        mode, lobby = _whole(column(games, "game_mode")), _whole(column(games, "lobby_type"))
        real = ~np.isin(lobby, [*SKIPPED_LOBBIES]) & ~np.isin(mode, [*SKIPPED_MODES])
        return cls(
            np.fromiter(games, object, len(games)),
            column(games, "start_time"),
            column(games, "duration") / 60,
            np.where(np.isnan(slot + radiant_win), np.nan, (slot < DIRE) == radiant_win),
            _whole(np.where((hero > 0) & (hero < HERO_IDS), hero, 0)),
            mode,
            lobby,
            np.where(line >= 0, line, np.nan),
            column(games, "gold_per_min"),
            _whole(column(games, "leaver_status")),
            _whole(np.where((tier >= LOWEST) & (tier < ABOVE_ALL), np.minimum(tier, IMMORTAL), 0)),
            real,
            real & ~np.isin(lobby, PRIVATE_LOBBIES),
        )

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, which: slice | Mask | Ints) -> "History":
        return History(*[getattr(self, name)[which] for name in self.__slots__])

    @property
    def timed(self) -> Mask:
        """Some exports keep only the day, as midnight."""
        return np.asarray(self.start % DAY != 0)

    @property
    def wins(self) -> int:
        return int(np.nansum(self.won))

    @property
    def mean_line(self) -> Floats:
        known = self.line[~np.isnan(self.line).any(axis=1)]
        return np.asarray(known.sum(axis=0) / max(len(known), 1))

    @property
    def hero_shares(self) -> Floats:
        return np.bincount(self.hero, minlength=HERO_IDS) / max(len(self), 1)

    @property
    def span(self) -> tuple[float, float]:
        """When the first game and the last began."""
        return float(self.start[0]), float(self.start[-1])

    def match_ids(self) -> tuple[int, ...]:
        return tuple(game.match_id for game in self.games)


class Line(Game, gc=False):
    match_id: Int = 0
    personaname: str | None = None


class Lineup(Struct):
    """What a whole match says of its players, beyond what the match detector reads."""

    # In the order of the match's own.
    players: list[Line] = []
    cluster: Int | None = None

    def line(self, match: Match, seat: int) -> History:
        """One player's game, as their history would list it."""
        shared = {name: getattr(match, name) for name in _OF_THE_MATCH}
        slot = match.players[seat].slot
        return History.of(
            [replace(self.players[seat], cluster=self.cluster, player_slot=slot, **shared)]
        )


def _was_played(game: Game) -> bool:
    """Lists also hold lobbies that never started, and rows without a date."""
    began = game.radiant_win is not None if game.duration is None else game.duration >= MINUTE
    dated = 0 < (game.start_time or 0) < _LATEST
    return dated and began and game.leaver_status not in _NEVER_CONNECTED


def column(games: Iterable[Game], name: str) -> Floats:
    return np.array(list(map(attrgetter(name), games)), np.float64)


def company(game: Game, *, opponents: bool = False) -> list[int]:
    """The public accounts beside the player, or against them."""
    if (own := game.player_slot) is None or not game.heroes:
        return []
    on_dire = (own >= DIRE) != opponents
    return [
        seat.account_id or 0
        for slot, seat in game.heroes.items()
        if seat.account_id not in ANONYMOUS and slot != own and (slot >= DIRE) == on_dire
    ]


def _whole(values: NDArray[Any]) -> Ints:
    return np.where(np.isnan(values), 0, values).astype(np.int64)

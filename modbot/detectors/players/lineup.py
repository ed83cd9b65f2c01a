"""What a whole match says of its players, beyond what the match detector reads."""

from msgspec import Struct
from msgspec.structs import replace

from modbot.detectors.matches.record import Int, Match
from modbot.detectors.players.record import Game, History

_OF_THE_MATCH = ("match_id", "start_time", "duration", "radiant_win", "game_mode", "lobby_type")


class Line(Game, gc=False):
    match_id: Int = 0
    personaname: str | None = None


class Lineup(Struct):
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

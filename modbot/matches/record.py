"""A match, under Steam's field names. None means that the source did not say."""

from msgspec import Struct

ANONYMOUS = frozenset({None, 0, 4294967295})


class Player(Struct, gc=False):
    account_id: int | None = None
    player_slot: int | None = None
    team_number: int | None = None
    team_slot: int | None = None
    hero_id: int | None = None
    leaver_status: int | None = None
    gold_per_min: float | None = None
    xp_per_min: float | None = None
    kills: int | None = None
    deaths: int | None = None
    assists: int | None = None
    last_hits: int | None = None
    level: int | None = None
    hero_damage: int | None = None

    @property
    def slot(self) -> int | None:
        """0-4 for Radiant and 128-132 for Dire, however the source spelled it."""
        if self.player_slot is None and self.team_number is not None:
            return None if self.team_slot is None else 128 * self.team_number + self.team_slot
        return self.player_slot


class Match(Struct, gc=False):
    match_id: int
    players: list[Player] = []
    match_seq_num: int | None = None
    start_time: int | None = None
    duration: int | None = None
    radiant_win: bool | None = None
    game_mode: int | None = None
    lobby_type: int | None = None
    human_players: int | None = None

"""What is kept of a history once it has been judged."""

from msgspec import Struct

from modbot.units import DAY


class GameRank(Struct, frozen=True):
    """The usual rank of a run of a player's games."""

    tier: int
    games: int
    ranked: bool
    since: float
    until: float


class Timeline(Struct, frozen=True):
    """Games and wins in equal periods, from the first game to the last."""

    start: float
    period_days: int
    games: list[int]
    wins: list[int]
    last_game: float

    @property
    def caption(self) -> str:
        named = {1: "a day", 7: "a week", 30: "a month", 91: "a quarter", 365: "a year"}
        return f"Games {named.get(self.period_days) or f'per {self.period_days} days'}"

    def at_most(self, periods: int) -> "Timeline":
        """The same, with neighbours joined until there are few enough."""
        step = -(-len(self.games) // periods)
        games, wins = (
            [sum(counts[at : at + step]) for at in range(0, len(counts), step)]
            for counts in (self.games, self.wins)
        )
        return Timeline(self.start, self.period_days * step, games, wins, self.last_game)

    @property
    def end(self) -> float:
        return self.start + len(self.games) * self.period_days * DAY


class Usual(Struct, frozen=True):
    """A player's habits, small enough to keep, so that a game is checked without a call."""

    # When the last game that went into it began.
    until: float
    # Games by hero id, over the whole history. The rest is from its later games.
    heroes: dict[int, int]
    # The mean and spread of `Habits.edge`.
    edge: tuple[float, float]
    line: list[float]
    slots: dict[int, list[int]]
    areas: dict[str, int]
    hours: list[float]


class Career(Struct, frozen=True):
    games: int
    wins: int
    # Games whose result is known.
    decided: int
    # Games against people, not against bots or in events.
    real: int
    ranked: int
    turbo: int
    abandons: int
    first_game: float
    last_game: float
    # Pairs of a hero's id and its games: over the whole history, and lately.
    heroes: list[tuple[int, int]]
    recent_heroes: list[tuple[int, int]]
    timeline: Timeline
    # The rank of its latest games, and of its best run of ranked games in its last year.
    rank: GameRank | None
    peak: GameRank | None = None
    # Games against people on each day of its last year, by days since 1970.
    daily: dict[int, int] | None = None
    usual: Usual | None = None

    def games_since(self, moment: float) -> int | None:
        """None for a record that was stored without its days."""
        if self.daily is None:
            return None
        return sum(games for day, games in self.daily.items() if day >= moment // DAY)

"""The config: the tables that all platforms share, and each platform's own."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar, cast

from msgspec import Meta, field
from msgspec.structs import replace

from modbot.config.section import MatchSettings, Section, for_each_source, key
from modbot.detectors.players.medals import parse_cap

S = TypeVar("S", bound=Section)
_Ticket = Annotated[int, Meta(ge=0)]


class Accounts(Section, frozen=True):
    table = "accounts"

    bots_cost: Annotated[
        float,
        key("Bot when p * bots_cost > 1 - p. A tuned value overrides it.", ge=1e-6, le=1e6),
    ] = 1
    bots_costs: Annotated[
        dict[str, Annotated[float, Meta(ge=0, le=1e6)]],
        for_each_source("{}_bots_cost", "For this platform alone. 0 means bots_cost.", "accounts"),
    ] = field(default_factory=dict)
    base_rate: Annotated[
        float, key("The share of bots among the accounts that you meet.", gt=0, lt=1)
    ] = 0.1
    model: Annotated[
        Literal["default", "classic", "logistic"], key('"default", "classic" or "logistic".')
    ] = "default"
    text_hours: Annotated[float, key("Fetched post text is deleted after this.", ge=0)] = 48


class Alerts(Section, frozen=True):
    table = "alerts"

    per_day: Annotated[
        int, key("Alerts about strangers in 24 hours, for each source.", ge=0, le=100_000)
    ] = 10
    digest_hour: Annotated[int, key("The UTC hour of the daily digest.", ge=0, le=23)] = 9


Response = Annotated[
    Literal["ignore", "digest", "alert", "contain"],
    key('The response to each category of message: "ignore", "digest", "alert" or "contain".'),
]


class Scams(Section, frozen=True):
    table = "scams"

    own_domains: Annotated[
        tuple[str, ...], key("The community's own sites. Links that imitate them are flagged.")
    ] = ()
    own_names: Annotated[
        tuple[str, ...], key("The community's own account names. Look-alikes are reported.")
    ] = ()
    blocked_domains: Annotated[
        tuple[str, ...], key("Domains and invites that are always flagged.")
    ] = ()
    blocked_phrases: Annotated[tuple[str, ...], key("Phrases that are always flagged.")] = ()
    allowed_domains: Annotated[
        tuple[str, ...], key("Domains and invites that count against nobody.")
    ] = ()
    allowed_phrases: Annotated[tuple[str, ...], key("Phrases that count against nobody.")] = ()
    points: Annotated[
        float, key("A message is flagged from this many. A tuned value overrides it.", ge=0.5, le=2)
    ] = 1
    scam: Response = "alert"
    raid: Response = "alert"
    sale: Response = "alert"
    advert: Response = "digest"
    cross_post: Response = "digest"


class League(Section, frozen=True):
    table = "league"

    min_games: Annotated[int, key("A player with fewer visible games fails vetting.", ge=0)] = 0
    medal_cap: Annotated[
        str,
        key('The highest medal allowed, such as "Divine 2" or "Ancient". Empty for no cap.'),
    ] = ""
    mmr_cap: Annotated[int, key("The highest MMR allowed. 0 for no cap.", ge=0)] = 0
    division_caps: Annotated[
        dict[str, int | str],
        key('Caps that replace those two in a division, such as { A = 6000, B = "Ancient" }.'),
    ] = field(default_factory=dict)
    min_recent_games: Annotated[
        int, key("A player with fewer games in the last recent_days fails as inactive.", ge=0)
    ] = 0
    recent_days: Annotated[int, key("How far back min_recent_games counts.", ge=1, le=365)] = 90
    require_public_data: Annotated[
        bool, key("Whether a private match history fails vetting. Otherwise it is unknown.")
    ] = False
    id: Annotated[
        _Ticket | tuple[_Ticket, ...],
        key("The league's ticket, or a list of them. Every game under one is checked."),
    ] = 0

    def __post_init__(self) -> None:
        if self.medal_cap and parse_cap(self.medal_cap) is None:
            raise ValueError('medal_cap is no medal. Write one such as "Divine 2" or "Ancient"')
        for name, cap in self.division_caps.items():
            if isinstance(cap, str) and parse_cap(cap) is None:
                raise ValueError(
                    f'the cap of "{name}" is neither a medal nor an MMR without quotes'
                )

    @property
    def tickets(self) -> tuple[int, ...]:
        return tuple(
            filter(None, [self.id] if isinstance(self.id, int) else dict.fromkeys(self.id))
        )

    def division(self, written: str) -> str:
        """As it is configured, if just one is named. A form's option may be "B (up to Legend)"."""
        known = {division_key(name): name for name in self.division_caps}
        parts = map(division_key, re.split(r"[()\[\]:;\u2013\u2014]|, | - ", written))
        named = {known[part] for part in parts if part and part in known}
        return known.get(division_key(written), named.pop() if len(named) == 1 else written)

    def caps(self, division: str) -> list[tuple[int | str, str]]:
        """Each is an MMR, a medal or 0 for none, with words for whose cap it is."""
        if (name := self.division(division)) in self.division_caps:
            return [(self.division_caps[name], f'the cap of the division "{name}"')]
        return [(cap, "the league's cap") for cap in (self.medal_cap, self.mmr_cap) if cap]


def division_key(name: str) -> str:
    """ "Div. 1", "division 1" and "1" are one."""
    return re.sub(r"\bdiv(ision)?(?![a-z])|\W", "", name.casefold())


# The tables that no platform owns.
SHARED: tuple[type[Section], ...] = (League, Alerts, Accounts, Scams)


@dataclass
class Config:
    tables: dict[str, Section]
    endpoints: dict[str, str]

    def __post_init__(self) -> None:
        self.league = self.of(League)
        self.alerts = self.of(Alerts)
        self.accounts = self.of(Accounts)
        self.scams = self.of(Scams)
        self.matches = next(it for it in self.tables.values() if isinstance(it, MatchSettings))

    def of(self, section: type[S]) -> S:
        return cast(S, self.tables[section.table])

    def changed(self, table: str, **values: Any) -> "Config":
        if table == "endpoints":
            return Config(self.tables, self.endpoints | values)
        return Config(self.tables | {table: replace(self.tables[table], **values)}, self.endpoints)

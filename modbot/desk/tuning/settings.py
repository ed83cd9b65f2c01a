"""The settings that turn scores into cases. A new one is a row, and a field of `Tuning`."""

import math
import re
from collections.abc import Callable, Iterable
from sqlite3 import Connection
from typing import NamedTuple, get_args

from msgspec import Struct
from msgspec.structs import replace

from modbot.config.schema import Config
from modbot.detectors.accounts.result import Policy
from modbot.detectors.matches.result import DEFAULT_CUTOFF
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.capabilities import Judged
from modbot.platforms.choices import Level
from modbot.store import settings
from modbot.text import plain
from modbot.units import format_cutoff, parse_cutoff

# Matches scoring under this are kept whatever the cutoff, so that a looser one can be previewed.
NEAR_MISSES = DEFAULT_CUTOFF + 10
FEWEST_POINTS, MOST_POINTS = 0.5, 2.0


class Tuning(Struct, frozen=True):
    cutoff: float
    bots_cost: float
    base_rate: float
    scam_points: float
    # The sources that have a `bots_cost` of their own.
    bots_costs: dict[str, float]

    def cost(self, source: str) -> float:
        return self.bots_costs.get(source, self.bots_cost)

    def policy(self, source: str) -> Policy:
        return Policy(self.cost(source), self.base_rate)

    def value(self, name: str, source: str | None = None) -> float:
        value: float = self.cost(source or "") if name == "bots_cost" else getattr(self, name)
        return value

    @property
    def kept_under(self) -> float:
        return max(self.cutoff, NEAR_MISSES)

    def limit(self, source: str) -> float:
        """Evidence counts when its score is under this."""
        return setting_of(source).limit(self, source)

    def changed(self, source: str | None = None, **values: float | None) -> "Tuning":
        """None leaves a setting as it is. Without a source, `bots_cost` is for all of them."""
        given = {name: SETTINGS[name].parse(f"{v}") for name, v in values.items() if v is not None}
        costs = {} if "bots_cost" in given and not source else self.bots_costs
        if source and (cost := given.pop("bots_cost", None)) and cost != self.cost(source):
            costs = costs | {source: cost}
        return replace(self, **given, bots_costs=costs)

    def describe(self, sources: Iterable[str]) -> str:
        """Only the settings that govern the sources, and their level where they have one."""
        values = [(setting_of(source), source) for source in sources]
        words = {s.name: f"{s.name} {s.show(self.value(s.name))}" for s, _ in values}
        costs = {source: self.bots_costs.get(source) for _, source in values}
        if own := [f"{registry.platform(s).title} {cost:g}" for s, cost in costs.items() if cost]:
            words["bots_cost"] = f"bots_cost {self.bots_cost:g} ({', '.join(own)})"
        text = ", ".join(words.values())
        for level in get_args(Level) if values else ():
            if all(self.value(s.name, source) == s.at(level) for s, source in values):
                return f"{text} ({level})"
        return text or "none in use"


class Setting(NamedTuple):
    name: str
    configured: Callable[[Config], float]
    parse: Callable[[str], float]
    limit: Callable[[Tuning, str], float]
    levels: tuple[float, float, float]
    hint: str
    show: Callable[[float], str] = "{:g}".format

    def at(self, level: Level) -> float:
        return self.levels[get_args(Level).index(level)]


def number_between(name: str, low: float, high: float) -> Callable[[str], float]:
    def parse(written: str) -> float:
        try:
            number = float(re.sub(r",(?!\d{3}$)", ".", written))
        except ValueError:
            number = math.nan
        if not low <= number <= high:
            ends = (f"{end:,f}".rstrip("0").rstrip(".") for end in (low, high))
            raise ModbotError(
                f"{name} must lie between {' and '.join(ends)}, not {plain(written, 40)}."
            )
        return number

    return parse


_ROWS = (
    Setting(
        "cutoff",
        lambda config: parse_cutoff(config.matches.cutoff),
        parse_cutoff,
        lambda tuning, source: tuning.cutoff,
        (-110, -100, -95),
        "As 1e-100, 10^-100 or -100.",
        format_cutoff,
    ),
    Setting(
        "bots_cost",
        lambda config: config.accounts.bots_cost,
        number_between("bots_cost", 1e-6, 1e6),
        # An account's score is minus its weight.
        lambda tuning, source: -tuning.policy(source).threshold,
        (0.3, 1, 3),
        "Higher finds more bots.",
    ),
    Setting(
        "scam_points",
        lambda config: config.scams.points,
        number_between("scam_points", FEWEST_POINTS, MOST_POINTS),
        # A message's score is minus its points, which come in hundredths.
        lambda tuning, source: 0.006 - round(tuning.scam_points, 2),
        (1.25, 1, 0.8),
        "0.5 to 2. Lower flags more.",
    ),
)
SETTINGS = {setting.name: setting for setting in _ROWS}


def setting_of(source: str) -> Setting:
    return SETTINGS[registry.of(source, Judged).setting]


def saved_tuning(db: Connection, config: Config) -> Tuning:
    """A tuned value overrides the config's, and one for all platforms overrides each one's own."""
    values = {s.name: settings.get(db, s.name) or s.configured(config) for s in _ROWS}
    written = {source: cost for source, cost in config.accounts.bots_costs.items() if cost}
    costs = ({} if settings.get(db, "bots_cost") else written) | settings.get(db, "bots_costs", {})
    return Tuning(**values, base_rate=config.accounts.base_rate, bots_costs=costs)

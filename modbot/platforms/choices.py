"""Names as types, from which Typer and discord.py draw a command's choices."""

from typing import TYPE_CHECKING, Literal

from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts

# The named settings, from the fewest cases to the most. The middle one is the default.
Level = Literal["careful", "balanced", "eager"]
DEFAULT_ACCOUNT_SOURCE = registry.sources(Accounts)[0]

if TYPE_CHECKING:
    Source = str
    AccountSource = str
    ModelName = str
else:
    Source = Literal[tuple(registry.sources())]
    AccountSource = Literal[tuple(registry.sources(Accounts))]
    ModelName = Literal[tuple(registry.model_names())]

"""The registry's names as types, from which Typer and discord.py draw a command's choices."""

from typing import TYPE_CHECKING, Literal

from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts

DEFAULT_ACCOUNT_SOURCE = registry.sources(Accounts)[0]

if TYPE_CHECKING:
    Source = str
    AccountSource = str
    ModelName = str
else:
    Source = Literal[tuple(registry.sources())]
    AccountSource = Literal[tuple(registry.sources(Accounts))]
    ModelName = Literal[tuple(registry.model_names())]

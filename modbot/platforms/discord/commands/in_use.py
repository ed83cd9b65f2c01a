"""The commands, options and choices that a community's jobs use. Only those are registered."""

from types import ModuleType
from typing import Any

from discord.app_commands import Command, ContextMenu

from modbot.desk.tuning.settings import SETTINGS, setting_of
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts, Chat, Games
from modbot.platforms.description import Platform
from modbot.platforms.discord.commands import league

Payload = dict[str, Any]


def commands_of(*modules: ModuleType) -> list[Command[Any, ..., None] | ContextMenu]:
    found = (each for module in modules for each in vars(module).values())
    return [each for each in found if isinstance(each, Command | ContextMenu)]


# By the name of a command, an option or a verdict: the capabilities of which one must be in use.
_NEEDS: dict[str, tuple[type[Platform], ...]] = {
    **{command.name: (Games,) for command in commands_of(league)},
    **dict.fromkeys(("watch", "unwatch", "watchlist", "watched", "Check links"), (Games, Accounts)),
    **dict.fromkeys(("protect", "Check for a scam", "This is a scam", "recovered"), (Chat,)),
    **dict.fromkeys(("precision", "helpful"), (Accounts,)),
    **dict.fromkeys(("scams", "Block its pictures"), (Chat, Accounts)),
}


def in_use(commands: list[Payload], sources: list[str]) -> list[Payload]:
    platforms = [registry.platform(source) for source in sources]
    tuned = {setting_of(source).name for source in sources}
    off = set(registry.sources()) - set(sources) | SETTINGS.keys() - tuned
    for name, needs in _NEEDS.items():
        if not any(isinstance(platform, needs) for platform in platforms):
            off.add(name)

    def narrowed(option: Payload) -> Payload | None:
        choices = [each for each in option.get("choices", ()) if each["value"] not in off]
        if option["name"] in ("source", "platform") and not option["required"]:
            # With one source there is nothing to choose.
            return option | {"choices": choices} if len(choices) > 1 else None
        if option["name"] == "verdict":
            return option | {"choices": choices}
        return None if option["name"] in off else option

    return [
        command | {"options": list(filter(None, map(narrowed, command["options"])))}
        if "options" in command
        else command
        for command in commands
        if command["name"] not in off
    ]

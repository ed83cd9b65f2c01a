"""The commands, options and choices that a community's jobs use. Only those are registered."""

from collections.abc import Collection
from typing import Any

from modbot.desk.tuning.settings import SETTINGS, setting_of
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts, Chat, Games
from modbot.platforms.description import Platform

Payload = dict[str, Any]

# By a command's name, or an option's: the capabilities of which one must be in use.
_NEEDS: dict[str, tuple[type[Platform], ...]] = {
    **dict.fromkeys(("watch", "unwatch", "watchlist", "Check links"), (Games, Accounts)),
    **dict.fromkeys(("protect", "This is a scam"), (Chat,)),
    "scams": (Chat, Accounts),
    "precision": (Accounts,),
}


def in_use(commands: list[Payload], league: Collection[str], sources: list[str]) -> list[Payload]:
    """`league` names the commands that need players."""
    needs = _NEEDS | dict.fromkeys(league, (Games,))
    platforms = [registry.platform(source) for source in sources]
    unused = {
        name for name, any_of in needs.items() if not any(isinstance(p, any_of) for p in platforms)
    }
    unused |= SETTINGS.keys() - {setting_of(source).name for source in sources}
    off = set(registry.sources()) - set(sources)

    def narrowed(option: Payload) -> Payload | None:
        choices = [each for each in option.get("choices", ()) if each["value"] not in off]
        if option["name"] in ("source", "platform") and not option["required"]:
            # With one source there is nothing to choose.
            return option | {"choices": choices} if len(choices) > 1 else None
        return None if option["name"] in unused - set(league) else option

    return [
        command | {"options": list(filter(None, map(narrowed, command["options"])))}
        if "options" in command
        else command
        for command in commands
        if command["name"] not in unused
    ]

"""The platforms. Everything outside their folders knows them only through this module."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import TypeVar

from modbot.config.keys import Layout
from modbot.config.schema import Config
from modbot.errors import ModbotError
from modbot.platforms.capabilities import Accounts, Games, Judged
from modbot.platforms.description import Platform as Platform

C = TypeVar("C", bound=Platform)

_FOLDERS = ("dota", "x", "reddit", "discord")


@cache
def _by_name() -> dict[str, Platform]:
    modules = (import_module(f"modbot.platforms.{folder}.description") for folder in _FOLDERS)
    return {module.PLATFORM.name: module.PLATFORM for module in modules}


def platforms() -> list[Platform]:
    return list(_by_name().values())


def platform(name: str) -> Platform:
    try:
        return _by_name()[name]
    except KeyError:
        raise ModbotError(f"{name[:40]!r} is none of {', '.join(sources())}.") from None


def owner_of(prefix: str) -> Platform | None:
    """The platform whose subjects are written `prefix:name`. A ring can belong to any."""
    named = _by_name().get(prefix)
    return named or next((each for each in platforms() if prefix in each.other_prefixes), None)


def having(capability: type[C]) -> list[C]:
    return [each for each in _by_name().values() if isinstance(each, capability)]


def of(source: str, capability: type[C]) -> C:
    """The platform, for work that needs the capability."""
    if isinstance(found := platform(source), capability):
        return found
    raise ModbotError(f"That works on {' and '.join(sources(capability))}, not on {source}.")


def games() -> Games:
    """The platform that `match:` subjects and the league's players belong to."""
    return having(Games)[0]


def sources(capability: type[Platform] = Platform) -> list[str]:
    """The names of the platforms that have cases."""
    return [each.name for each in having(capability) if each.usage]


def model_names(of_sources: Iterable[str] | None = None) -> list[str]:
    chosen = set(sources() if of_sources is None else of_sources)
    return list(dict.fromkeys(each.model for each in having(Judged) if each.name in chosen))


def model_owner(model: str) -> Judged:
    """The platform whose labels retrain the model. Others may borrow it."""
    return next(each for each in having(Judged) if each.model == model)


def layout() -> Layout:
    """What the platforms add to the config file."""
    endpoints = {name: url for each in platforms() for name, url in each.endpoints.items()}
    tables = [each.settings_type for each in platforms()]
    return Layout(tables, endpoints, {"all": sources(), "accounts": sources(Accounts)})


def default_config(endpoints: dict[str, str] | None = None) -> Config:
    found = layout()
    tables = {section.table: section() for section in found.sections}
    return Config(tables, found.endpoints | (endpoints or {}))


def usage() -> str:
    """How subjects are written, for help and errors."""
    *most, last = (form for each in platforms() for form in each.usage)
    return f"{', '.join(most)} or {last}"

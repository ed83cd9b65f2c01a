"""The schema as a flat list of keys, for loading, documenting and hiding secrets."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple, get_args

from msgspec.structs import fields

from modbot.config.schema import SHARED, Config
from modbot.config.section import Section


class Key(NamedTuple):
    section: str
    name: str
    default: Any
    description: str
    variable: str | None = None
    secret: bool = False
    # Where the key is one entry of a dict: that dict's field, and the source.
    entry: tuple[str, str] | None = None


@dataclass
class Layout:
    """The tables and keys that the file may hold, given what the platforms add."""

    platform_tables: list[type[Section]]
    endpoints: dict[str, str]
    # Groups of sources, for the keys that are written once for each source.
    sources: dict[str, list[str]]

    @property
    def sections(self) -> list[type[Section]]:
        return [*self.platform_tables, *SHARED]

    @cached_property
    def keys(self) -> list[Key]:
        keys = [key for section in self.sections for key in self._keys_of(section)]
        about = "Base URLs, for proxies and tests."
        return keys + [Key("endpoints", *pair, about) for pair in self.endpoints.items()]

    def _keys_of(self, section: type[Section]) -> Iterator[Key]:
        for name, default, about, extra in _fields(section):
            if form := extra.get("each source"):
                for source in self.sources[extra["group"]]:
                    yield Key(section.table, form.format(source), 0, about, entry=(name, source))
            else:
                yield Key(section.table, name, default, about, **extra)


@cache
def _fields(section: type[Section]) -> list[tuple[str, Any, str, dict[str, Any]]]:
    metas = ((field, get_args(field.type)[1]) for field in fields(section))
    defaults = section()
    return [
        (each.name, getattr(defaults, each.name), meta.description, meta.extra or {})
        for each, meta in metas
    ]


def hide_secrets(config: Config, text: str) -> str:
    for table in config.tables.values():
        for name, _, _, extra in _fields(type(table)):
            value = getattr(table, name) if extra.get("secret") else ""
            # Libraries rebuild a webhook's URL around its last part, the token.
            for secret in (value, value.partition("?")[0].rstrip("/").rpartition("/")[2]):
                if len(secret) >= 6:
                    text = text.replace(secret, "[secret]")
    return text

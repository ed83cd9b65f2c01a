"""The schema as a flat list of keys, for loading, documenting and hiding secrets."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, get_args

from msgspec.structs import fields

from modbot.config.schema import Config


class Key(NamedTuple):
    section: str
    name: str
    default: Any
    description: str
    variable: str | None
    secret: bool


@cache
def all_keys() -> tuple[Key, ...]:
    return tuple(_keys())


def _keys() -> Iterator[Key]:
    for section in fields(Config):
        defaults = section.type()
        for key in fields(section.type):
            meta = get_args(key.type)[1]
            extra = meta.extra or {}
            yield Key(
                section.name,
                key.name,
                getattr(defaults, key.name),
                meta.description or "",
                extra.get("variable"),
                extra.get("secret", False),
            )


def hide_secrets(config: Config, text: str) -> str:
    for key in all_keys():
        if key.secret and (value := getattr(getattr(config, key.section), key.name)):
            # Libraries rebuild a webhook's URL around its last part, the token.
            for secret in (value, value.partition("?")[0].rstrip("/").rpartition("/")[2]):
                if len(secret) >= 6:
                    text = text.replace(secret, "[secret]")
    return text

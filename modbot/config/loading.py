"""Reading the config file and the environment."""

import difflib
import os
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import msgspec

from modbot.config.keys import Layout
from modbot.config.schema import Config
from modbot.config.section import URL
from modbot.errors import ModbotError
from modbot.units import parse_cutoff

MAX_BYTES = 1 << 20
_Url = Annotated[str, msgspec.Meta(pattern=URL)]


def load_config(path: Path, layout: Layout) -> Config:
    """The file's values, or the defaults without one. The environment outranks the file."""
    return parse_config(path, read_text(path), layout)


def parse_config(path: Path, text: str, layout: Layout) -> Config:
    tables = _known_keys(path, _parsed(path, text), layout)
    for key in layout.keys:
        table = tables.setdefault(key.section, {})
        if key.variable and (value := os.environ.get(key.variable, "").strip()):
            table[key.name] = value
        if key.entry and (value := table.pop(key.name, None)):
            table.setdefault(key.entry[0], {})[key.entry[1]] = value
    endpoints = layout.endpoints | tables["endpoints"]

    def checked(place: str, value: object, kind: Any) -> Any:
        try:
            return msgspec.convert(value, kind, strict=False)
        except msgspec.ValidationError as error:
            raise ModbotError(f"{path}: {_explain(place, error, layout)}") from None

    config = Config(
        {each.table: checked(each.table, tables[each.table], each) for each in layout.sections},
        {name: checked(f"endpoints.{name}", url, _Url) for name, url in endpoints.items()},
    )
    try:
        parse_cutoff(config.matches.cutoff)
    except ModbotError as error:
        raise ModbotError(f"{path}: {config.matches.table}.cutoff: {error}") from None
    return config


def read_text(path: Path) -> str:
    if not path.exists():
        return ""
    if path.stat().st_size > MAX_BYTES:
        raise ModbotError(f"{path} is larger than 1 MB, so it is not a config file.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ModbotError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def _parsed(path: Path, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ModbotError(f"{path} is nested too deeply to be a config file.") from None
    except tomllib.TOMLDecodeError as error:
        raise ModbotError(
            f'{path} is not valid TOML: {error}. Text goes in straight quotes: key = "value".'
        ) from None


def _known_keys(path: Path, written: dict[str, Any], layout: Layout) -> dict[str, dict[str, Any]]:
    known: dict[str, list[str]] = {}
    for key in layout.keys:
        known.setdefault(key.section, []).append(key.name)
    tables: dict[str, dict[str, Any]] = {}
    for heading, table in written.items():
        section = plain_key(heading)
        if not isinstance(table, dict):
            raise ModbotError(
                f"{path}: {heading} is outside any table. {_fix(section, (), layout)}"
            )
        if section not in known:
            raise ModbotError(f"{path}: unknown table [{heading}]. {_nearest(section, known)}")
        for spelled, value in table.items():
            name = plain_key(spelled)
            if name not in known[section]:
                raise ModbotError(
                    f"{path}: unknown key {section}.{spelled}. {_fix(name, known[section], layout)}"
                )
            tables.setdefault(section, {})[name] = (
                value.strip() if isinstance(value, str) else value
            )
    return tables


def plain_key(spelled: str) -> str:
    return spelled.lower().replace("-", "_")


def _fix(name: str, siblings: Collection[str], layout: Layout) -> str:
    if homes := [f"[{key.section}]" for key in layout.keys if key.name == name]:
        return f"It belongs under {' or '.join(homes)}."
    return _nearest(name, siblings or [f"{key.section}.{key.name}" for key in layout.keys])


def _nearest(name: str, choices: Collection[str]) -> str:
    if close := difflib.get_close_matches(name, choices, n=1):
        return f"Did you mean {close[0]}?"
    return f"Choose from: {', '.join(choices)}."


def _explain(table: str, error: msgspec.ValidationError, layout: Layout) -> str:
    problem, _, inside = str(error).partition(" - at `$")
    place = table + inside.rstrip("`")
    problem = problem.replace(f"`str` matching regex {'^[!-~]*$'!r}", "text without spaces")
    problem = re.sub(r"`str` matching regex .*https.*", "a URL that starts with https://", problem)
    for key in layout.keys:
        if re.match(rf"{key.section}\.{key.name}\b", place):
            origin = f" (or {key.variable})" if key.variable else ""
            return f"{key.section}.{key.name}{origin}: {problem}. {key.description}"
    return f"{place}: {problem}."

"""Changing keys in the config file, and keeping its comments."""

from pathlib import Path

import tomlkit

from modbot.config.example import example_config
from modbot.config.keys import Layout
from modbot.config.loading import parse_config, plain_key, read_text
from modbot.config.schema import Config
from modbot.home import write_private


class Draft:
    def __init__(self, path: Path, layout: Layout) -> None:
        self._path, self._layout = path, layout
        written = read_text(path)
        self._text = written if written.strip() else example_config(layout)
        self.config: Config = parse_config(path, self._text, layout)

    def put(self, table: str, key: str, value: object) -> None:
        """Raises `ModbotError`, and changes nothing, if the value does not suit the key."""
        document = tomlkit.parse(self._text)
        heading = next((name for name in document if plain_key(name) == table), table)
        keys = document.setdefault(heading, tomlkit.table())
        keys[next((name for name in keys if plain_key(name) == key), key)] = value
        text = tomlkit.dumps(document)
        self.config, self._text = parse_config(self._path, text, self._layout), text

    def save(self) -> None:
        write_private(self._path, self._text.encode())

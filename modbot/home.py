"""The folder that holds one installation's config, database and trained models."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from modbot.errors import ModbotError


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.config = path / "config.toml"
        self.database = path / "modbot.db"
        self.models = path / "models"
        # A copy of the hashes of forgotten accounts, which outlasts a damaged database.
        self.forgotten = path / "forgotten.hashes"

    @classmethod
    def locate(cls) -> Self:
        chosen = os.environ.get("MODBOT_HOME")
        return cls(Path(chosen).expanduser() if chosen else user_data_path("modbot"))

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Held by the running bot. The system releases it if the bot is killed."""
        from filelock import FileLock, Timeout

        self.create()
        try:
            held = FileLock(self.path / "run.lock", blocking=False, mode=0o600).acquire()
        except Timeout:
            raise ModbotError(f"modbot is already running on {self.path}. Stop it first.") from None
        with held:
            yield


def write_private(path: Path, content: bytes) -> None:
    """Whole or not at all, and readable by its owner alone."""
    draft = path.with_suffix(".draft")
    draft.touch(mode=0o600)
    draft.write_bytes(content)
    draft.replace(path)

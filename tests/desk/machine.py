"""A home that a state machine can open, back up and restore."""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis.stateful import RuleBasedStateMachine

from modbot.desk.core import open_desk
from modbot.desk.operations import backups, upkeep
from modbot.home import Home
from modbot.platforms.registry import default_config
from tests.cli_support import NOWHERE
from tests.desk_support import Clock, Scene

SETTINGS = settings(
    max_examples=settings().max_examples // 2, stateful_step_count=30, phases=[Phase.generate]
)


class HomeMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.home, self.clock = Home(Path(self.folder.name) / "home"), Clock()
        self.runner, self.opened = asyncio.Runner(), AsyncExitStack()
        self.run = self.runner.run
        self.scene, self.backup = Scene(None), None
        self.open()

    def open(self):
        opening = open_desk(self.home, default_config(NOWHERE), clock=self.clock)
        self.desk = self.scene.desk = self.run(self.opened.enter_async_context(opening))
        self.run(upkeep.keep_up(self.desk))

    def teardown(self):
        self.run(self.opened.aclose())
        self.runner.close()
        self.folder.cleanup()

    def save_backup(self):
        self.backup = Path(self.folder.name) / "backup.db"
        self.backup.unlink(missing_ok=True)
        backups.back_up(self.home, self.backup)

    def restore_backup(self):
        self.run(self.opened.aclose())
        self.run(backups.restore(self.home, self.backup, self.clock))
        self.open()

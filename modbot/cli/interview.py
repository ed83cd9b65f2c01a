"""`modbot init` in a terminal: what the community wants, the keys for it, and a test of each."""

import asyncio
import os

import typer

from modbot.bot.doctor import Finding, examine_platform, finding_lines
from modbot.cli.common import say
from modbot.config.editing import Draft
from modbot.config.keys import Key
from modbot.desk.core import open_desk
from modbot.errors import ModbotError
from modbot.home import Home
from modbot.platforms import registry
from modbot.platforms.capabilities import Setup
from modbot.platforms.dialogue import Dialogue
from modbot.platforms.registry import layout

_VET = "Vet a league's players, which needs no key: modbot vet sign-ups.csv"


def _typed(key: Key, answer: str) -> object:
    """A list is separated by commas. One of nothing but numbers is a list of ids."""
    if not isinstance(key.default, tuple):
        return int(answer) if isinstance(key.default, int) and answer.isdecimal() else answer
    words = answer.replace(",", " ").split()
    if all(map(str.isdecimal, words)):
        return [int(word) for word in words]
    return [entry.strip() for entry in answer.split(",") if entry.strip()]


class Interview(Dialogue):
    def __init__(self, home: Home) -> None:
        self._home, self._draft = home, Draft(home.config, layout())
        self._keys = {f"{key.section}.{key.name}": key for key in layout().keys}
        self._next_steps: dict[str, None] = {}

    def run(self) -> None:
        say(f"Your answers go into {self._home.config}. Ctrl-C stops.", "")
        wanted = {
            platform: self.wants(platform.setup_question, platform.is_read(self._draft.config))
            for platform in registry.having(Setup)
        }
        failing = [each.title for each, yes in wanted.items() if not self._set_up(each, yes)]
        say("", f"Wrote {self._home.config}. It explains every other setting.")
        if failing:
            say(f"Not working yet: {', '.join(failing)}. `modbot doctor` tests again.")
        say(
            "",
            "Next:",
            *(f"- {step}" for step in (*self._next_steps, "Start the bot: modbot run", _VET)),
        )

    def wants(self, question: str, default: bool = False) -> bool:
        return typer.confirm(question, default)

    def ask(self, key: str, where_to_get_it: str, optional: bool = False) -> None:
        about = self._keys[key]
        if about.variable and os.environ.get(about.variable, "").strip():
            say("", f"{key} comes from {about.variable}.")
            return
        skip = "keeps it" if self.has(key) else "skips it" if optional else "leaves it for later"
        say("", where_to_get_it)
        while answer := typer.prompt(
            f"{key} (Enter {skip})", "", hide_input=about.secret, show_default=False
        ).strip():
            try:
                self.put(key, _typed(about, answer))
                return
            except ModbotError as error:
                say(str(error).removeprefix(f"{self._home.config}: "))

    def put(self, key: str, value: object) -> None:
        if value != self._value(about := self._keys[key]):
            self._draft.put(about.section, about.name, value)

    def has(self, key: str) -> bool:
        return bool(self._value(self._keys[key]))

    def suggest(self, next_step: str) -> None:
        self._next_steps[next_step] = None

    def _value(self, key: Key) -> object:
        return getattr(self._draft.config.tables[key.section], key.name)

    def _set_up(self, platform: Setup, wanted: bool) -> bool:
        """Whether it works. Saved before the test, so that stopping loses no key."""
        while True:
            platform.ask_keys(self, wanted)
            self._home.create()
            self._draft.save()
            if not platform.is_on(self._draft.config):
                return not wanted
            say("", f"Testing {platform.title}...")
            findings = asyncio.run(self._test(platform))
            say(*finding_lines(findings))
            if all(finding.result == "ok" for finding in findings):
                return True
            if not self.wants(f"Go through {platform.title}'s keys and test again?"):
                return False

    async def _test(self, platform: Setup) -> list[Finding]:
        async with open_desk(self._home, self._draft.config) as desk:
            return await examine_platform(desk, platform)

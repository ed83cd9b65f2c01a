"""The operator's console: the screens, and the keys that work on all of them."""

import gc
from contextlib import suppress
from functools import partial
from typing import Any

from rich.traceback import Traceback
from textual import events
from textual.app import App
from textual.theme import Theme

from modbot.desk.cases.suspects import Query, count_cases
from modbot.desk.core import Actor, Desk
from modbot.desk.moderation import checking
from modbot.desk.operations import preferences, upkeep
from modbot.desk.operations.pulse import pulse
from modbot.errors import StoreError
from modbot.platforms import registry
from modbot.targets import Target, target_of

from . import background, themes
from .dialogs.help import Help
from .dialogs.menu import Menu
from .dialogs.palette import Palette
from .dialogs.prompt import Prompt
from .jobs import first_screen, screens_for
from .keys import Key, described_keys, key
from .screens.base import DeskScreen
from .screens.health import HealthScreen
from .screens.models import ModelsScreen
from .screens.review import ReviewScreen
from .screens.roster import RosterScreen
from .screens.subject import SubjectScreen
from .screens.suspects import SuspectsScreen
from .screens.tune import TuneScreen
from .session import Session

_SCREENS = {
    "suspects": SuspectsScreen,
    "tune": TuneScreen,
    "review": ReviewScreen,
    "models": ModelsScreen,
    "health": HealthScreen,
    "roster": RosterScreen,
}
_PULSE_SECONDS = 0.5
# Ages such as "5m" move on though nothing is written.
_REDRAW_SECONDS = 30


class Console(App[None]):
    TITLE = "modbot"
    ENABLE_COMMAND_PALETTE = False
    CSS_PATH = "console.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    BINDINGS = [
        key(
            "a",
            "check",
            "Check",
            "Check any account, match or link; pasting one does too",
            priority=True,
        ),
        key("1", "show('suspects')", "Suspects", "Suspects: cases and evidence", show=False),
        key("2", "show('tune')", "Tune", "Tune: the cutoff and bots_cost", show=False),
        key("3", "show('review')", "Review", "Review: labels that teach the most", show=False),
        key("4", "show('models')", "Models", "Models: cards and retraining", show=False),
        key("5", "show('health')", "Health", "Health: sources, spend, audit log", show=False),
        key("6", "show('roster')", "Roster", "Roster: the league's players", show=False),
        key("t", "toggle_dark", "Light or dark", "Switch between light and dark", show=False),
        key("T", "change_theme", "Theme", "Choose among more themes", show=False),
        key("question_mark,f1", "help", "Help", "Explain this screen and its keys"),
        key("ctrl+p", "palette", "Commands", "Find any command by name", priority=True),
        key("q", "quit", "Quit", "Quit the console"),
    ]

    def __init__(self, session: Session, theme: str | None, first: str) -> None:
        super().__init__()
        self.session, self._first = session, first
        self._quitting = False
        self.animation_level = "none"
        for own in (themes.DARK, themes.LIGHT):
            self.register_theme(own)
        self.theme = theme if theme and theme in self.available_themes else themes.DARK.name
        for name, screen in _SCREENS.items():
            self.add_mode(name, partial(screen, session))

    async def on_mount(self) -> None:
        await self.switch_mode(self._first)
        self.set_interval(_PULSE_SECONDS, self._take_pulse)
        self.set_interval(
            _REDRAW_SECONDS, lambda: self.front.store_changed() if self.front else None
        )
        self.theme_changed_signal.subscribe(self, self._remember_theme)

    @property
    def front(self) -> DeskScreen | None:
        """None while a dialog is open."""
        top = self.screen_stack[-1:]
        return top[0] if top and isinstance(top[0], DeskScreen) else None

    async def run_action(self, *args: Any, **kwargs: Any) -> bool:
        """Keys typed after quitting would open screens in an app that is being taken down."""
        return self.return_code is None and await super().run_action(*args, **kwargs)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "show" or parameters[0] in screens_for(self.session.pulse)

    async def on_paste(self, event: events.Paste) -> None:
        await self.action_check(event.text.strip())

    async def on_desk_screen_subject_wanted(self, event: DeskScreen.SubjectWanted) -> None:
        await self.push_screen(SubjectScreen(self.session, target_of(event.subject)))

    async def action_show(self, name: str) -> None:
        while isinstance(self.screen, SubjectScreen):
            await self.pop_screen()
        await self.switch_mode(name)

    async def action_check(self, written: str = "") -> None:
        def check(target: Target) -> None:
            self.push_screen(SubjectScreen(self.session, target, check=True))

        async def choose(readings: list[Target]) -> None:
            if len(readings) == 1:
                check(readings[0])
            elif self.front:
                await self.front.ask(Menu("Which one?", {str(t): t for t in readings}), check)

        advice = f"A link, {registry.usage()}."
        read = partial(checking.likely_readings, self.session.desk)
        if self.front:
            await self.front.ask(Prompt("Check an account or match", advice, read, written), choose)

    def action_help(self) -> None:
        if self.front:
            self.push_screen(Help(self.front.PURPOSE, described_keys(self.front)))

    async def action_palette(self) -> None:
        def run(chosen: Key) -> None:
            # Later, so that the dialog is gone and the command meets its own screen.
            self.call_later(self.run_action, chosen.binding.action, chosen.node)

        if self.front:
            keys = [key for key in described_keys(self.front) if key.binding.action != "palette"]
            await self.front.ask(Palette(keys), run)

    def action_change_theme(self) -> None:
        def choose(name: str | None) -> None:
            self.theme = name or self.theme

        if self.front:
            names = sorted(name for name, theme in self.available_themes.items() if not theme.ansi)
            self.push_screen(Menu("Theme", {name: name for name in names}), choose)

    def action_toggle_dark(self) -> None:
        self.theme = (themes.LIGHT if self.current_theme.dark else themes.DARK).name

    async def action_quit(self) -> None:
        """A verdict that is waiting for the database must not be lost without a word."""
        saving = [w for w in self.workers if w.group == background.CHANGES and not w.is_finished]

        async def finish() -> None:
            if all([await worker.wait() for worker in saving]):
                self.exit()
            self._quitting = False

        if self._quitting or not saving:
            self.exit()
        else:
            self._quitting = True
            self.notify("Finishing what you asked for. Press q again to give it up.")
            background.start(self, finish)

    def _fatal_error(self) -> None:
        """Replaces Textual's crash report, which prints local variables and so the secrets."""
        self.panic(Traceback(show_locals=False))

    def _take_pulse(self) -> None:
        async def take() -> None:
            revision = self.session.pulse.revision
            # The screen's own load reports a store that cannot be read.
            with suppress(StoreError):
                self.session.pulse = await self.session.desk.read(pulse)
            if self.front and self.session.pulse.revision != revision:
                self.front.store_changed()
            elif self.front:
                self.front.show_pulse()

        self.workers.cancel_group(self, "pulse")
        background.start(self, take, "pulse")

    def _remember_theme(self, theme: Theme) -> None:
        async def remember() -> None:
            with suppress(StoreError):
                await self.session.desk.write(preferences.set_theme, self.session.actor, theme.name)

        background.start(self, remember)


async def open_console(desk: Desk, actor: Actor, simulated: bool = False) -> Console:
    """Reads first, so that a store that cannot be used is reported before the screen is taken."""
    await upkeep.catch_up(desk)
    session = Session(desk, actor, simulated, await desk.read(pulse))
    first = first_screen(session.pulse, await desk.read(count_cases, Query()))
    return Console(session, await desk.read(preferences.theme, actor), first)


async def run_console(desk: Desk, actor: Actor, simulated: bool = False) -> None:
    console = await open_console(desk, actor, simulated)
    # Modules live until the end; sweeping them again and again would cost a frame each time.
    gc.freeze()
    await console.run_async()
    if console.return_code:
        raise SystemExit(console.return_code)

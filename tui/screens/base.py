"""What screens share. No handler waits for a write, so none can hold up a key."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from inspect import isawaitable
from typing import TypeVar

from textual.app import ComposeResult
from textual.css.query import NoMatches
from textual.message import Message
from textual.screen import Screen

from modbot.errors import ModbotError
from modbot.text import plain

from .. import background
from ..dialogs.base import Dialog
from ..session import Session
from ..views.lines import GOOD, MUTED, ink, join
from ..widgets.key_bar import KeyBar
from ..widgets.sheet import Sheet
from ..widgets.top_bar import TopBar

T = TypeVar("T")


class DeskScreen(Screen[None]):
    # For the help.
    PURPOSE = ""
    # Those that a narrow footer shows first.
    MAIN_KEYS: tuple[str, ...] = ()

    @dataclass
    class SubjectWanted(Message):
        subject: str

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.desk, self.actor = session, session.desk, session.actor
        self._top_bar, self._key_bar = TopBar(session.simulated), KeyBar(self.MAIN_KEYS)
        self._stale = False
        self._loaded = asyncio.Event()
        self._loaded.set()
        self._complaint = ""

    def body(self) -> ComposeResult:
        raise NotImplementedError

    async def load(self) -> None:
        """Read from the desk, and show it."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self._top_bar
        yield from self.body()
        yield self._key_bar

    def on_screen_resume(self) -> None:
        self.store_changed()

    def store_changed(self) -> None:
        self.show_pulse()
        self.reload()

    def show_pulse(self) -> None:
        self._top_bar.show(self.session.pulse)

    def reload(self) -> None:
        """However often this is called, one load runs and one more at most follows it."""
        self._stale = True
        if self.is_loaded:
            self._loaded.clear()
            background.start(self, self._load_until_fresh)

    @property
    def is_loaded(self) -> bool:
        return self._loaded.is_set()

    async def catch_up(self) -> None:
        """Reads never wait for writes, so this is brief."""
        self.reload()
        await self._loaded.wait()

    def act(self, action: Callable[[], Awaitable[str | Sequence[str] | None]]) -> None:
        """Run it in the background, and tell the operator what it returns or why it failed."""

        async def run() -> bool:
            try:
                if outcome := await action():
                    self.tell(*([outcome] if isinstance(outcome, str) else outcome))
            except (ModbotError, OSError) as error:
                self.complain(str(error))
                return False
            finally:
                self._front.store_changed()
            return True

        # The app's worker, since a write must outlive the screen that asked for it.
        background.start(self.app, run, background.CHANGES)

    async def ask(self, dialog: Dialog[T], then: Callable[[T], object]) -> None:
        """`then` is not called if the operator cancels or says no."""

        async def answered(answer: T | None) -> None:
            if answer is None or answer is False:
                return
            if isawaitable(outcome := then(answer)):
                await outcome

        await self.app.push_screen(dialog, answered)

    def tell(self, line: str, *more: str) -> None:
        rest = ink(f" and {len(more):,} more" if more else "", MUTED)
        self._front._key_bar.say(join(ink("› ", f"bold {GOOD}"), line, rest))

    def complain(self, message: str) -> None:
        self.app.notify(plain(message, 600), severity="error", timeout=8, markup=False)

    def open_subject(self, subject: str) -> None:
        self.post_message(self.SubjectWanted(subject))

    def open_url(self, url: str) -> None:
        if self.session.simulated:
            self.tell(f"Simulated, so not opened: {url}")
        elif url.startswith("https://"):
            self.app.open_url(url)
            self.tell(f"Opening {url}")

    def on_sheet_clicked(self, event: Sheet.Clicked) -> None:
        if url := event.meta.get("url"):
            self.open_url(url)
        elif subject := event.meta.get("subject"):
            self.open_subject(subject)

    @property
    def _front(self) -> "DeskScreen":
        """By the time that an action ends, the operator may be on another screen."""
        shown = reversed(self.app.screen_stack)
        return next((screen for screen in shown if isinstance(screen, DeskScreen)), self)

    async def _load_until_fresh(self) -> None:
        try:
            while self._stale:
                self._stale = False
                await self.load()
                self.refresh_bindings()
            self._complaint = ""
        except NoMatches:
            # The screen is still being built, and loads when it is shown, or it is going.
            pass
        except (ModbotError, OSError) as error:
            if str(error) != self._complaint:
                self._complaint = str(error)
                self.complain(self._complaint)
        finally:
            self._loaded.set()

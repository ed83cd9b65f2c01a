"""What screens share. No handler waits for the desk, so no write can hold up a key."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from textual.app import ComposeResult
from textual.screen import Screen

from modbot.errors import ModbotError
from modbot.text import plain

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

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.desk, self.actor = session, session.desk, session.actor
        self._top_bar, self._key_bar = TopBar(session.simulated), KeyBar()
        self._stale = self._reloading = False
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
        if not self._reloading:
            self._reloading = True
            self.run_worker(self._load_until_fresh)

    def act(self, action: Callable[[], Awaitable[str | Sequence[str] | None]]) -> None:
        """Run it in the background, and tell the operator what it returns or why it failed."""

        async def run() -> None:
            try:
                if outcome := await action():
                    self.tell(*([outcome] if isinstance(outcome, str) else outcome))
            except (ModbotError, OSError) as error:
                self.complain(str(error))
            if self.is_attached:
                self.store_changed()

        # The app's worker, since a write must outlive the screen that asked for it.
        self.app.run_worker(run)

    def ask(self, dialog: Dialog[T], then: Callable[[T], object]) -> None:
        """`then` is not called if the operator cancels or says no."""

        def answered(answer: T | None) -> None:
            if answer is not None and answer is not False:
                then(answer)

        self.app.push_screen(dialog, answered)

    def tell(self, line: str, *more: str) -> None:
        screens = [screen for screen in self.app.screen_stack if isinstance(screen, DeskScreen)]
        rest = ink(f" and {len(more):,} more" if more else "", MUTED)
        if screens:
            screens[-1]._key_bar.say(join(ink("› ", f"bold {GOOD}"), line, rest))

    def complain(self, message: str) -> None:
        self.app.notify(plain(message, 600), severity="error", timeout=8, markup=False)

    def open_url(self, url: str) -> None:
        if self.session.simulated:
            self.tell(f"Simulated, so not opened: {url}")
        elif url.startswith("https://"):
            self.app.open_url(url)
            self.tell(f"Opening {url}")

    async def on_sheet_clicked(self, event: Sheet.Clicked) -> None:
        if url := event.meta.get("url"):
            self.open_url(url)
        elif subject := event.meta.get("subject"):
            await self.run_action(f"app.open_subject({subject!r})")

    async def _load_until_fresh(self) -> None:
        try:
            while self._stale:
                self._stale = False
                await self.load()
            self._complaint = ""
        except (ModbotError, OSError) as error:
            if str(error) != self._complaint:
                self._complaint = str(error)
                self.complain(self._complaint)
        finally:
            self._reloading = False

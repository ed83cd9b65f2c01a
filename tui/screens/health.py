"""Sources, throughput, spend and the audit log, with the pause switch."""

from collections import deque
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from modbot.desk.cases import suspects
from modbot.desk.operations import status
from modbot.desk.operations.pausing import set_paused
from modbot.desk.operations.status import Status
from modbot.units import MINUTE

from ..dialogs.menu import Menu
from ..keys import key
from ..session import Session
from ..views import health
from ..views.history import history
from ..views.lines import MUTED, ink, title_of
from ..widgets.sheet import Sheet
from .base import DeskScreen

_ENTRIES_SHOWN = 100
_RATE_SECONDS = (5, 2 * MINUTE)


class HealthScreen(DeskScreen):
    PURPOSE = (
        "A paused source is not polled and raises no alerts; checks still work. Counts start at "
        "midnight UTC. The audit log shows the latest entries; modbot export has them all."
    )
    AUTO_FOCUS = "#audit"
    MAIN_KEYS = ("p",)
    BINDINGS = [
        key("p", "pause", "Pause or resume", "Pause or resume a source, or all"),
        key("tab", "app.focus_next", "Pane", "Go to the next pane, to scroll it"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._readings: deque[Status] = deque()
        self._entries: list[suspects.Entry] | None = None

    def body(self) -> ComposeResult:
        with Horizontal():
            yield Sheet("Sources and channels", id="sources")
            yield Sheet("Traffic", id="traffic")
        yield Sheet("Audit log", id="audit")

    def on_mount(self) -> None:
        # Ages move on though nothing is written.
        self.set_interval(2, lambda: self.reload() if self.is_current else None)

    async def load(self) -> None:
        found = await self.desk.read(status.status)
        self._readings.append(found)
        while found.now - self._readings[0].now > _RATE_SECONDS[1]:
            self._readings.popleft()
        self.query_one("#sources", Sheet).show(partial(health.sources, found))
        self.query_one("#traffic", Sheet).show(partial(health.traffic, found, self._rates()))
        entries = await self.desk.read(suspects.audit_log, _ENTRIES_SHOWN)
        if entries != self._entries:
            self._entries = entries
            empty = [ink("Verdicts, notes and changes of settings appear here.", MUTED)]
            draw = partial(history, entries, None, subjects=True)
            self.query_one("#audit", Sheet).show(lambda width: draw(width) or empty)

    async def action_pause(self) -> None:
        paused = self._readings[-1].paused if self._readings else []
        choices: dict[str, tuple[bool, str | None]] = (
            {"Resume everything": (False, None)} if paused else {"Pause everything": (True, None)}
        )
        for source in self.session.pulse.sources:
            verb = "Resume" if source in paused else "Pause"
            choices[f"{verb} {title_of(source)}"] = (source not in paused, source)

        def switch(choice: tuple[bool, str | None]) -> None:
            self.act(lambda: self.desk.write(set_paused, self.actor, *choice))

        await self.ask(Menu("Pause or resume", choices), switch)

    def _rates(self) -> dict[str, float]:
        first, last = self._readings[0], self._readings[-1]
        seconds = last.now - first.now
        gains = {name: number - first.today.get(name, 0) for name, number in last.today.items()}
        # Counts fall at midnight.
        if seconds < _RATE_SECONDS[0] or min(gains.values(), default=0) < 0:
            return {}
        return {name: gain * MINUTE / seconds for name, gain in gains.items()}

"""The screens, and whether the bot is running."""

from textual import events
from textual.content import Content
from textual.widget import Widget

from modbot.desk.operations.pulse import Pulse

from ..jobs import SCREENS, screens_for
from ..views.lines import BAD, GOOD, MUTED, WARN, clickable, ink, join, spread

_ROOMY = 100


class TopBar(Widget):
    ALLOW_SELECT = False

    def __init__(self, simulated: bool) -> None:
        super().__init__()
        self._simulated = simulated
        self._state = Content()
        self._screens: list[str] = []

    def show(self, pulse: Pulse) -> None:
        if not pulse.running:
            state = ink("○ bot stopped", MUTED)
        elif pulse.failing:
            state = ink(f"● {pulse.failing} failing", BAD)
        else:
            state = ink("● paused", WARN) if pulse.paused else ink("● running", GOOD)
        if (state, screens := screens_for(pulse)) != (self._state, self._screens):
            self._state, self._screens = state, screens
            self.refresh()

    def render(self) -> Content:
        width = self.size.width
        name = ink(" modbot " if width >= _ROOMY else "", "bold $primary")
        tabs = [self._tab(SCREENS.index(screen) + 1, screen) for screen in self._screens]
        words = " SIMULATED TRAFFIC " if width >= _ROOMY else " SIMULATED "
        badge = ink(words if self._simulated else "", "bold $background on $warning")
        state = clickable(self._state, screen="health")
        if self._simulated and width < _ROOMY:
            return spread(join(*tabs), badge, width)
        return spread(join(name, *tabs), join(badge, " ", state, " "), width)

    def on_click(self, event: events.Click) -> None:
        if screen := event.style.meta.get("screen"):
            self.app.call_later(self.app.run_action, f"show('{screen}')")

    def _tab(self, number: int, screen: str) -> Content:
        tab = join(ink(f" {number} ", MUTED), f"{screen.capitalize()} ")
        if screen == self.app.current_mode:
            tab = tab.stylize("bold $primary on $background")
        return clickable(tab, screen=screen)

"""A setting on its chart, moved by keys or by the mouse, with its effects beside it."""

from collections.abc import Callable
from dataclasses import dataclass

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from ..views.dials import MARGIN
from ..views.lines import Lines
from .sheet import Sheet

_SMALLEST = (MARGIN + 10, 5)


class Chart(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Picked(Message):
        dial: str
        column: int
        width: int

    def __init__(self, dial: str) -> None:
        super().__init__()
        self._dial = dial
        self._draw: Callable[[int, int], Lines] = lambda width, height: []

    def show(self, draw: Callable[[int, int], Lines]) -> None:
        """`draw` is given the width and the height."""
        self._draw = draw
        self.refresh()

    def render(self) -> Content:
        width, height = map(max, self.size, _SMALLEST)
        return Content("\n").join(self._draw(width, height))

    def on_mouse_down(self, event: events.MouseEvent) -> None:
        if event.button == 1 and MARGIN <= event.x < self.size.width:
            self.post_message(self.Picked(self._dial, event.x - MARGIN, self.size.width - MARGIN))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.on_mouse_down(event)


class Dial(Horizontal, can_focus=True):
    def __init__(self, name: str) -> None:
        super().__init__(id=name)
        self.chart, self.effects = Chart(name), Sheet(can_focus=False)

    def compose(self) -> ComposeResult:
        yield self.chart
        yield self.effects

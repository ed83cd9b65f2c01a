"""What a screen is for, and its keys."""

from textual.app import ComposeResult
from textual.binding import Binding

from ..keys import Key
from ..views.lines import KEY, Lines, heading, ink, wrap
from ..widgets.sheet import Sheet
from .base import Dialog


class Help(Dialog[None]):
    BINDINGS = [Binding("question_mark,q,enter", "dismiss")]
    KEYS = "↑↓ scroll · esc close"

    def __init__(self, purpose: str, keys: list[Key]) -> None:
        super().__init__("Help")
        self._purpose, self._keys = purpose, keys

    def body(self) -> ComposeResult:
        yield Sheet()

    def on_mount(self) -> None:
        self.query_one(Sheet).show(self._draw)

    def _draw(self, width: int) -> Lines:
        lines = wrap(self._purpose, width)
        for title, everywhere in (("Here", False), ("Everywhere", True)):
            lines += heading(title, width)
            for display, binding, node in self._keys:
                if (node is self.app) == everywhere:
                    lines += wrap(binding.tooltip, width, ink(f"{display:>7}  ", KEY))
        return lines

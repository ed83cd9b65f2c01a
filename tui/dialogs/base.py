"""What dialogs share: a titled box that Escape closes."""

from typing import TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen

from ..views.lines import ink

T = TypeVar("T")


class Dialog(ModalScreen[T]):
    BINDINGS = [Binding("escape", "dismiss", "Cancel")]
    KEYS = "enter accept · esc cancel"

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = ink(self._title), ink(self.KEYS)
            yield from self.body()

    def answer(self, value: T) -> None:
        # A second Enter may arrive before the dialog has gone.
        if self.is_active:
            self.dismiss(value)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self and self.is_active:
            self.dismiss()

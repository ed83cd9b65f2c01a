"""Asking before something that matters."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Button, Static

from ..views.lines import ink
from .base import Dialog


class Confirm(Dialog[bool]):
    BINDINGS = [
        Binding("y", "agree"),
        Binding("n", "dismiss"),
        Binding("left,right", "app.focus_next"),
    ]
    KEYS = "y yes · esc cancel"

    def __init__(self, title: str, *paragraphs: str, verb: str, lasting: bool = False) -> None:
        """Enter cancels what is `lasting`: that which cannot be taken back."""
        super().__init__(title)
        self._paragraphs, self._verb, self._lasting = paragraphs, verb, lasting

    def body(self) -> ComposeResult:
        yield Static(Content("\n\n").join(map(ink, filter(None, self._paragraphs))))
        with Horizontal(classes="buttons"):
            yield Button(
                self._verb, "error" if self._lasting else "primary", id="yes", compact=True
            )
            yield Button("Cancel", id="no", compact=True)

    def on_mount(self) -> None:
        self.query_one("#no" if self._lasting else "#yes").focus()

    def action_agree(self) -> None:
        self.answer(True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.answer(event.button.id == "yes")

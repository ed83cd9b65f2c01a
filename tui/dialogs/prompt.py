"""Asking for a line of text."""

from collections.abc import Callable
from typing import TypeVar

from textual.app import ComposeResult
from textual.widgets import Input, Static

from modbot.errors import ModbotError
from modbot.text import plain

from ..views.lines import BAD, MUTED, ink
from .base import Dialog

T = TypeVar("T")


class Prompt(Dialog[T]):
    """Stays open, with what was typed, while `parse` raises ModbotError."""

    def __init__(self, title: str, advice: str, parse: Callable[[str], T], value: str = "") -> None:
        super().__init__(title)
        self._advice, self._parse, self._value = advice, parse, value

    def body(self) -> ComposeResult:
        yield Input(plain(self._value, 2000), compact=True)
        yield Static(ink(self._advice, MUTED), classes="advice")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.answer(self._parse(event.value.strip()))
        except ModbotError as error:
            self.query_one(".advice", Static).update(ink(str(error), BAD))

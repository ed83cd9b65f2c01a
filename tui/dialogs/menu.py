"""Choosing one of a few things."""

from collections.abc import Mapping
from typing import TypeVar

from textual.app import ComposeResult
from textual.widgets import OptionList

from ..views.lines import ink
from .base import Dialog

T = TypeVar("T")


class Menu(Dialog[T]):
    def __init__(self, title: str, choices: Mapping[str, T]) -> None:
        super().__init__(title)
        self._choices = choices

    def body(self) -> ComposeResult:
        yield OptionList(*map(ink, self._choices), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(list(self._choices.values())[event.option_index])

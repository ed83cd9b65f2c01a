"""Finding a command by name.

Textual's own palette crashes on a second Enter, or on Page Down while it is empty.
"""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.fuzzy import FuzzySearch
from textual.widgets import Input, OptionList

from ..keys import Key
from ..views.lines import KEY, MUTED, ink, join
from .base import Dialog


class Palette(Dialog[Key]):
    BINDINGS = [Binding("down", "move(1)"), Binding("up", "move(-1)")]
    KEYS = "↑↓ choose · enter run · esc cancel"

    def __init__(self, keys: list[Key]) -> None:
        super().__init__("Commands")
        self._keys = self._found = keys
        self._options = OptionList(compact=True)
        self._options.can_focus = False

    def body(self) -> ComposeResult:
        yield Input(placeholder="Type to find a command", compact=True, max_length=40)
        yield self._options

    def on_mount(self) -> None:
        self._find("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._find(event.value.strip().lower())

    def on_input_submitted(self) -> None:
        self._options.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._found):
            self.answer(self._found[event.option_index])

    def action_move(self, by: int) -> None:
        if self._found:
            self._options.highlighted = ((self._options.highlighted or 0) + by) % len(self._found)

    def _find(self, text: str) -> None:
        search = FuzzySearch()

        def score(key: Key) -> float:
            by_name = search.match(text, key.binding.description)[0] if text else 0
            return by_name or 0.1 * (text in key.binding.tooltip.lower())

        self._found = sorted(filter(score, self._keys), key=score, reverse=True)
        self._options.set_options(
            join(
                ink(f"{key.binding.description:16}", "bold"),
                ink(f"{key.display:6}", KEY),
                ink(key.binding.tooltip, MUTED),
            )
            for key in self._found
        )
        self._options.highlighted = 0 if self._found else None

"""Search, filters and order."""

from dataclasses import dataclass
from typing import Any, get_args

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message
from textual.widgets import Input, Select

from modbot.desk.cases.kinds import kind_words
from modbot.desk.cases.suspects import Order, Query, Status, kinds_on

from ..views.lines import title_of

_ORDERS: tuple[Order, ...] = get_args(Order)
_CHOICES: dict[str, list[tuple[str, str | bool | None]]] = {
    "status": [*((status.capitalize(), status) for status in get_args(Status)), ("All", None)],
    "source": [("Any source", None)],
    "kind": [("Any kind", None)],
    "watched": [("Anyone", False), ("Watched", True)],
    "order": [(order.capitalize(), order) for order in _ORDERS],
}


class FilterBar(Horizontal):
    @dataclass
    class Changed(Message):
        query: Query

    class Finished(Message):
        """The list can have the keys again."""

    def __init__(self, sources: list[str]) -> None:
        super().__init__()
        self._choices = _CHOICES | {
            "source": [*_CHOICES["source"], *((title_of(each), each) for each in sources)],
            "kind": [*_CHOICES["kind"], *((kind_words(each), each) for each in kinds_on(sources))],
        }

    def compose(self) -> ComposeResult:
        yield Input(placeholder="/ Search", compact=True, max_length=200, select_on_focus=False)
        for field, choices in self._choices.items():
            yield Select(choices, allow_blank=False, value=choices[0][1], compact=True, id=field)

    def next_order(self) -> None:
        select = self._select("order")
        select.value = _ORDERS[(_ORDERS.index(str(select.value)) + 1) % len(_ORDERS)]

    def clear(self) -> None:
        """All but the order."""
        self.query_one(Input).value = ""
        for field in ("status", "source", "kind", "watched"):
            self._select(field).value = _CHOICES[field][0][1]

    def on_input_changed(self) -> None:
        self._announce()

    def on_input_submitted(self) -> None:
        self.post_message(self.Finished())

    def on_select_changed(self) -> None:
        self._announce()
        self.post_message(self.Finished())

    def _select(self, field: str) -> Select[Any]:
        return self.query_one(f"#{field}", Select)

    def _announce(self) -> None:
        chosen: dict[str, Any] = {field: self._select(field).selection for field in _CHOICES}
        self.post_message(self.Changed(Query(**chosen, search=self.query_one(Input).value)))

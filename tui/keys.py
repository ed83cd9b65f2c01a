"""The keys that work just now. The footer, the help and the palette all list these."""

from typing import Any, NamedTuple

from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen


class Key(NamedTuple):
    display: str
    binding: Binding
    node: DOMNode


def key(
    keys: str,
    action: str,
    name: str,
    meaning: str,
    show: bool = True,
    display: str | None = None,
    priority: bool = False,
) -> Binding:
    """A binding of the console's own, which unlike a widget's built-in ones is listed."""
    return Binding(keys, action, name, show, display, priority, meaning, f"modbot.{action}")


def described_keys(screen: Screen[Any]) -> list[Key]:
    found: dict[str, Key] = {}
    for node, binding, enabled, _ in screen.active_bindings.values():
        if enabled and binding.id and binding.id.startswith("modbot."):
            found.setdefault(binding.id, Key(screen.app.get_key_display(binding), binding, node))
    return list(found.values())

"""The footer: as many keys as fit, and always the way to the rest."""

from textual import events
from textual.content import Content
from textual.widget import Widget

from ..keys import described_keys
from ..views.lines import KEY, clickable, ink, join, spread

_ALWAYS = ("help", "quit")
_MESSAGE_SECONDS = 3


class KeyBar(Widget):
    """For a moment after an action, it says what was done."""

    ALLOW_SELECT = False

    def __init__(self, main_keys: tuple[str, ...]) -> None:
        super().__init__()
        self._ranks = {key: rank for rank, key in enumerate(main_keys, -len(main_keys))}
        self._messages: list[Content] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def say(self, message: Content) -> None:
        self._messages.append(message)
        self.set_timer(_MESSAGE_SECONDS, self._drop_message)
        self.refresh()

    def render(self) -> Content:
        if self._messages:
            return join(" ", self._messages[-1]).truncate(self.size.width, ellipsis=True)
        left, right = Content(), Content()
        keys = [key for key in described_keys(self.screen) if key.binding.show]
        keys.sort(key=lambda key: self._ranks.get(key.binding.key, 0))
        for key in sorted(keys, key=lambda key: key.binding.action not in _ALWAYS):
            words = join(" ", ink(key.display, KEY), f" {key.binding.description} ")
            words = clickable(words, key=key.binding.key)
            if key.binding.action in _ALWAYS:
                right += words
            elif len(left) + len(words) + len(right) < self.size.width:
                left += words
            else:
                break
        return spread(left, right, self.size.width)

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)

    def _drop_message(self) -> None:
        self._messages.pop(0)
        self.refresh()

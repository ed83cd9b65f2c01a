"""Scrolling lines, of which only the visible ones are rendered."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rich.segment import Segment
from textual import events
from textual.binding import Binding
from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ..views.lines import BLANK, Lines

_STRIPS_KEPT = 500


class LineView(ScrollView, can_focus=True):
    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None, can_focus: bool = True) -> None:
        super().__init__(id=id, can_focus=can_focus)
        self.auto_links = False
        # Most lines outlast a move of the cursor, or recur in the next case.
        self._strips: LRUCache[object, Strip] = LRUCache(_STRIPS_KEPT)
        self._width = 0

    def line_at(self, index: int) -> Content:
        raise NotImplementedError

    @property
    def line_width(self) -> int:
        return self.scrollable_content_region.width

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._width = self.line_width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line, width = self.line_at(self.scroll_offset.y + y), self._width
        key = (line.plain, width, *line.spans)
        if (strip := self._strips.get(key)) is None:
            base = self.visual_style
            runs = line.truncate(width, ellipsis=True).render(base, end="")
            strip = Strip(Segment(text, style.rich_style) for text, style in runs)
            strip = self._strips[key] = strip.adjust_cell_length(width, base.rich_style)
        return strip


class Sheet(LineView):
    """Lays its lines out again whenever its width changes."""

    BINDINGS = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
    ]

    @dataclass
    class Clicked(Message):
        meta: Mapping[str, str]

    def __init__(self, title: str = "", *, id: str | None = None, can_focus: bool = True) -> None:
        super().__init__(id=id, can_focus=can_focus)
        self.border_title = Content(title) if title else None
        self.lines: Lines = []
        self._draw: Callable[[int], Lines] = lambda width: []

    def show(self, draw: Callable[[int], Lines]) -> None:
        """`draw` is given the width."""
        self._draw = draw
        # One column is left clear of the scroll bar.
        lines = draw(self.line_width - 1) if self.line_width > 1 else []
        if len(lines) != len(self.lines) or not all(map(Content.is_same, lines, self.lines)):
            self.lines = lines
            self.virtual_size = Size(0, len(lines))
            self.refresh()

    def line_at(self, index: int) -> Content:
        return self.lines[index] if index < len(self.lines) else BLANK

    def on_resize(self) -> None:
        self.show(self._draw)

    def on_click(self, event: events.Click) -> None:
        if event.style.meta:
            self.post_message(self.Clicked(event.style.meta))

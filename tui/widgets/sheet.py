"""Scrolling lines, of which only the visible ones are rendered."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from ..views.lines import BLANK, Lines


class LineView(ScrollView, can_focus=True):
    ALLOW_SELECT = False

    def line_at(self, index: int) -> Content:
        raise NotImplementedError

    @property
    def line_width(self) -> int:
        return self.scrollable_content_region.width

    def render_line(self, y: int) -> Strip:
        width, style = self.line_width, self.visual_style
        line = self.line_at(self.scroll_offset.y + y).truncate(width, ellipsis=True)
        strips = Visual.to_strips(self, line, width, 1, style, apply_selection=False, pad=True)
        return strips[0] if strips else Strip.blank(width, style.rich_style)


class Sheet(LineView):
    """Lays its lines out again whenever its width changes."""

    BINDINGS: ClassVar[list[BindingType]] = [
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
        lines = draw(self.line_width) if self.line_width > 0 else []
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

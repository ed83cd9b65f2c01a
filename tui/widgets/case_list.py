"""A list of any number of cases that holds only those near the screen."""

from typing import NamedTuple

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Size
from textual.message import Message

from modbot.desk.cases.suspects import Listing, Place, Suspect

from ..views.case_row import case_row
from ..views.lines import BLANK
from .sheet import LineView

_SPARE_ROWS = 20


class Window(NamedTuple):
    offset: int
    limit: int
    place: Place | None


class CaseList(LineView):
    BINDINGS = [
        Binding("down,j", "move(1)", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("home,g", "jump(0)", show=False),
        Binding("end,G", "jump(-1)", show=False),
    ]

    class Moved(Message):
        """The cursor or the visible rows have changed."""

    class Opened(Message):
        """A case was double-clicked."""

    def __init__(self) -> None:
        super().__init__()
        self.cursor = self.total = 0
        # None while the row at the cursor is not loaded.
        self.selected: Suspect | None = None
        self.marked: dict[int, Suspect] = {}
        self.rows: dict[int, Suspect] = {}
        # Changes when a listing that is on its way must be thrown away.
        self.edition = 0
        self._now = 0.0
        self._more = False
        self._lines: dict[tuple[int, bool, int], Content] = {}

    def window(self) -> Window:
        """What to ask the desk for."""
        place = Place(self.selected.case_id, self.cursor) if self.selected else None
        height = self.size.height or self.app.size.height
        return Window(self.scroll_offset.y - _SPARE_ROWS, height + 2 * _SPARE_ROWS, place)

    def lacks_rows(self) -> bool:
        top = self.scroll_offset.y
        visible = range(top, min(top + self.size.height, self.total))
        return any(index not in self.rows for index in visible)

    def fill(self, listing: Listing, asked: Window, now: float) -> None:
        """The cursor stays on its case, and that on its line of the screen."""
        self.rows = dict(enumerate(listing.rows, listing.offset))
        self.total, self._now, self._lines = listing.total, now, {}
        self._more = listing.more
        self.virtual_size = Size(0, self.total)
        indices = {row.case_id: index for index, row in self.rows.items()}
        wanted = self.selected.case_id if self.selected else None
        was, top = self.cursor, self.scroll_offset.y
        moved = indices.get(wanted or 0, was + listing.shift)
        self.cursor = max(min(moved, self.total - 1), 0)
        is_gone = asked.place and asked.place.case_id == wanted and wanted not in indices
        if wanted is None or wanted in indices or (is_gone and self.cursor in self.rows):
            self.selected = self.rows.get(self.cursor)
        if not self.total:
            self.selected = None
        # At the top, arrivals push the cursor down rather than hide above the screen.
        if self.cursor != was and (top or self.cursor >= self.size.height):
            self._scroll(top + self.cursor - was)
        self._describe()

    def restart(self) -> None:
        """For another query."""
        self.cursor, self.selected, self.rows = 0, None, {}
        self.edition += 1
        self.marked.clear()
        self._scroll(0)

    def toggle_mark(self) -> None:
        if self.selected and not self.marked.pop(self.selected.case_id, None):
            self.marked[self.selected.case_id] = self.selected
        self.action_move(1)

    def set_marks(self, cases: list[Suspect]) -> None:
        self.marked = {case.case_id: case for case in cases}
        self._describe()

    def let_go(self, cases: list[Suspect]) -> None:
        """These may now leave the list, even from under the cursor."""
        ids = {case.case_id for case in cases}
        self.marked = {id_: case for id_, case in self.marked.items() if id_ not in ids}
        if self.selected and self.selected.case_id in ids:
            self.cursor -= sum(i < self.cursor and r.case_id in ids for i, r in self.rows.items())
            self.selected = None
        self.edition += 1

    def action_move(self, by: int) -> None:
        self._go_to(self.cursor + by)

    def action_page(self, by: int) -> None:
        self._scroll(self.scroll_offset.y + by * self.size.height)
        self.action_move(by * self.size.height)

    def action_jump(self, index: int) -> None:
        self._go_to(index % max(self.total, 1))

    def line_at(self, index: int) -> Content:
        case = self.rows.get(index)
        if case is None:
            return BLANK
        key = (index, case.case_id in self.marked, self._width)
        if (line := self._lines.get(key)) is None:
            line = self._lines[key] = case_row(case, key[1], self._now, self._width)
        if index != self.cursor:
            return line
        if self.has_focus:
            return Content(line.plain).stylize("bold $background on $primary")
        return line.stylize_before("on $panel")

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.post_message(self.Moved())

    def on_resize(self) -> None:
        self.post_message(self.Moved())

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and (index := self.scroll_offset.y + at.y) < self.total:
            self._go_to(index)
            if event.ctrl or at.x == 0:
                self.toggle_mark()
                self._go_to(index)
            elif event.chain == 2:
                self.post_message(self.Opened())

    def _go_to(self, index: int) -> None:
        self.cursor = max(min(index, self.total - 1), 0)
        self.selected = self.rows.get(self.cursor)
        top = self.scroll_offset.y
        self._scroll(min(max(top, self.cursor - self.size.height + 1), self.cursor))
        self._describe()
        self.post_message(self.Moved())

    def _scroll(self, top: int) -> None:
        self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def _describe(self) -> None:
        marked = f"{len(self.marked):,} marked · " if self.marked else ""
        place = f"{self.cursor + 1:,} of {self.total:,}{'+' * self._more}"
        self.border_subtitle = marked + place if self.total else None
        self.refresh()

"""The league's players, one to a line."""

from collections.abc import Sequence

from textual.binding import Binding
from textual.content import Content
from textual.widgets import OptionList

from modbot.desk.league.roster import RosterRow

from ..views.lines import BAD, GOOD, MUTED, WARN, fit, ink, join

_STYLES = {"fail": BAD, "review": WARN, "unknown": MUTED, "pass": GOOD}


class RosterList(OptionList):
    BINDINGS = [
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
        Binding("g", "first", show=False),
        Binding("G", "last", show=False),
    ]
    rows: Sequence[RosterRow] = ()

    @property
    def current(self) -> RosterRow | None:
        return None if self.highlighted is None else self.rows[self.highlighted]

    def show(self, rows: list[RosterRow]) -> None:
        """The cursor stays on its player, wherever a verdict or a bar has moved them."""
        if rows != self.rows:
            account, place = self.current and self.current.account, self.highlighted or 0
            self.rows = rows
            self.set_options(map(_line, rows))
            places = (at for at, row in enumerate(rows) if row.account == account)
            self.highlighted = next(places, place)


def _line(row: RosterRow) -> Content:
    result, name = ink(row.result, _STYLES[row.result]), ink(row.member or row.account)
    return join(fit(result, 8), fit(name, 18), " ", fit(ink(row.medal or "", MUTED), 11), row.gist)

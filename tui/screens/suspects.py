"""The live list of cases, with the evidence beside it."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input, Select

from modbot.desk.cases import suspects
from modbot.desk.cases.suspects import Query, Suspect
from modbot.desk.moderation.labels import Verdict
from modbot.desk.reports.report import verdict_words
from modbot.targets import target_of
from modbot.units import count

from ..dialogs.confirm import Confirm
from ..keys import key
from ..session import Session
from ..views.lines import KEY, ink, join
from ..widgets.case_list import CaseList
from ..widgets.filter_bar import FilterBar
from .case_actions import CaseScreen

_MOST_MARKED = 1000


class SuspectsScreen(CaseScreen):
    PURPOSE = (
        "Each line is a case, and its evidence is beside it. A verdict edits the alert in chat "
        "and moves on to the next case. Starred values in a scoreboard are the odd ones."
    )
    AUTO_FOCUS = "CaseList"
    MAIN_KEYS = ("c", "d", "u", "slash", "a", "space", "f", "s")
    BINDINGS = [
        key("slash", "search", "Search", "Search by id, handle or member name", priority=True),
        key("space", "mark", "Mark", "Mark the case; a verdict then goes to all marked"),
        key("f", "filter", "Filter", "Filter by status; tab goes on to source and kind"),
        key("s", "sort", "Sort", "Newest, strongest or most repeated first"),
        key("enter", "enlarge", "Enlarge", "Show the evidence on the whole screen", show=False),
        key(
            "J,shift+down", "scroll(1)", "Scroll", "Scroll the evidence", show=False, display="J K"
        ),
        Binding("K,shift+up", "scroll(-1)", show=False),
        key("A", "mark_all", "Mark all", f"Mark all listed, up to {_MOST_MARKED:,}", show=False),
        key("escape", "clear", "Clear", "Clear the marks, or else search and filters", show=False),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cases = CaseList()
        # The query asked for, and the one that the list shows so far.
        self._query = self.shown = Query()
        self._list_is_stale = True
        # Where each undo takes the cursor back to.
        self._labelled: list[Suspect] = []
        self._saving: set[int] = set()

    def body(self) -> ComposeResult:
        yield FilterBar(self.session.pulse.sources)
        with Horizontal():
            yield self.cases
            yield self.pane

    def store_changed(self) -> None:
        self._list_is_stale = True
        super().store_changed()

    async def load(self) -> None:
        if self._list_is_stale or self.cases.lacks_rows():
            self._list_is_stale = False
            query, window, edition = self._query, self.cases.window(), self.cases.edition
            listing = await self.desk.read(suspects.browse, query, *window)
            if edition != self.cases.edition:
                self.store_changed()
                return
            self.shown = query
            self.cases.fill(listing, window, self.desk.clock())
            self.cases.border_title = f"{(query.status or 'all').capitalize()} cases"
        if case := self.cases.selected:
            await self.show(target_of(case.subject))
        elif not self.cases.total:
            self.pane.show_hint(*self._why_empty())

    def on_case_list_moved(self) -> None:
        self.reload()

    def on_case_list_opened(self) -> None:
        self.action_enlarge()

    def on_filter_bar_changed(self, event: FilterBar.Changed) -> None:
        if event.query != self._query:
            self._query = event.query
            self._labelled.clear()
            self.cases.restart()
            self.store_changed()

    def on_filter_bar_finished(self) -> None:
        self.cases.focus()

    async def action_label(self, verdict: Verdict) -> None:
        if marked := list(self.cases.marked.values()):
            words = " or ".join(sorted({verdict_words(case.source, verdict) for case in marked}))
            title = f"Label {count(len(marked), 'marked case')}?"
            question = Confirm(title, f"{words}. One undo takes them all back.", verb="Label")
            await self.ask(question, lambda _: self._decide(marked, verdict))
        elif (case := self.cases.selected) and case.case_id not in self._saving:
            if self._may_overrule or not case.verdict:
                self.cases.action_move(1 if self.cases.cursor + 1 < self.cases.total else -1)
            self._decide([case], verdict)

    def action_undo(self) -> None:
        super().action_undo()
        if self._labelled:
            self.cases.selected = self._labelled.pop()

    def action_mark(self) -> None:
        self.cases.toggle_mark()

    def action_mark_all(self) -> None:
        async def mark() -> str:
            query = self._query
            listed = await self.desk.read(suspects.list_cases, query, 0, _MOST_MARKED)
            self.cases.set_marks(listed if query == self._query else [])
            return f"Marked {count(len(self.cases.marked), 'case')}"

        self.act(mark)

    def action_scroll(self, by: int) -> None:
        self.pane.scroll_relative(y=by * self.pane.size.height // 2, animate=False)

    def action_search(self) -> None:
        self.set_focus(self.query_one(Input))

    def action_filter(self) -> None:
        status = self.query_one("#status", Select)
        self.set_focus(status)
        status.action_show_overlay()

    def action_sort(self) -> None:
        self.query_one(FilterBar).next_order()

    def action_enlarge(self) -> None:
        if case := self.cases.selected:
            self.open_subject(case.subject)

    def action_clear(self) -> None:
        if self.cases.marked:
            self.cases.set_marks([])
        else:
            self.query_one(FilterBar).clear()
        self.set_focus(self.cases)

    @property
    def _may_overrule(self) -> bool:
        """Among open cases, a verdict has only just arrived, maybe under the operator's finger."""
        return self.shown.status != "open"

    def _decide(self, chosen: list[Suspect], verdict: Verdict) -> None:
        overrule = self._may_overrule and any(case.verdict for case in chosen)
        ids = {case.case_id for case in chosen}
        self._saving |= ids

        async def write() -> list[str]:
            targets = [target_of(case.subject) for case in chosen]
            try:
                lines = await self.label(targets, verdict, overrule)
            finally:
                self._saving -= ids
            self._labelled.append(chosen[0])
            self.cases.let_go(chosen)
            return lines

        self.act(write)

    def _why_empty(self) -> tuple[str, *tuple[Content | str, ...]]:
        if self._query != Query(order=self._query.order):
            advice = join(ink("esc", KEY), " clears the search and the filters.")
            return "No case fits", advice
        check = join(ink("a", KEY), " checks any account, match or link.")
        if self.session.pulse.running:
            return "No open cases", "They appear here as the bot finds them.", check
        start = join("The bot is not running. Start it with ", ink("modbot run", KEY), ".")
        demo = join(ink("modbot demo", KEY), " shows this console on simulated traffic.")
        return "No open cases", start, demo, check

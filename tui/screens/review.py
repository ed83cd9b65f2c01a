"""One subject after another, chosen for what its label would teach."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from modbot.desk.moderation.labels import Verdict
from modbot.desk.moderation.review import Candidate, review_queue
from modbot.targets import Target

from ..dialogs.menu import Menu
from ..keys import key
from ..session import Session
from ..views import review
from ..views.lines import title_of
from ..widgets.sheet import Sheet
from .case_actions import CaseScreen

_BATCH = 40


class ReviewScreen(CaseScreen):
    PURPOSE = (
        "Labels given here teach the models the most. Most subjects are ones that the model is "
        "unsure of. The rest are drawn at random from unflagged traffic: without them, nobody "
        "could tell how much the bot misses."
    )
    AUTO_FOCUS = "EvidencePane"
    MAIN_KEYS = ("c", "d", "s", "u", "h", "o", "f")
    BINDINGS = [
        key("s,right", "skip", "Skip", "Skip it, if you cannot tell"),
        key("f", "filter", "Source", "Review one source, or all"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.queue: list[Candidate] = []
        self._labelled: list[Candidate] = []
        self._passed: set[Target] = set()
        self._source: str | None = None

    def body(self) -> ComposeResult:
        with Horizontal():
            yield Sheet("Queue", id="queue", can_focus=False)
            yield self.pane

    async def load(self) -> None:
        if not self.queue:
            source = self._source
            items = await self.desk.read(review_queue, source, _BATCH, frozenset(self._passed))
            self.queue += items if source == self._source else []
        if not self.queue:
            self.pane.show_hint(*review.NOTHING_LEFT)
        elif not await self.show((first := self.queue[0]).target) and self.queue[:1] == [first]:
            self.action_skip()
        sheet = self.query_one("#queue", Sheet)
        sheet.border_title = f"Queue: {title_of(self._source) if self._source else 'all sources'}"
        sheet.border_subtitle = f"{len(self._labelled):,} labelled"
        sheet.show(partial(review.queue, self.queue[:]))

    async def action_label(self, verdict: Verdict) -> None:
        report = self.pane.report
        # A verdict goes only to the subject that is on the screen.
        if not (self.queue and report and report.subject == str(self.queue[0].target)):
            return
        item = self.queue[0]
        self.action_skip()

        async def write() -> list[str]:
            lines = await self.label([item.target], verdict, overrule=False)
            self._labelled.append(item)
            return lines

        self.act(write)

    def action_skip(self) -> None:
        if self.queue:
            self._passed.add(self.queue.pop(0).target)
            self.reload()

    def action_undo(self) -> None:
        super().action_undo()
        if self._labelled:
            self.queue.insert(0, self._labelled.pop())

    async def action_filter(self) -> None:
        def choose(source: str) -> None:
            self._source = source or None
            self.queue.clear()
            self.reload()

        sources = {title_of(source): source for source in self.session.pulse.sources}
        await self.ask(Menu("Review", {"All sources": ""} | sources), choose)

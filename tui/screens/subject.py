"""One subject on the whole screen: a case enlarged, or the result of a check."""

from textual.app import ComposeResult

from modbot.desk.moderation import checking
from modbot.desk.reports.report import Report
from modbot.errors import ModbotError, NotFoundError
from modbot.targets import Target, target_of

from .. import background
from ..keys import key
from ..session import Session
from ..views.lines import KEY, ink, join
from .case_actions import CaseScreen

_BACK = join(ink("esc", KEY), " goes back.")


class SubjectScreen(CaseScreen):
    PURPOSE = "All that is known about one subject. A check alone opens no case and alerts nobody."
    MAIN_KEYS = ("escape",)
    BINDINGS = [key("escape", "dismiss", "Back", "Go back")]

    def __init__(self, session: Session, target: Target, check: bool = False) -> None:
        super().__init__(session)
        self._shown = target
        self._awaits_check = check
        self._checked: Report | None = None

    def body(self) -> ComposeResult:
        yield self.pane

    def on_mount(self) -> None:
        if self._awaits_check:
            self.pane.show_hint(f"Checking {self._shown}…", _BACK)
            background.start(self, self._check)

    async def load(self) -> None:
        if not self._awaits_check:
            await self.show(self._shown, self._checked)

    async def forget(self, target: Target) -> str:
        self._checked = None
        return await super().forget(target)

    async def _check(self) -> None:
        try:
            self._checked = await checking.check(self.desk, self._shown)
        except ModbotError as error:
            cause = str(error)
            if self.desk.offline and isinstance(error, NotFoundError):
                cause = "The demo looks nothing up: it knows only its own traffic."
            self.pane.show_hint(f"Could not check {self._shown}", cause, _BACK)
            return
        self._shown, self._awaits_check = target_of(self._checked.subject), False
        self.reload()

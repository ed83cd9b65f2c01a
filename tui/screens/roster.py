"""The league's players, each with their card."""

from textual.app import ComposeResult
from textual.containers import Horizontal

from modbot.desk.league import bars, members
from modbot.desk.league.roster import RosterRow, roster
from modbot.errors import ModbotError
from modbot.targets import target_of

from ..dialogs.confirm import Confirm
from ..dialogs.menu import Menu
from ..dialogs.prompt import Prompt
from ..keys import key
from ..session import Session
from ..views.lines import ink
from ..widgets.roster_list import RosterList
from .case_actions import CaseScreen


class RosterScreen(CaseScreen):
    PURPOSE = (
        "Every player who is watched, barred or was vetted in the last 30 days, those who need a "
        "moderator first. The bot looks watched players up again every day."
    )
    AUTO_FOCUS = "RosterList"
    MAIN_KEYS = ("b", "f", "c", "d", "n", "o")
    BINDINGS = [
        key("b", "bar", "Bar", "Bar the account from the league, or lift its bar"),
        key("f", "find", "Find", "Show only players with this name, id, season or finding"),
        key("E", "end_season", "End season", "Stop watching a season's sheet", show=False),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._list = RosterList()
        self._everyone: list[RosterRow] | None = None
        self._wanted = ""

    def body(self) -> ComposeResult:
        with Horizontal():
            yield self._list
            yield self.pane

    def store_changed(self) -> None:
        self._everyone = None
        super().store_changed()

    def on_option_list_option_highlighted(self) -> None:
        self.reload()

    async def load(self) -> None:
        everyone = self._everyone
        if everyone is None:
            # Empty meanwhile, so that a change during the read leaves it stale.
            self._everyone = []
            everyone = await self.desk.read(roster)
            self._everyone = None if self._everyone is None else everyone
        wanted = self._wanted.casefold()
        shown = [
            row for row in everyone if not wanted or wanted in " ".join(row.cells()).casefold()
        ]
        self._list.show(shown)
        self._list.border_title = ink(f"Roster: {self._wanted}" if wanted else "Roster")
        self._list.border_subtitle = f"{len(shown):,} of {len(everyone):,}"
        if row := self._list.current:
            await self.show(target_of(row.account))
        elif wanted:
            self.pane.show_hint("Nobody fits", "Press f and clear the text to see everyone.")
        else:
            advice = "modbot vet SHEET --season NAME vets a sign-up sheet and watches its players."
            self.pane.show_hint("No players yet", advice)

    async def action_find(self) -> None:
        def find(text: str) -> None:
            self._wanted = text
            self.reload()

        await self.ask(Prompt("Find", "Leave it empty for everyone.", str, self._wanted), find)

    async def action_bar(self) -> None:
        if not (row := self._list.current):
            return
        target = target_of(row.account)

        def checked_end(text: str) -> str:
            bars.parse_end(text, self.desk.clock())
            return text

        async def ask_for_end(reason: str) -> None:
            def bar(until: str) -> None:
                self.act(lambda: self.desk.write(bars.bar, self.actor, target, reason, until))

            advice = "2027-06-30, or 90 days. Leave it empty for no end."
            await self.ask(Prompt("Until when?", advice, checked_end), bar)

        def lift(_: bool) -> None:
            self.act(lambda: self.desk.write(bars.unbar, self.actor, target))

        if row.barred:
            standing = [each.reason for each in row.findings if each.kind == "barred"]
            await self.ask(Confirm(f"Lift the bar on {target}?", *standing, verb="Lift"), lift)
        else:
            await self.ask(Prompt(f"Bar {target}", "Why? Vetting shows it.", _reason), ask_for_end)

    async def action_end_season(self) -> None:
        def end(season: str) -> None:
            self.act(lambda: self.desk.write(members.end_season, self.actor, season))

        async def confirm(season: str) -> None:
            effect = "The accounts that its sheet added are no longer watched."
            await self.ask(Confirm(f"End {season}?", effect, verb="End"), lambda _: end(season))

        if seasons := await self.desk.read(members.seasons):
            await self.ask(Menu("End a season", {name: name for name in seasons}), confirm)
        else:
            self.tell("No season is under way.")


def _reason(text: str) -> str:
    if not text:
        raise ModbotError("A bar needs a reason.")
    return text

"""Moving the cutoff, `bots_cost` and `scam_points`. Nothing changes until it is applied."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Collection
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from modbot.desk.tuning import limits
from modbot.desk.tuning.curves import COSTS
from modbot.desk.tuning.limits import Effect, Preview
from modbot.desk.tuning.survey import Survey, survey
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.capabilities import Judged
from modbot.units import format_cutoff, parse_cutoff

from ..dialogs.confirm import Confirm
from ..dialogs.prompt import Prompt
from ..keys import key
from ..session import Session
from ..views import dials
from ..views.lines import title_of
from ..widgets.dial import Chart, Dial
from .base import DeskScreen

_SURVEY_SECONDS = 10


class TuneScreen(DeskScreen):
    PURPOSE = (
        "Move a setting to see what it would do; right flags more. Alerts a day are counted over "
        "the last week, before the alert budget. Applying re-judges the cases and sends no old "
        "alerts. Every change is in the audit log and can be taken back."
    )
    AUTO_FOCUS = "Dial"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", show=False),
        Binding("shift+left", "step(-10)", show=False),
        Binding("shift+right", "step(10)", show=False),
        key("right", "step(1)", "Move", "Move the setting; with shift, ten steps", display="←→"),
        key("down,up", "app.focus_next", "Setting", "Go to the next setting", display="↑↓"),
        key("enter", "apply", "Apply", "Save the settings and re-judge the cases"),
        key("r", "reach", "Reach precision", "Find the bots_cost that reaches a precision"),
        key("escape", "reset", "Reset", "Go back to the saved settings"),
        key("e", "enter_value", "Type", "Type the setting's value"),
        key("p", "platform", "Platform", "Tune another platform's bots_cost"),
        key("u", "revert", "Undo", "Take back the last change that was applied"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        # None where the saved value stands.
        self.cutoff: float | None = None
        self.bots_cost: float | None = None
        self.scam_points: float | None = None
        self.preview: Preview | None = None
        self._turns = 0
        self._survey: Survey | None = None
        self._surveyed_at = -math.inf
        self._dials = {name: Dial(name) for name in ("cutoff", "bots_cost", "scam_points")}
        self._show_dials({registry.of(source, Judged).setting for source in session.pulse.sources})

    def body(self) -> ComposeResult:
        yield from self._dials.values()

    def on_screen_resume(self) -> None:
        self._surveyed_at = -math.inf

    async def load(self) -> None:
        if not self._survey or abs(self.desk.clock() - self._surveyed_at) > _SURVEY_SECONDS:
            self._surveyed_at = self.desk.clock()
            self._survey = await self.desk.read(survey, self._turns)
        surveyed = self._survey
        self.preview = await self.desk.read(
            limits.preview,
            self.cutoff,
            self.bots_cost,
            surveyed.backdrops,
            self.scam_points,
            self._source,
        )
        self._show(surveyed, self.preview)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("apply", "reset"):
            return any((self.cutoff, self.bots_cost, self.scam_points))
        if action == "platform":
            return not self._survey or len(self._survey.curved) > 1
        return True

    def on_chart_picked(self, event: Chart.Picked) -> None:
        if self.preview and event.dial == "cutoff":
            scale = dials.score_scale(self.preview.current.cutoff)
            self._propose(cutoff=min(round(scale.value(event.column, event.width)), -1))
        elif event.dial == "scam_points":
            self._propose(points=-round(dials.POINTS_SCALE.value(event.column, event.width), 1))
        elif self.preview:
            self._propose(
                cost=float(f"{10 ** dials.COST_SCALE.value(event.column, event.width):.2g}")
            )

    def action_step(self, by: int) -> None:
        if self.preview and self._on_points:
            self._propose(points=(self.scam_points or self.preview.current.scam_points) - by / 10)
        elif self.preview and self._on_cutoff:
            self._propose(cutoff=min(round(self.cutoff or self.preview.current.cutoff) + by, -1))
        elif self.preview:
            cost = self.bots_cost or self.preview.current.cost(self._source or "")
            index = bisect_right(COSTS, cost) - 1 if by > 0 else bisect_left(COSTS, cost)
            self._propose(cost=COSTS[min(max(index + by, 0), len(COSTS) - 1)])

    async def action_enter_value(self) -> None:
        if self._on_points:
            prompt = Prompt("scam_points", "0.5 to 2. Lower flags more.", limits.parse_points)
            await self.ask(prompt, lambda points: self._propose(points=points))
        elif self._on_cutoff:
            prompt = Prompt("Cutoff", "As 1e-100, 10^-100 or -100.", parse_cutoff)
            await self.ask(prompt, lambda cutoff: self._propose(cutoff=cutoff))
        else:
            prompt = Prompt("bots_cost", "Higher finds more bots.", limits.parse_cost)
            await self.ask(prompt, lambda cost: self._propose(cost=cost))

    async def action_reach(self) -> None:
        if self._survey and (found := self._survey.curve):
            advice = f"In percent, on {found.origin} for {title_of(self._survey.curved[0])}."
            prompt = Prompt(
                "Reach precision", advice, lambda text: found.cost_for(_precision(text)), "95"
            )
            self.set_focus(self._dials["bots_cost"])
            await self.ask(prompt, lambda cost: self._propose(cost=cost))

    def action_platform(self) -> None:
        self._turns += 1
        self.bots_cost = None
        self._surveyed_at = -math.inf
        self.reload()

    def action_reset(self) -> None:
        self.cutoff = self.bots_cost = self.scam_points = None
        self.reload()

    def action_apply(self) -> None:
        cutoff, cost, points = self.cutoff, self.bots_cost, self.scam_points
        source = self._source

        async def apply() -> str:
            self.tell("Re-judging the cases…")
            saved = await limits.apply(self.desk, self.actor, cutoff, cost, points, source)
            self._surveyed_at = -math.inf
            if (cutoff, cost, points) == (self.cutoff, self.bots_cost, self.scam_points):
                self.action_reset()
            return f"Saved: {limits.describe(saved)}"

        async def ask() -> None:
            found = await self.desk.read(limits.preview, cutoff, cost, None, points, source)
            lines = [f"{effect}." for effect in found.effects]
            title = f"Apply {limits.describe(found.proposed)}?"
            await self.ask(
                Confirm(title, *lines, found.caveat, verb="Apply"), lambda _: self.act(apply)
            )

        self.act(ask)

    def action_revert(self) -> None:
        async def revert() -> str:
            saved = await limits.revert(self.desk, self.actor)
            self._surveyed_at = -math.inf
            return f"Back to {limits.describe(saved)}"

        async def ask() -> None:
            entry = await self.desk.read(limits.last_change)
            change = f"{entry.actor} changed the settings {entry.detail}."
            await self.ask(
                Confirm("Take it back?", change, verb="Take back"), lambda _: self.act(revert)
            )

        self.act(ask)

    @property
    def _source(self) -> str | None:
        """The one whose `bots_cost` is on the dial."""
        return self._survey.curved[0] if self._survey and self._survey.curved else None

    @property
    def _on_cutoff(self) -> bool:
        return self.focused is not self._dials["bots_cost"]

    @property
    def _on_points(self) -> bool:
        return self.focused is self._dials["scam_points"]

    def _propose(
        self, cutoff: float | None = None, cost: float | None = None, points: float | None = None
    ) -> None:
        if self.preview and points is not None:
            points = round(min(max(points, limits.FEWEST_POINTS), limits.MOST_POINTS), 2)
            self.scam_points = None if points == self.preview.current.scam_points else points
        if self.preview and cutoff:
            self.cutoff = None if cutoff == self.preview.current.cutoff else cutoff
        if self.preview and cost:
            self.bots_cost = None if cost == self.preview.current.cost(self._source or "") else cost
        self.reload()

    def _show_dials(self, in_use: Collection[str | None]) -> None:
        for name, dial in self._dials.items():
            dial.display = name in in_use

    def _show(self, surveyed: Survey, preview: Preview) -> None:
        old, new = preview.current, preview.proposed
        effects: dict[str | None, list[Effect]] = {}
        for effect in preview.effects:
            effects.setdefault(registry.of(effect.source, Judged).setting, []).append(effect)
        self._show_dials(effects)
        if surveyed.histogram is not None:
            dial, cutoffs = self._dials["cutoff"], (old.cutoff, new.cutoff)
            name = f"{registry.games().title} matches: cutoff"
            dial.border_title = dials.setting(name, *map(format_cutoff, cutoffs))
            dial.chart.show(partial(dials.score_chart, surveyed.histogram, *cutoffs))
            share = dials.flagged_share(surveyed.histogram, *cutoffs)
            dial.effects.show(partial(dials.effects, [share], effects["cutoff"], preview.caveat))
        if surveyed.curve:
            dial, source = self._dials["bots_cost"], surveyed.curved[0]
            costs, name = (old.cost(source), new.cost(source)), f"{title_of(source)}: bots_cost"
            dial.border_title = dials.setting(name, *(f"{c:g}" for c in costs))
            sources = [effect.source for effect in effects["bots_cost"]]
            dial.border_subtitle = dials.curve_sources(sources, source)
            dial.chart.show(partial(dials.cost_chart, surveyed.curve, *costs))
            accuracy = dials.accuracy(surveyed.curve, *costs)
            own = [effect for effect in effects["bots_cost"] if effect.source == source]
            dial.effects.show(partial(dials.effects, accuracy, own, surveyed.curve.caveat))
        if found := effects.get("scam_points"):
            dial, points = self._dials["scam_points"], (old.scam_points, new.scam_points)
            dial.border_title = dials.setting("Messages: scam_points", *(f"{p:g}" for p in points))
            dial.chart.show(partial(dials.points_chart, *points))
            dial.effects.show(partial(dials.effects, [], found, ""))


def _precision(text: str) -> float:
    try:
        number = float(text.replace(",", ".").rstrip("% "))
    except ValueError:
        number = math.nan
    if not 0 < number <= 100:
        raise ModbotError("Write a precision between 0 and 100, such as 95.")
    return number

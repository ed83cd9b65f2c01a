"""Moving the cutoff, `bots_cost` and `scam_points`. Nothing changes until it is applied."""

import math
from collections.abc import Collection
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding

from modbot.desk.tuning import limits
from modbot.desk.tuning.limits import Effect, Preview
from modbot.desk.tuning.settings import SETTINGS, number_between, setting_of
from modbot.desk.tuning.survey import Survey, survey
from modbot.units import format_cutoff

from ..dialogs.confirm import Confirm
from ..dialogs.prompt import Prompt
from ..keys import key
from ..session import Session
from ..views import dials
from ..views.lines import title_of
from ..widgets.dial import Chart, Dial
from .base import DeskScreen

_SURVEY_SECONDS = 10
_PRECISION = number_between("A precision", 0.01, 100)


class TuneScreen(DeskScreen):
    PURPOSE = (
        "Move a setting to see what it would do; right flags more. Alerts a day are counted over "
        "the last week, before the alert budget. Applying re-judges the cases and sends no old "
        "alerts. Every change is in the audit log and can be taken back."
    )
    AUTO_FOCUS = "Dial"
    BINDINGS = [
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
        # The settings that have been moved from their saved values.
        self.moved: dict[str, float] = {}
        self.preview: Preview | None = None
        self._turns = 0
        self._survey: Survey | None = None
        self._surveyed_at = -math.inf
        self._dials = {name: Dial(name) for name in SETTINGS}
        self._show_dials({setting_of(source).name for source in session.pulse.sources})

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
            limits.preview, self._source, surveyed.backdrops, **self.moved
        )
        self._show(surveyed, self.preview)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("apply", "reset"):
            return bool(self.moved)
        if action == "reach":
            return not self._survey or bool(self._survey.curve)
        if action == "platform":
            return not self._survey or len(self._survey.curved) > 1
        return True

    def on_chart_picked(self, event: Chart.Picked) -> None:
        if self.preview:
            pick, saved = dials.MOTIONS[event.dial].pick, self._saved(event.dial)
            self._propose(event.dial, pick(saved, event.column, event.width))

    def action_step(self, by: int) -> None:
        if self.preview and (name := self._focused_setting):
            value = self.moved.get(name) or self._saved(name)
            self._propose(name, dials.MOTIONS[name].step(value, by))

    async def action_enter_value(self) -> None:
        if name := self._focused_setting:
            prompt = Prompt(name, SETTINGS[name].hint, SETTINGS[name].parse)
            await self.ask(prompt, partial(self._propose, name))

    async def action_reach(self) -> None:
        if self._survey and (found := self._survey.curve):
            advice = f"In percent, on {found.origin} for {title_of(self._survey.curved[0])}."
            prompt = Prompt(
                "Reach precision",
                advice,
                lambda text: found.cost_for(_PRECISION(text.rstrip("% "))),
                "95",
            )
            self.set_focus(self._dials["bots_cost"])
            await self.ask(prompt, partial(self._propose, "bots_cost"))

    def action_platform(self) -> None:
        self._turns += 1
        self.moved.pop("bots_cost", None)
        self._surveyed_at = -math.inf
        self.reload()

    def action_reset(self) -> None:
        self.moved = {}
        self.reload()

    def action_apply(self) -> None:
        moved, source = dict(self.moved), self._source

        async def apply() -> str:
            self.tell("Re-judging the cases…")
            saved = await limits.apply(self.desk, self.actor, source, **moved)
            self._surveyed_at = -math.inf
            if moved == self.moved:
                self.action_reset()
            return f"Saved: {saved.describe(self.session.pulse.sources)}"

        async def ask() -> None:
            found = await self.desk.read(limits.preview, source, None, **moved)
            lines = [f"{effect}." for effect in found.effects]
            title = f"Apply {found.proposed.describe(each.source for each in found.effects)}?"
            await self.ask(
                Confirm(title, *lines, found.caveat, verb="Apply"), lambda _: self.act(apply)
            )

        self.act(ask)

    def action_revert(self) -> None:
        async def revert() -> str:
            saved = await limits.revert(self.desk, self.actor)
            self._surveyed_at = -math.inf
            return f"Back to {saved.describe(self.session.pulse.sources)}"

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
    def _focused_setting(self) -> str | None:
        shown = [name for name, dial in self._dials.items() if dial.display]
        return min(shown, key=lambda name: self._dials[name] is not self.focused, default=None)

    def _saved(self, name: str) -> float:
        return self.preview.current.value(name, self._source) if self.preview else math.nan

    def _propose(self, name: str, value: float) -> None:
        self.moved[name] = value
        if value == self._saved(name):
            del self.moved[name]
        self.reload()

    def _show_dials(self, in_use: Collection[str | None]) -> None:
        for name, dial in self._dials.items():
            dial.display = name in in_use

    def _show(self, surveyed: Survey, preview: Preview) -> None:
        old, new = preview.current, preview.proposed
        effects: dict[str | None, list[Effect]] = {}
        for effect in preview.effects:
            effects.setdefault(setting_of(effect.source).name, []).append(effect)
        self._show_dials(effects)
        if found := effects.get("cutoff"):
            histogram = surveyed.backdrops[found[0].source].histogram
            dial, cutoffs = self._dials["cutoff"], (old.cutoff, new.cutoff)
            name = f"{title_of(found[0].source)} matches: cutoff"
            dial.border_title = dials.setting(name, *map(format_cutoff, cutoffs))
            dial.chart.show(partial(dials.score_chart, histogram, *cutoffs))
            share = dials.flagged_share(histogram, *cutoffs)
            dial.effects.show(partial(dials.effects, [share], found, preview.caveat))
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

"""The models in use: their cards, how they do here, and retraining."""

from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Markdown, Tab, Tabs

from modbot.desk.models import learning
from modbot.desk.models.learning import ModelInfo, Retrained
from modbot.desk.operations import status
from modbot.platforms import registry
from modbot.text import plain

from ..dialogs.confirm import Confirm
from ..dialogs.menu import Menu
from ..keys import key
from ..session import Session
from ..views import models
from ..views.lines import Lines
from ..widgets.sheet import Sheet
from .base import DeskScreen


def _title(model: str) -> str:
    owner = registry.model_owner(model)
    return f"{owner.title} {'accounts' if model == owner.name else model}"


class ModelsScreen(DeskScreen):
    PURPOSE = (
        "Retraining learns from this community's verdicts, and is compared with the current model "
        "on labels held out. A new account model is used only once you promote it, and any model "
        "can be rolled back."
    )
    AUTO_FOCUS = "Sheet"
    BINDINGS = [
        Binding("left", "turn(-1)", show=False, priority=True),
        key("right", "turn(1)", "Model", "Show another model", display="←→", priority=True),
        key("c", "card", "Card", "Go to the model card, or back"),
        key("r", "retrain", "Retrain", "Train a new version in the background"),
        key("p", "promote", "Promote", "Put a stored version to use"),
        key("b", "roll_back", "Roll back", "Go back to the version used before"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._names = registry.model_names(session.pulse.sources) or registry.model_names()
        self._model = self._names[0]
        self._info: ModelInfo | None = None
        self._promotions: list[str] = []
        self._card = ""
        self._progress: dict[str, float] = {}
        self._results: dict[str, Retrained] = {}

    def body(self) -> ComposeResult:
        yield Tabs(*(Tab(_title(name), id=name) for name in self._names))
        with Horizontal():
            yield Sheet("In this community")
            with VerticalScroll(id="card") as card:
                card.border_title = "Model card"
                yield Markdown(open_links=False)

    def on_mount(self) -> None:
        self.query_one(Tabs).can_focus = False
        self.set_interval(0.25, lambda: self.reload() if self._progress else None)

    async def load(self) -> None:
        name = self._model
        info = await self.desk.read(learning.model_info, name)
        card = await self.desk.read(learning.card_text, name)
        source = registry.model_owner(name).name
        signals = [s for s in await self.desk.read(learning.signals) if s.source == source]
        found = await self.desk.read(status.status)

        def draw(width: int) -> Lines:
            lines = models.overview(info, width)
            if name in self._progress:
                lines += models.training(self._progress[name], width)
            elif name in self._results:
                lines += models.comparison(self._results[name], width)
            lines += models.precision(signals, width)
            if name == "matches":
                return lines + models.drift(found.baselines, found.now, width)
            return lines + models.importances(info, width)

        self._info, self._promotions = info, self.desk.models.promotions(name)
        self.query_one(Sheet).show(draw)
        if card != self._card:
            self._card = card
            await self.query_one(Markdown).update("\n".join(map(plain, card.splitlines())))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        info = self._info if self._info and self._info.name == self._model else None
        allowed = {
            "retrain": self._model not in self._progress,
            "promote": info and len(info.versions) > 1,
            "roll_back": info and len(self._promotions) > 1,
        }
        return bool(allowed.get(action, True))

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        self._model = next(name for name in self._names if name == event.tab.id)
        self.reload()

    def action_turn(self, by: int) -> None:
        self._model = self._names[(self._names.index(self._model) + by) % len(self._names)]
        self.query_one(Tabs).active = self._model

    def action_card(self) -> None:
        """A narrow screen has room for the card or the figures, not both."""
        self.toggle_class("-card")
        self.set_focus(self.query_one("#card" if self.has_class("-card") else "Sheet"))

    async def action_retrain(self) -> None:
        name = self._model
        what = "It learns from moderators' labels. Nothing changes until you promote it."
        if name == "matches":
            what = "It is fitted on a stored sample of the feed and used at once. b rolls it back."
        terms = (
            f"{registry.model_owner(name).training_terms} Go on only if your agreement allows it."
        )
        question = Confirm(
            f"Retrain the model of {_title(name)}?", what, terms, verb="Retrain", lasting=True
        )
        await self.ask(question, lambda _: self.act(partial(self._retrain, name)))

    async def action_promote(self) -> None:
        name, result = self._model, self._results.get(self._model)

        async def promote(version: str) -> str:
            self._results.pop(name, None)
            return await learning.promote(self.desk, self.actor, name, version)

        if result and (version := result.version):
            effect = "The running bot follows, and judges again whatever it has stored for that."
            question = Confirm(f"Promote version {version}?", str(result), effect, verb="Promote")
            await self.ask(question, lambda _: self.act(partial(promote, version)))
        elif info := self._info:
            versions = {f"Version {v}": v for v in reversed(info.versions) if v != info.version}
            await self.ask(
                Menu("Promote", versions), lambda chosen: self.act(partial(promote, chosen))
            )

    async def action_roll_back(self) -> None:
        *_, before, now = self._promotions
        work = partial(learning.roll_back, self.desk, self.actor, self._model)
        question = Confirm("Roll back?", f"From version {now} to {before}.", verb="Roll back")
        await self.ask(question, lambda _: self.act(work))

    async def _retrain(self, name: str) -> str:
        self._progress[name] = 0
        self.reload()
        try:
            if name == "matches":
                return await learning.train_matches(self.desk, self.actor, [])
            progress = partial(self._progress.__setitem__, name)
            self._results[name] = await learning.retrain(self.desk, name, progress)
            return f"The model of {_title(name)} is retrained. Models shows how it compares."
        finally:
            del self._progress[name]

"""Training models into the home, promoting them and rolling them back."""

import asyncio
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import Struct

from modbot.desk.core import Actor, Desk, Transaction
from modbot.desk.models.kinds import kind_of
from modbot.desk.models.reweighing import follow_models
from modbot.desk.tuning.curves import label_curve
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.store import accounts, baselines, cases, history, matches

if TYPE_CHECKING:
    from modbot.training.accounts.learning import Candidate

_LEAST_USEFUL_AUC = 0.65

Progress = Callable[[float], None]


class ModelInfo(Struct):
    name: str
    version: str
    versions: list[str]
    card: dict[str, Any]
    folder: str
    importances: list[tuple[str, float]]
    # Confirmed labels that retraining would use.
    labels: int


class Signal(Struct):
    source: str
    kind: str
    confirmed: int
    dismissed: int

    @property
    def precision(self) -> float:
        return self.confirmed / (self.confirmed + self.dismissed)


class Outcome(Struct):
    bots_cost: float
    # None where nothing is flagged.
    precision: float | None
    recall: float

    def __str__(self) -> str:
        if self.precision is None:
            return "nothing flagged"
        return f"{self.precision:.0%} precision and {self.recall:.0%} recall"


class Retrained(Struct):
    platform: str
    labels: int
    current_auc: float
    candidate_auc: float
    # None where the model is no better: it is then neither kept nor offered.
    version: str | None
    # Only for an account model.
    current: Outcome | None = None
    candidate: Outcome | None = None
    # Where no model is offered: the current one at a `bots_cost` that does better, if one does.
    retuned: Outcome | None = None

    def __str__(self) -> str:
        return (
            f"On held-out parts of {self.labels:,} labels, the new {self.platform} model has AUC "
            f"{self.candidate_auc:.3f} and the current one {self.current_auc:.3f}. {self.figures}"
        ).rstrip()

    @property
    def figures(self) -> str:
        if self.current is None:
            return ""
        return (
            f"At bots_cost {self.current.bots_cost:g}, the current model has {self.current}; "
            f"the new one has {self.candidate}."
        )

    @property
    def advice(self) -> str:
        """What to do where no model is offered."""
        if self.retuned is None:
            return "No other bots_cost would do clearly better either." if self.current else ""
        cost = f"{self.retuned.bots_cost:g}"
        return (
            f"bots_cost {cost} would give the current model {self.retuned}. To preview it: "
            f"modbot tune --platform {self.platform} --bots-cost {cost}"
        )


def models_in_use(tx: Transaction) -> list[ModelInfo]:
    return [model_info(tx, name) for name in registry.model_names()]


def model_info(tx: Transaction, name: str) -> ModelInfo:
    version, model = tx.models.active(name), tx.models.in_use(name)
    return ModelInfo(
        *(name, version, tx.models.versions(name), dict(model.card)),
        str(tx.models.folder(name, version)),
        model.importances() if hasattr(model, "importances") else [],
        len(kind_of(name).labels(tx.db, name)),
    )


def card_text(tx: Transaction, name: str) -> str:
    """The card of the model in use, as Markdown."""
    return (tx.models.folder(name, tx.models.active(name)) / "README.md").read_text("utf-8")


def signals(tx: Transaction) -> list[Signal]:
    """Precision by kind of case, from moderators' own verdicts."""
    return [Signal(*row) for row in cases.verdicts_by_kind(tx.db) if row[1] != "unflagged"]


async def train_matches(desk: Desk, actor: Actor, files: Sequence[Path]) -> str:
    """Fit from files, or else from the stored sample of the feed, and use the result."""
    from modbot.files.reader import read_matches
    from modbot.training.matches.fit import fit

    stored = [] if files else await desk.read(lambda tx: list(matches.sample(tx.db)))
    if not (files or stored):
        raise ModbotError("No matches are stored yet. Name files to train on, or run the bot.")
    examples = stored or read_matches(files)
    model = await asyncio.to_thread(fit, examples, desk.models.in_use("matches"))
    version = desk.models.add("matches", model)
    # The number may be that of a version which was deleted.
    await desk.write(lambda tx: baselines.drop(tx.db, version))
    return (
        f"{await promote(desk, actor, 'matches', version)} {model.card['summary']} It takes these "
        f"for ordinary games. {_way_back('matches')}"
    )


async def train_accounts(desk: Desk, actor: Actor, files: Sequence[Path]) -> list[str]:
    """Fit a model for each platform in the labelled files, and use the results."""
    from modbot.files.reader import read_accounts
    from modbot.training.accounts.figures import auc
    from modbot.training.accounts.fit import fit

    labelled = sorted(read_accounts(files), key=lambda account: account.platform)
    if not labelled:
        raise ModbotError("The files hold no accounts.")
    lines = []
    for platform, examples in groupby(labelled, lambda account: account.platform):
        model = await asyncio.to_thread(fit, list(examples), platform)
        version = desk.models.add(platform, model)
        bots, humans = model.evaluation()
        held_out = auc(
            np.concatenate([bots, humans]), np.arange(len(bots) + len(humans)) < len(bots)
        )
        lines.append(f"Fitted on {', '.join(model.trees)}; AUC {held_out:.2f} on held-out folds.")
        lines += ["It cannot judge posts: the files hold none."] * ("text" not in model.trees)
        if held_out < _LEAST_USEFUL_AUC:
            lines.append(
                "That is near chance, so it was not put to use. Check the labels, or insist with "
                f"`modbot models {platform} --promote {version}`."
            )
        else:
            lines.append(f"{await promote(desk, actor, platform, version)} {_way_back(platform)}")
    return lines


async def retrain(desk: Desk, name: str, progress: Progress | None = None) -> Retrained:
    """Learn from confirmed labels. The result is only stored; `promote` puts it to use."""
    if (learn := kind_of(name).retrain) is None:
        raise ModbotError(f"The {name} model learns from no labels.")
    result: Retrained = await learn(desk, name, progress)
    return result


async def retrain_accounts(desk: Desk, platform: str, progress: Progress | None) -> Retrained:
    labelled = await desk.read(lambda tx: accounts.labelled(tx.db, platform))

    def work() -> "Candidate":
        from modbot.training.accounts import learning

        features, labels = [it.features for it in labelled], [bool(it.is_bot) for it in labelled]
        return learning.retrain(desk.models.account_model(platform), features, labels, progress)

    candidate = await asyncio.to_thread(work)
    version = desk.models.add(platform, candidate.model) if candidate.better else None
    return await desk.read(_compared, platform, candidate, version)


def _compared(tx: Transaction, source: str, found: "Candidate", version: str | None) -> Retrained:
    cost = tx.tuning.cost(source)
    before, after = (
        label_curve(tx, source, weights, found.is_bot, found.before)
        for weights in (found.before, found.after)
    )
    better = None if version else before.better_cost(cost)
    return Retrained(
        *(source, found.labels, found.current_auc, found.candidate_auc, version),
        Outcome(cost, *before.at(cost)),
        Outcome(cost, *after.at(cost)),
        Outcome(better, *before.at(better)) if better else None,
    )


async def promote(desk: Desk, actor: Actor, name: str, version: str) -> str:
    if version not in (known := desk.models.versions(name)):
        raise ModbotError(f"The {name} model has no version {version}. It has {', '.join(known)}.")
    return await _switch(desk, actor, "promote", name, [*desk.models.promotions(name), version])


async def roll_back(desk: Desk, actor: Actor, name: str) -> str:
    earlier = desk.models.promotions(name)[:-1]
    if not earlier:
        raise ModbotError(f"The {name} model is the bundled one; there is nothing to roll back.")
    return await _switch(desk, actor, "roll back", name, earlier)


async def _switch(desk: Desk, actor: Actor, action: str, name: str, promotions: list[str]) -> str:
    outcome = f"The {name} model is now version {promotions[-1]}."

    def switch(tx: Transaction) -> None:
        # Loading first refuses a damaged model while the current one is still in use.
        tx.models.load(name, promotions[-1])
        history.add(tx.db, tx.now, actor, action, detail=f"{name} model {promotions[-1]}")
        tx.models.set_promotions(name, promotions)

    await desk.write(switch)
    await follow_models(desk)
    return outcome


def _way_back(name: str) -> str:
    return f"`modbot models {name} --roll-back` goes back."

"""Precision and recall against `bots_cost`, from this community's labels where there are enough."""

import math
import zlib

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from modbot.desk.core import Transaction
from modbot.desk.models.versions import BUNDLED
from modbot.detectors.accounts.result import Policy
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts
from modbot.store import accounts

MIN_LABELS_A_CLASS = 15
COSTS = tuple(float(f"{cost:.2g}") for cost in np.logspace(-3, 2, 101))
_POPULATION_SAMPLE = 5000

_LABELS = "this community's labels"
_CAVEAT = (
    f"Expect less on your own accounts; {MIN_LABELS_A_CLASS} bot and "
    f"{MIN_LABELS_A_CLASS} human labels would measure them."
)

Numbers = NDArray[np.floating]
Flags = NDArray[np.bool_]


class Curve(Struct):
    # What it was measured on.
    origin: str
    examples: int
    costs: list[float]
    # None where nothing would be flagged.
    precision: list[float | None]
    recall: list[float]
    # The platform's name.
    title: str
    # For a curve that was measured on other people's accounts.
    caveat: str = ""

    def at(self, cost: float) -> tuple[float | None, float]:
        """Precision and recall at the nearest setting."""
        index = min(range(len(self.costs)), key=lambda i: abs(math.log(self.costs[i] / cost)))
        return self.precision[index], self.recall[index]

    def describe(self, cost: float) -> str:
        precision, recall = self.at(cost)
        return (
            f"On {self.title}, bots_cost {cost:g} gives {precision or 0:.0%} precision and finds "
            f"{recall:.0%} of bots. Measured on {self.origin} ({self.examples:,} accounts). "
            f"{self.caveat}"
        ).strip()

    def better_cost(self, cost: float) -> float | None:
        """The nearest setting that does clearly better, with precision counting double."""

        def merit(setting: float) -> float:
            precision, recall = self.at(setting)
            return 1.25 * precision * recall / (0.25 * precision + recall) if precision else 0

        best = max(self.costs, key=lambda c: (round(merit(c), 2), -abs(math.log(c / cost))))
        return best if merit(best) >= merit(cost) + 0.02 else None

    def cost_for(self, precision: float) -> float:
        """The setting that finds the most bots at that precision, given as 0.95 or 95."""
        precision = precision / 100 if precision > 1 else precision
        reaching = [
            (recall, -cost)
            for cost, found, recall in zip(self.costs, self.precision, self.recall, strict=True)
            if found is not None and found >= precision
        ]
        if not reaching:
            raise ModbotError(f"No bots_cost reaches {precision:.0%} precision on {self.origin}.")
        return -max(reaching)[1]


def curve(tx: Transaction, source: str) -> Curve:
    model = tx.models.account_model(source)
    bots, humans = model.evaluation()
    # A model flatters the labels that it learnt from, so those count with their held-out weights.
    learnt = set(model.notes.learnt)
    labelled = [(w, True) for w in bots] + [(w, False) for w in humans] if learnt else []
    labelled += [
        (example.weight, bool(example.is_bot))
        for example in accounts.labelled(tx.db, source)
        if example.weight is not None and zlib.crc32(example.features) not in learnt
    ]
    is_bot = np.array([bot for _, bot in labelled], dtype=bool)
    if learnt or min(is_bot.sum(), (~is_bot).sum()) >= MIN_LABELS_A_CLASS:
        weights = np.array([weight for weight, _ in labelled])
        return label_curve(tx, source, weights, is_bot, weights)
    bundled = tx.models.active(registry.of(source, Accounts).model) == BUNDLED
    origin = "public research sets" if bundled else "the model's training files"
    weights, base_rate = np.concatenate([bots, humans]), tx.tuning.base_rate
    is_bot = np.arange(len(weights)) < len(bots)
    shares = np.where(is_bot, base_rate / len(bots), (1 - base_rate) / len(humans))
    return replace(_measured(tx, source, origin, weights, is_bot, shares), caveat=_CAVEAT)


def label_curve(
    tx: Transaction, source: str, weights: Numbers, is_bot: Flags, stored: Numbers
) -> Curve:
    """`weights` come from the model being measured, and `stored` from the one in use."""
    return _measured(tx, source, _LABELS, weights, is_bot, _traffic_shares(tx, source, stored))


def _measured(
    tx: Transaction, source: str, origin: str, weights: Numbers, is_bot: Flags, shares: Numbers
) -> Curve:
    costs = sorted({*COSTS, tx.tuning.cost(source)})
    flagged = weights > np.array([[Policy(cost, tx.tuning.base_rate).threshold] for cost in costs])
    found, raised = flagged @ (shares * is_bot), flagged @ shares
    precision = [float(f / r) if r else None for f, r in zip(found, raised, strict=True)]
    recall = (found / shares[is_bot].sum()).tolist()
    return Curve(origin, len(weights), costs, precision, recall, registry.platform(source).title)


def _traffic_shares(tx: Transaction, source: str, weights: Numbers) -> Numbers:
    """Moderators label mostly flagged accounts, so each label stands for its side's traffic."""
    threshold = tx.tuning.policy(source).threshold
    traffic = np.array(accounts.recent_weights(tx.db, source, _POPULATION_SAMPLE)) > threshold
    flagged = weights > threshold
    return np.where(
        flagged,
        max(traffic.sum(), 1) / max(flagged.sum(), 1),
        max((~traffic).sum(), 1) / max((~flagged).sum(), 1),
    )

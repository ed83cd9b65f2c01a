"""Precision and recall against `bots_cost`, from this community's labels where there are enough."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from modbot.accounts.record import Platform
from modbot.accounts.result import Policy
from modbot.desk.core import Transaction
from modbot.errors import ModbotError
from modbot.store import accounts

MIN_LABELS_A_CLASS = 15
_POPULATION_SAMPLE = 5000

Numbers = NDArray[np.float64]


class Curve(Struct):
    # "this community's labels" or "the bundled evaluation".
    origin: str
    examples: int
    costs: list[float]
    # None where nothing would be flagged.
    precision: list[float | None]
    recall: list[float]

    def cost_for(self, precision: float) -> float:
        """The setting that finds the most bots at that precision."""
        reaching = [
            (recall, -cost)
            for cost, found, recall in zip(self.costs, self.precision, self.recall, strict=True)
            if found is not None and found >= precision
        ]
        if not reaching:
            raise ModbotError(f"No bots_cost reaches {precision:.0%} precision on {self.origin}.")
        return -max(reaching)[1]


def curve(tx: Transaction, platform: Platform) -> Curve:
    labelled = accounts.labelled(tx.db, platform)
    labelled = [example for example in labelled if example.weight is not None]
    is_bot = np.array([example.is_bot for example in labelled], dtype=bool)
    base_rate = tx.tuning.base_rate
    if min(is_bot.sum(), (~is_bot).sum()) >= MIN_LABELS_A_CLASS:
        origin = "this community's labels"
        weights = np.array([example.weight for example in labelled])
        shares = _traffic_shares(tx, platform, weights)
    else:
        origin = "the bundled evaluation"
        bots, humans = tx.models.account_model(platform).evaluation()
        weights = np.concatenate([bots, humans])
        is_bot = np.arange(len(weights)) < len(bots)
        shares = np.where(is_bot, base_rate / len(bots), (1 - base_rate) / len(humans))

    costs = [float(f"{cost:.2g}") for cost in np.logspace(-3, 2, 101)]
    flagged = weights > np.array([[Policy(cost, base_rate).threshold] for cost in costs])
    found, raised = flagged @ (shares * is_bot), flagged @ shares
    precision = [float(f / r) if r else None for f, r in zip(found, raised, strict=True)]
    return Curve(origin, len(weights), costs, precision, (found / shares[is_bot].sum()).tolist())


def _traffic_shares(tx: Transaction, platform: Platform, weights: Numbers) -> Numbers:
    """Moderators label mostly flagged accounts, so each label stands for its side's traffic."""
    threshold = tx.tuning.policy.threshold
    traffic = np.array(accounts.recent_weights(tx.db, platform, _POPULATION_SAMPLE)) > threshold
    flagged = weights > threshold
    return np.where(
        flagged,
        max(traffic.sum(), 1) / max(flagged.sum(), 1),
        max((~traffic).sum(), 1) / max((~flagged).sum(), 1),
    )

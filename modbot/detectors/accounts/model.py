"""One platform's fitted model: the default, the two baselines and the card."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from modbot.detectors.accounts import evidence, format_1
from modbot.detectors.accounts.conventions import Reading, reading_for
from modbot.detectors.accounts.doubt import conclude
from modbot.detectors.accounts.evidence import PARTS, Evidence, applies
from modbot.detectors.accounts.features.feature import Floats
from modbot.detectors.accounts.features.posts import EXTRAS
from modbot.detectors.accounts.features.prose import Lexicon
from modbot.detectors.accounts.features.table import (
    FEATURES,
    columns,
    feature_table,
    unpack,
)
from modbot.detectors.accounts.record import Account
from modbot.detectors.accounts.result import Method
from modbot.detectors.accounts.scorers import Linear, Trees
from modbot.detectors.rules import Rule

RULES = 2


class Notes(msgspec.Struct, frozen=True):
    """Everything in a model but its scorers."""

    platform: str
    card: dict[str, Any]
    importances: dict[str, float]
    bot_weights: list[float]
    human_weights: list[float]
    # How much of the general model's weight the community's correction keeps.
    trust: float = 1.0
    # Checksums of the blobs that the correction learnt from, so that it is never tested on them.
    learnt: list[int] = []
    reading: Reading | None = None
    # The format whose rules combine its parts. A correction of an old model keeps the old rules.
    rules: int = 1


@dataclass(frozen=True, eq=False)
class AccountModel:
    notes: Notes
    # The PARTS make the default; "community" corrects it from local labels.
    trees: dict[str, Trees]
    logistic: Linear
    lexicon: Lexicon | None = None

    @property
    def platform(self) -> str:
        return self.notes.platform

    @property
    def card(self) -> dict[str, Any]:
        return self.notes.card

    @property
    def reading(self) -> Reading:
        return self.notes.reading or reading_for(self.platform)

    def importances(self) -> list[tuple[str, float]]:
        """Each feature's share of the model's movement, largest first."""
        shares = self.notes.importances
        named = [(f.words, shares[f.name]) for f in FEATURES if f.name in shares]
        return sorted(named, key=lambda pair: -pair[1])

    def evaluation(self) -> tuple[list[float], list[float]]:
        """Weights of a sample of bots and of people, each from a model not fitted on it."""
        return self.notes.bot_weights, self.notes.human_weights

    def table(
        self,
        accounts: Sequence[Account],
        fired: dict[int, set[Rule]] | None = None,
        complete: bool = True,
    ) -> Floats:
        """One that is not `complete` serves only this model's default method."""
        read = (trees.columns for name, trees in self.trees.items() if name != "classic")
        extras = complete or any({*columns(EXTRAS)} & {*some} for some in read)
        return feature_table(accounts, self.reading, self.lexicon, fired, extras)

    def weigh(self, features: Sequence[bytes], method: Method = "default") -> Evidence:
        """Of stored feature blobs, as `judge` would find it today."""
        return self.explain(unpack(features), method)

    def general(self, table: Floats) -> Evidence:
        """Before the community's correction."""
        combine = evidence.combine if self.notes.rules == RULES else format_1.combine
        return combine(self.trees, table)

    def explain(self, table: Floats, method: Method = "default") -> Evidence:
        if method != "default":
            return self._baseline(table, method)
        found = self.general(table)
        if community := self.trees.get("community"):
            found.parts["community"] = learnt = community.score(table)
            found.weights = found.weights * self.notes.trust + learnt
            found.unaided = found.unaided * self.notes.trust + learnt
            if not self.notes.trust:
                # The labels went against the general model altogether.
                found.fired.clear()
            elif self.notes.rules == RULES:
                evidence.add_conduct(found, table)
        return conclude(found, table)

    def _baseline(self, table: Floats, method: Method) -> Evidence:
        output = (self.trees["classic"] if method == "classic" else self.logistic).score(table)
        judged = np.any([applies(part, table) for part in PARTS], axis=0)
        weights = logit(output) if method == "classic" else output
        return Evidence(weights, {}, np.asarray(judged), np.full(len(table), np.inf), weights)


def logit(probability: Floats) -> Floats:
    bounded = np.clip(probability, 1e-3, 1 - 1e-3)
    return np.log(bounded / (1 - bounded))

"""Correcting a model from a community's own labels, with nothing but the stored features."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec
import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from modbot.detectors.accounts.doubt import grounds
from modbot.detectors.accounts.evidence import PARTS
from modbot.detectors.accounts.features.feature import Flags, Floats
from modbot.detectors.accounts.features.table import unpack
from modbot.detectors.accounts.model import AccountModel
from modbot.detectors.accounts.scorers import Trees
from modbot.errors import ModbotError
from modbot.training.accounts.export import from_forest
from modbot.training.accounts.figures import auc
from modbot.training.accounts.fit import effect_shares
from modbot.training.accounts.parts import varies

FEWEST_OF_EACH = 10
_FOLDS = 5
# Stretches a share of votes to about the range of a weight, so that both are penalised alike.
_VOTE_SCALE = 6
# On this share of resamples of the held-out labels, the candidate must beat both the current
# model and this AUC. Careless labels leave both models near chance, where either can win by luck.
_CONFIDENCE, _ABOVE_CHANCE = 0.9, 0.58


class Candidate(NamedTuple):
    model: AccountModel
    current_auc: float
    candidate_auc: float
    labels: int
    better: bool
    # For the labels that neither model was fitted on: each model's weights, and the truth.
    before: Floats
    after: Floats
    is_bot: Flags


def retrain(
    current: AccountModel,
    features: Sequence[bytes],
    is_bot: Sequence[bool],
    progress: Callable[[float], None] | None = None,
) -> Candidate:
    """Pass every confirmed label: the new correction replaces any that `current` has.

    The two are compared on labels that neither was fitted on.
    """
    table, labels = unpack(features), np.array(is_bot, bool)
    checksums = [zlib.crc32(blob) for blob in features]
    fresh = ~np.isin(checksums, current.notes.learnt)
    _require(labels, fresh)
    held_out = np.empty(len(labels))
    folds = StratifiedKFold(_FOLDS, shuffle=True, random_state=0).split(table, labels)
    for done, (training, held) in enumerate(folds, 1):
        trial = corrected(current, table[training], labels[training])
        held_out[held] = grounds(trial.explain(table[held]))
        if progress:
            progress(done / (_FOLDS + 1))
    before, after, truth = grounds(current.explain(table))[fresh], held_out[fresh], labels[fresh]
    scores = auc(before, truth), auc(after, truth)
    model = corrected(current, table, labels)
    card = {
        **{key: value for key, value in current.card.items() if key != "cross_validation"},
        "fitted_at": datetime.now(UTC).date().isoformat(),
        "summary": f"A general model, corrected by {len(labels):,} of this community's labels.",
        "held_out_labels": f"AUC {scores[1]:.3f}, against {scores[0]:.3f} for the model before.",
    }
    notes = msgspec.structs.replace(
        model.notes,
        card=card,
        importances=effect_shares(_in_use(model), table),
        bot_weights=sorted(held_out[labels].round(3).tolist()),
        human_weights=sorted(held_out[~labels].round(3).tolist()),
        learnt=checksums,
    )
    if progress:
        progress(1.0)
    better = _wins(after, before, truth)
    return Candidate(
        replace(model, notes=notes), *scores, len(labels), better, before, after, truth
    )


def corrected(model: AccountModel, table: Floats, is_bot: Flags) -> AccountModel:
    """A forest learns the labels, and its out-of-bag votes decide how far to trust each model.

    A forest averages over wrong labels where boosting would chase them.
    """
    useful = varies(table)
    read = np.flatnonzero(useful if useful.any() else ~useful)
    forest = RandomForestClassifier(
        60, max_leaf_nodes=32, min_samples_leaf=2, oob_score=True, random_state=0
    ).fit(table[:, read], is_bot)
    votes, general = forest.oob_decision_function_[:, 1], model.general(table).weights
    opinions = np.c_[general, votes * _VOTE_SCALE]
    blend = LogisticRegression(class_weight="balanced").fit(opinions, is_bot)
    for _ in range(2):
        # A model that does worse than chance here is ignored, not inverted. They are dropped one
        # at a time, because an inverted general model can make a sound forest look useless.
        if len(inverted := np.flatnonzero(blend.coef_[0] < 0)):
            opinions[:, inverted[0]] = 0
            blend.fit(opinions, is_bot)
    trust, scale = np.maximum(blend.coef_[0], 0).tolist()
    community = from_forest(forest, read).rescaled(scale * _VOTE_SCALE, blend.intercept_.item())
    notes = msgspec.structs.replace(model.notes, trust=trust)
    return replace(model, notes=notes, trees={**model.trees, "community": community})


def _in_use(model: AccountModel) -> dict[str, Trees]:
    general = {n: model.trees[n].rescaled(model.notes.trust, 0) for n in PARTS if n in model.trees}
    return general | {"community": model.trees["community"]}


def _require(labels: Flags, fresh: Flags) -> None:
    bots, humans = int(labels.sum()), int((~labels).sum())
    if min(bots, humans) < FEWEST_OF_EACH:
        raise ModbotError(
            f"Retraining needs {FEWEST_OF_EACH} confirmed bots and {FEWEST_OF_EACH} confirmed "
            f"humans, and there are {bots} and {humans}. Label more accounts in the review queue."
        )
    if min(labels[fresh].sum(), (~labels[fresh]).sum()) < FEWEST_OF_EACH // 2:
        raise ModbotError(
            f"A fair comparison needs {FEWEST_OF_EACH // 2} bots and {FEWEST_OF_EACH // 2} humans "
            "labelled since the current model was trained. Label more in the review queue."
        )


def _wins(after: Floats, before: Floats, is_bot: Flags) -> bool:
    resamples = np.random.default_rng(0).integers(len(is_bot), size=(200, len(is_bot)))
    wins = [
        auc(after[rows], is_bot[rows]) > max(auc(before[rows], is_bot[rows]), _ABOVE_CHANCE)
        for rows in resamples
    ]
    return bool(np.mean(wins) >= _CONFIDENCE)

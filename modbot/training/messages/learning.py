"""Teaching the wording model a community's own messages, without unlearning the rest.

Ordinary messages are never stored, so it cannot be fitted afresh. Each weight is held near the
current one, the more firmly the more usual its feature is in ordinary talk. Verdicts
say only whether a message was harmful, so the model's other answers stay as they are.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score
from threadpoolctl import threadpool_limits

from modbot.detectors.messages.model import HARMFUL, Grams, WordingModel
from modbot.errors import ModbotError
from modbot.training.messages.corpus import examples_of, written_texts
from modbot.training.messages.fit import SPAM, Example, matrix
from modbot.units import count, utc_day

FEWEST = 5
FOLDS = 5
PENALTY = 0.03
USUAL_PENALTY = 20.0
# Model-written honest talk stands in for the ordinary messages, and one in this many is used.
HONEST_STEP = 8
# By how much the loss on held-out labels must fall.
CLEARLY_LOWER = 0.95


class Candidate(NamedTuple):
    model: WordingModel
    current_auc: float
    candidate_auc: float
    better: bool


def retrain(model: WordingModel, texts: Sequence[Grams], are_scams: Sequence[bool]) -> Candidate:
    own = list(
        {
            grams.tobytes(): Example(grams, "scam" if is_scam else "ordinary")
            for grams, is_scam in zip(texts, are_scams, strict=True)
        }.values()
    )
    if len(own) < FEWEST or not any(are_scams):
        raise ModbotError(
            f"Retraining needs {FEWEST} different labelled messages, with a scam among them. "
            f"There {'is' if len(own) == 1 else 'are'} {len(own)}."
        )
    honest = list(examples_of(text for text in written_texts() if text.label not in SPAM))
    Random(0).shuffle(own)
    examples = own + honest[::HONEST_STEP]
    held_out = np.empty(len(examples))
    for fold in range(FOLDS):
        taught = _taught(model, [x for n, x in enumerate(examples) if n % FOLDS != fold])
        held_out[fold::FOLDS] = [taught.odds(x.grams)["harm"] for x in examples[fold::FOLDS]]
    current = np.array([model.odds(example.grams)["harm"] for example in examples])
    is_scam = np.array([example.label == "scam" for example in examples])
    losses = [log_loss(is_scam, expit(scores)) for scores in (current, held_out)]
    alarms = [np.sum(scores[~is_scam] >= HARMFUL) for scores in (current, held_out)]
    scams = sum(example.label == "scam" for example in own)
    learned = f"{count(scams, 'scam')} and {count(len(own) - scams, 'ordinary message')}"
    card = model.card | {
        "summary": f"The scam wording model, retrained on {learned}. It holds no text.",
        "fitted_at": utc_day(time.time()),
    }
    return Candidate(
        replace(_taught(model, examples), card=card),
        float(roc_auc_score(is_scam, current)),
        float(roc_auc_score(is_scam, held_out)),
        better=bool(losses[1] < CLEARLY_LOWER * losses[0] and alarms[1] <= alarms[0]),
    )


def _taught(model: WordingModel, examples: Sequence[Example]) -> WordingModel:
    rows = matrix([example.grams for example in examples])
    start, touched = rows @ model.weights[:, 0] + model.biases[0], np.unique(rows.indices)
    rows, is_scam = rows[:, touched], np.array([example.label == "scam" for example in examples])
    penalty = PENALTY + USUAL_PENALTY * model.usual[touched]

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        odds = start + rows @ change
        total = np.sum(np.logaddexp(0, odds) - odds * is_scam) + np.sum(penalty * change**2) / 2
        return float(total), rows.T @ (expit(odds) - is_scam) + penalty * change

    weights = model.weights.copy()
    # On a busy machine, more threads make it many times slower.
    with threadpool_limits(1):
        weights[touched, 0] += minimize(loss, np.zeros(len(touched)), jac=True, method="L-BFGS-B").x
    return replace(model, weights=weights)

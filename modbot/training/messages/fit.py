"""A linear support vector machine for each of the wording model's questions."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from modbot.detectors.messages.model import (
    FEATURES,
    FIRST_SIGN,
    FIRST_WORD,
    QUESTIONS,
    Grams,
    WordingModel,
    values_of,
)
from modbot.units import utc_day

SPAM = ("scam", "sale", "advert")
# For each question, the labels that answer yes and those that answer no.
ANSWERS = {
    "harm": (("scam", "sale"), ("advert", "warning", "ordinary")),
    "sale": (("sale",), ("scam",)),
    "advert": (("advert",), ("warning", "ordinary")),
    "warning": (("warning",), (*SPAM, "ordinary")),
}
INVERSE_PENALTY = 1.5
# Plain talk is plentiful, and teaches less than talk that leads somewhere.
PLAIN_WEIGHT = 0.25
# How much more freely a rare feature, a word and a sign may take weight than a usual run.
RARITY_POWER, WORD_EMPHASIS, SIGN_EMPHASIS = 1.25, 2.2, 0.3
# A feature seen in fewer texts than this gets no weight, so no one text can be read back.
MIN_TEXTS = 2
# Ordinary texts beyond the margin change nothing. A fit on one in this many finds the others.
SAMPLE_STEP, MARGIN = 8, -1.0
# Turns margins into about the log-odds, with a margin of 0 at the point where wording alerts.
ODDS_PER_MARGIN, ODDS_AT_ZERO = 3.5, -0.5


class Example(NamedTuple):
    grams: Grams
    label: str
    weight: float = 1.0


def matrix(texts: Sequence[Grams]) -> "csr_array[np.float32]":
    starts = np.cumsum([0, *map(len, texts)], dtype=np.int32)
    values, columns = np.concatenate(list(map(values_of, texts))), np.concatenate(texts)
    return csr_array((values, columns.view(np.int32), starts), shape=(len(texts), FEATURES))


def fit(examples: Sequence[Example]) -> WordingModel:
    examples = list({example.grams.tobytes(): example for example in examples}.values())
    rows = matrix([example.grams for example in examples])
    labels = np.array([example.label for example in examples])
    worth = np.array([example.weight for example in examples])
    texts = np.bincount(rows.indices, minlength=FEATURES)
    emphasis = _emphasis(texts, len(examples))
    telling = (labels != "ordinary") | (worth > PLAIN_WEIGHT)
    sampled = telling | (np.arange(len(labels)) % SAMPLE_STEP == 0)
    weights = np.zeros((FEATURES, len(QUESTIONS)), np.float32)
    biases = np.zeros(len(QUESTIONS), np.float32)
    for column, question in enumerate(QUESTIONS):
        yes, no = (np.isin(labels, answers) for answers in ANSWERS[question])
        if question == "warning":
            # It is asked only of a text that leads somewhere or looks suspect.
            no &= telling
        taken = sampled & (yes | no)
        for _ in range(2):
            part = rows[taken]
            part.data *= emphasis[part.indices]
            machine = LinearSVC(C=INVERSE_PENALTY, dual=True, tol=0.1, random_state=0)
            machine.fit(part, yes[taken], worth[taken])
            found, bias = (machine.coef_[0] * emphasis).astype(np.float32), machine.intercept_[0]
            margins = rows @ found + bias
            taken = yes | (no & (margins > MARGIN - 0.1))
        weights[:, column] = (ODDS_PER_MARGIN * found).round(2)
        biases[column] = ODDS_PER_MARGIN * bias + ODDS_AT_ZERO
    spam = np.isin(labels, SPAM)
    usual = np.bincount(rows[~spam].indices, minlength=FEATURES) / np.sum(~spam)
    card = {
        "summary": "Linear classifiers on hashed letters and words, fitted on "
        f"{spam.sum():,} spam texts and {np.sum(~spam):,} honest ones. It holds no text.",
        "fitted_at": utc_day(time.time()),
    }
    return WordingModel(weights, biases, usual.round(4).astype(np.float32), card)


def _emphasis(texts: NDArray[np.intp], total: int) -> NDArray[np.float32]:
    """`texts` counts the texts that have each feature."""
    rarity = np.log((total + 5) / (texts + 5)) ** RARITY_POWER
    emphasis: NDArray[np.float32] = (rarity / np.average(rarity, weights=texts)).astype(np.float32)
    emphasis[FIRST_WORD:] *= WORD_EMPHASIS
    emphasis[FIRST_SIGN:] = SIGN_EMPHASIS
    emphasis[texts < MIN_TEXTS] = 0
    return emphasis

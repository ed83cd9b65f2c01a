"""Fitting a lexicon on single posts, each labelled as its account is."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from modbot.detectors.accounts.features import prose
from modbot.detectors.accounts.features.feature import Floats
from modbot.detectors.accounts.features.prose import SLOTS, Lexicon, hashed_runs, prose_features
from modbot.detectors.accounts.features.table import columns
from modbot.training.accounts.balance import one_class_sets
from modbot.training.accounts.folds import cross_validation
from modbot.training.accounts.samples import Samples

_COLUMNS = columns(feature.name for feature in prose.FEATURES)
# People with no bots beside them differ from the bots in year and topic too, so fewer of their
# posts are read.
_BACKGROUND_POSTS = 10
# The fewest accounts whose posts must share a slot for it to keep a weight.
_FEWEST_ACCOUNTS = 3
_ACCOUNTS_AT_ONCE = 100


def fit_lexicon(rows: Samples) -> Lexicon | None:
    rows = rows[rows.whole]
    if not rows.has_both_classes:
        return None
    beside_no_bots = np.isin(rows.dataset, one_class_sets(rows)) & ~rows.is_bot
    limits = np.where(beside_no_bots, _BACKGROUND_POSTS, prose.MOST_TEXTS)
    texts = [own[:limit] for own, limit in zip(rows.texts, limits, strict=True)]
    owner = np.repeat(np.arange(len(texts)), list(map(len, texts)))
    counts = _counts([text for own in texts for text in own])
    by_account = sparse.csr_array((np.ones(len(owner)), (owner, np.arange(len(owner))))) @ counts
    shared = np.bincount(by_account.indices, minlength=SLOTS) >= _FEWEST_ACCOUNTS
    rarity = np.log(len(owner) / (1 + np.bincount(counts.indices, minlength=SLOTS))) + 1
    rarity *= shared / rarity[counts.indices].mean()
    is_bot, weights = rows.is_bot[owner], np.bincount(owner)[owner] ** -0.5
    weights[is_bot] *= weights[~is_bot].sum() / weights[is_bot].sum()
    counts.data *= rarity[counts.indices]
    with threadpool_limits(1):
        fitted = LogisticRegression(C=6, tol=3e-4, max_iter=300)
        fitted.fit(counts, is_bot, sample_weight=weights / weights.mean())
    # Half precision is plenty, and halves the file.
    slopes = (fitted.coef_[0] * rarity).astype(np.float16).astype(np.float32)
    return Lexicon(slopes, np.asarray(fitted.intercept_[0]))


def _counts(texts: list[str]) -> sparse.csr_array:
    """Post by slot, scaled as `Lexicon.scores` scales them."""
    slots, lengths = hashed_runs(texts)
    sizes = lengths * len(slots)
    counts = sparse.csr_array(
        (
            np.repeat(lengths**-0.5, sizes),
            slots.T.ravel().astype(np.int32),
            np.r_[0, sizes.cumsum()],
        ),
        shape=(len(texts), SLOTS),
    )
    counts.sum_duplicates()
    return counts


def read_with(lexicon: Lexicon | None, rows: Samples) -> Floats:
    """The rows' table, with the lexicon's columns filled in."""
    table = rows.table.copy()
    worded = np.flatnonzero(list(map(len, rows.texts)) if lexicon else ())
    for some in np.array_split(worded, len(worded) // _ACCOUNTS_AT_ONCE + 1):
        if len(some):
            table[np.ix_(some, _COLUMNS)] = prose_features(rows.texts[some].tolist(), lexicon).T
    return table


def read_out_of_fold(rows: Samples) -> Samples:
    """A lexicon flatters the posts that it was fitted on, so each account is read by another."""
    table = rows.table.copy()
    for training, held in cross_validation(rows):
        table[held] = read_with(fit_lexicon(rows[training]), rows[held])
    return replace(rows, table=table)

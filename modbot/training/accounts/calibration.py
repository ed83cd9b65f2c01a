"""Turning a part's scores into weights that flag only a set share of unfamiliar people."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from modbot.detectors.accounts.conduct import FEWEST_POSTS, FULL_POSTS, may_be_reader
from modbot.detectors.accounts.evidence import profile_share
from modbot.detectors.accounts.features.feature import Floats, Indices
from modbot.detectors.accounts.features.table import Columns
from modbot.detectors.accounts.result import Policy
from modbot.detectors.accounts.scorers import Trees
from modbot.training.accounts.balance import one_class_sets
from modbot.training.accounts.folds import leave_out
from modbot.training.accounts.parts import accounts_for, fit_part, row_weights, views_for
from modbot.training.accounts.recipes import Recipe
from modbot.training.accounts.samples import Samples

# By part: the scale and shift that turn its score into a weight.
Calibration = dict[str, tuple[float, float]]
# With fewer people than this, a false-alarm rate near 1% cannot be measured.
_FEWEST_PEOPLE = 200
_THRESHOLD = Policy().threshold


def calibrate(
    name: str, recipe: Recipe, samples: Samples, folds: list[Trees], held: list[Indices]
) -> tuple[float, float]:
    """Platt scaling, then moved to the recipe's false alarms. `held` is each fold's accounts."""

    def held_out(rows: Samples) -> Floats:
        scores = np.empty(len(rows))
        for trees, accounts in zip(folds, held, strict=True):
            inside = np.isin(rows.account, accounts)
            scores[inside] = trees.score(rows.table[inside])
        return scores

    everyone = accounts_for(name, recipe, samples)
    rows = views_for(name, everyone)
    scores, weights = held_out(rows), row_weights(name, recipe, rows)
    # The views of one account are not independent evidence.
    weights *= len(np.unique(rows.account)) / len(rows)
    platt = LogisticRegression().fit(scores[:, None], rows.is_bot, sample_weight=weights)
    scale, shift = max(platt.coef_.item(), 0.0), platt.intercept_.item()

    # Each trial holds, for each row, the shift at which it would be flagged.
    if name == "prose":
        rows = everyone[everyone.whole & ~np.isin(everyone.dataset, one_class_sets(everyone))]
        count, weights = Columns(rows.table).prose_posts, np.ones(len(rows))
        needed = np.where(count < FEWEST_POSTS, np.inf, np.fmax(FULL_POSTS / count, 1) * _THRESHOLD)
        trials = [needed - scale * held_out(rows)]
    elif name == "profile":
        of = Columns(rows.table)
        needed = np.where(may_be_reader(of), np.inf, _THRESHOLD / profile_share(of))
        trials = [needed - scale * some for some in (scores, _unseen(recipe, rows, scores))]
    else:
        trials = [_THRESHOLD - scale * scores]
        if recipe.lift:
            weights *= rows.posts == rows.posts[~rows.is_bot & (weights > 0)].max()
    people = ~rows.is_bot & (weights > 0)
    if len(np.unique(rows.account[people])) < _FEWEST_PEOPLE:
        return scale, shift
    edges = [
        np.quantile(
            trial[people], recipe.false_alarms, weights=weights[people], method="inverted_cdf"
        )
        for trial in trials
    ]
    return scale, min(shift + recipe.lift, float(min(edges)) - 1e-6)


def _unseen(recipe: Recipe, rows: Samples, scores: Floats) -> Floats:
    """Each data set's profile scores from the other sets alone, where there are several."""
    scores = scores.copy()
    for dataset in rows.datasets if len(rows.datasets) >= 3 else ():
        training, held = leave_out(rows, dataset)
        if trees := fit_part("profile", recipe, rows[training]):
            scores[held] = trees.score(rows.table[held])
    return scores

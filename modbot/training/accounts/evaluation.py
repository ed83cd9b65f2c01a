"""Everything that `modbot evaluate accounts` reports, as rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec.structs import asdict

from modbot.detectors.accounts.features.feature import Floats
from modbot.detectors.accounts.features.table import COLUMN, FEATURES
from modbot.detectors.accounts.model import logit
from modbot.detectors.accounts.result import Policy
from modbot.training.accounts.audit import audit
from modbot.training.accounts.baselines import classic_columns, classic_forest
from modbot.training.accounts.comparison import cross_validated, unseen
from modbot.training.accounts.figures import figures
from modbot.training.accounts.fit import fit_checked, importances
from modbot.training.accounts.folds import cross_validation
from modbot.training.accounts.samples import Samples

Row = dict[str, Any]
ALL = "all"
BOTS_COSTS = (0.1, 0.2, 0.5, 1, 2, 5, 10)
SWEEPS = {"max_depth": (1, 2, 3, 5, 7, 10, 15), "min_samples_leaf": (1, 3, 6, 12, 25, 50)}
# The sweeps fit 52 forests, so they use a sample and smaller forests.
_SWEEP_ACCOUNTS, _SWEEP_TREES = 5000, 30


def evaluate(samples: Samples, platform: str) -> Iterator[Row]:
    """Each row's `figure` says what it is."""
    fitted = fit_checked(samples, platform)
    rows = samples[samples.whole]

    def row(figure: str, method: str, weights: Floats, of: Samples, **more: Any) -> Row:
        measured = figures(weights, of.is_bot, Policy(more.get("bots_cost", 1)))
        return {"figure": figure, "platform": platform, "method": method} | more | asdict(measured)

    held_out = cross_validated(samples, fitted.held_out)
    for name in [*rows.datasets, *([ALL] if len(rows.datasets) > 1 else [])]:
        inside = (rows.dataset == name) | (name == ALL)
        for method, weights in held_out.items():
            yield row("cross_validation", method, weights[inside], rows[inside], dataset=name)
    for name in rows.datasets:
        for method, weights in unseen(samples, name, platform, fitted.calibration).items():
            yield row("unseen_set", method, weights, rows[rows.dataset == name], dataset=name)
    for cost in BOTS_COSTS:
        for method, weights in held_out.items():
            yield row("bots_cost", method, weights, rows, bots_cost=cost)
    sample = _sweep_sample(rows)
    for setting, values in SWEEPS.items():
        for value in values:
            weights = _classic_weights(sample, {setting: value})
            yield row(setting, "classic", weights, sample, **{setting: value})
    shares = importances(fitted.parts, rows)
    for name in sorted(shares, key=lambda name: -shares[name]):
        about = {"feature": name, "words": FEATURES[COLUMN[name]].words, "share": shares[name]}
        yield {"figure": "importance", "platform": platform} | about
    for finding in audit(samples, platform):
        yield {"figure": "bias", "platform": platform} | asdict(finding)


def _sweep_sample(rows: Samples) -> Samples:
    order = np.random.default_rng(0).permutation(len(rows))
    sides = [order[rows.is_bot[order] == side][: _SWEEP_ACCOUNTS // 2] for side in (True, False)]
    return rows[np.concatenate(sides)]


def _classic_weights(rows: Samples, settings: dict[str, int]) -> Floats:
    table, weights = rows.table[:, classic_columns(rows)], np.empty(len(rows))
    for training, held in cross_validation(rows):
        forest = classic_forest(n_estimators=_SWEEP_TREES, **settings)
        forest.fit(table[training], rows.is_bot[training])
        weights[held] = logit(forest.predict_proba(table[held])[:, 1])
    return weights

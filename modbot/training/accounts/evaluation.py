"""Everything that `modbot evaluate accounts` reports, as rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec.structs import asdict

from modbot.detectors.accounts.evidence import applies
from modbot.detectors.accounts.features.feature import Floats
from modbot.detectors.accounts.features.table import COLUMN, FEATURES
from modbot.detectors.accounts.result import Policy
from modbot.training.accounts.audit import audit
from modbot.training.accounts.baselines import baseline_weights, classic_forest, votes
from modbot.training.accounts.default import fit_parts
from modbot.training.accounts.figures import figures
from modbot.training.accounts.fit import effect_shares, fit_checked
from modbot.training.accounts.folds import cross_validation, leave_out
from modbot.training.accounts.lexicon import read_with
from modbot.training.accounts.recipes import recipes_for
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

    held_out = {"default": fitted.held_out[samples.whole]}
    for training, held in cross_validation(rows):
        for method, weights in baseline_weights(rows[training], rows.table[held]).items():
            held_out.setdefault(method, np.empty(len(rows)))[held] = weights
    for name in [*rows.datasets, *([ALL] if len(rows.datasets) > 1 else [])]:
        inside = (rows.dataset == name) | (name == ALL)
        for method, weights in held_out.items():
            yield row("cross_validation", method, weights[inside], rows[inside], dataset=name)
    for name in rows.datasets:
        training, held = leave_out(samples, name)
        rest, unseen = samples[training], samples[held & samples.whole]
        if rest.has_both_classes:
            needed = [part for part in recipes_for(platform) if applies(part, unseen.table).any()]
            parts = fit_parts(rest, platform, needed).calibrated(fitted.calibration)
            others = baseline_weights(rest[rest.whole], unseen.table)
            for method, weights in {"default": parts.weigh(unseen), **others}.items():
                yield row("unseen_set", method, weights, unseen, dataset=name)
    for cost in BOTS_COSTS:
        for method, weights in held_out.items():
            yield row("bots_cost", method, weights, rows, bots_cost=cost)
    sample = _sweep_sample(rows)
    for setting, values in SWEEPS.items():
        for value in values:
            forest = classic_forest(n_estimators=_SWEEP_TREES, **{setting: value})
            weights = np.empty(len(sample))
            for training, held in cross_validation(sample):
                weights[held] = votes(forest, sample[training], sample.table[held])
            yield row(setting, "classic", weights, sample, **{setting: value})
    shares = effect_shares(fitted.parts.trees, read_with(fitted.parts.lexicon, rows))
    for name in sorted(shares, key=lambda name: -shares[name]):
        about = {"feature": name, "words": FEATURES[COLUMN[name]].words, "share": shares[name]}
        yield {"figure": "importance", "platform": platform} | about
    for finding in audit(samples, platform):
        yield {"figure": "bias", "platform": platform} | asdict(finding)


def _sweep_sample(rows: Samples) -> Samples:
    order = np.random.default_rng(0).permutation(len(rows))
    sides = [order[rows.is_bot[order] == side][: _SWEEP_ACCOUNTS // 2] for side in (True, False)]
    return rows[np.concatenate(sides)]

"""The default model: its parts, calibrated on accounts that they were not fitted on."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from modbot.detectors.accounts.doubt import conclude, grounds
from modbot.detectors.accounts.evidence import combine
from modbot.detectors.accounts.features.feature import Floats
from modbot.detectors.accounts.features.prose import Lexicon
from modbot.detectors.accounts.scorers import Trees
from modbot.training.accounts.calibration import Calibration, calibrate
from modbot.training.accounts.folds import cross_validation
from modbot.training.accounts.lexicon import fit_lexicon, read_out_of_fold, read_with
from modbot.training.accounts.parts import accounts_for, fit_part, views_for
from modbot.training.accounts.recipes import recipes_for
from modbot.training.accounts.samples import Samples


class Parts(NamedTuple):
    trees: dict[str, Trees]
    lexicon: Lexicon | None = None

    def calibrated(self, calibration: Calibration) -> "Parts":
        known = [name for name in self.trees if name in calibration]
        return self._replace(trees={n: self.trees[n].rescaled(*calibration[n]) for n in known})

    def weigh(self, rows: Samples) -> Floats:
        return weigh(self.trees, read_with(self.lexicon, rows))


class Fitted(NamedTuple):
    parts: Parts
    calibration: Calibration
    # For every row, from the parts of the fold that held it out. NaN where they could not judge.
    held_out: Floats
    # The calibrated parts of each split that `cross_validation` gives.
    folds: list[Parts]


def fit_parts(samples: Samples, platform: str, only: Iterable[str] | None = None) -> Parts:
    recipes, fitted, lexicon = recipes_for(platform), {}, None
    for name in recipes if only is None else only:
        rows = accounts_for(name, recipes[name], samples)
        if name == "prose" and (lexicon := fit_lexicon(rows)):
            rows = read_out_of_fold(rows)
        if trees := fit_part(name, recipes[name], views_for(name, rows)):
            fitted[name] = trees
    return Parts(fitted, lexicon)


def weigh(trees: Mapping[str, Trees], table: Floats) -> Floats:
    found = conclude(combine(trees, table), table)
    return np.where(found.judged, grounds(found), np.nan)


def fit_default(samples: Samples, platform: str, seed: int = 0) -> Fitted:
    splits, folds = list(cross_validation(samples, seed=seed)), []
    read = replace(samples, table=samples.table.copy())
    for training, held in splits:
        folds.append(fit_parts(samples[training], platform))
        read.table[held] = read_with(folds[-1].lexicon, samples[held])
    parts = fit_parts(samples, platform)
    held_accounts = [samples.account[held] for _, held in splits]
    calibration = {
        name: calibrate(name, recipe, read, [fold.trees[name] for fold in folds], held_accounts)
        for name, recipe in recipes_for(platform).items()
        if all(name in some.trees for some in (parts, *folds))
    }
    folds = [fold.calibrated(calibration) for fold in folds]
    held_out = np.full(len(samples), np.nan)
    for (_, held), fold in zip(splits, folds, strict=True):
        held_out[held] = weigh(fold.trees, read.table[held])
    return Fitted(parts.calibrated(calibration), calibration, held_out, folds)

"""The 2015 models, fitted on classic's features with no correction for how data was collected."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from modbot.detectors.accounts.features.feature import Floats, Indices
from modbot.detectors.accounts.features.table import columns
from modbot.detectors.accounts.model import logit
from modbot.detectors.accounts.scorers import Linear, Trees, signed_log
from modbot.training.accounts.export import from_forest
from modbot.training.accounts.parts import varies
from modbot.training.accounts.recipes import CLASSIC_FEATURES, CLASSIC_SETTINGS
from modbot.training.accounts.samples import Samples


def classic_columns(rows: Samples) -> Indices:
    every = columns(CLASSIC_FEATURES)
    useful = varies(rows.table[:, every])
    return every[useful] if useful.any() else every


def classic_forest(**settings: Any) -> Any:
    """Classes weigh alike, so that the base rate can be set afterwards, as for the default."""
    forest = RandomForestClassifier(class_weight="balanced", random_state=0, **CLASSIC_SETTINGS)
    return forest.set_params(**settings)


def baseline_weights(training: Samples, table: Floats) -> dict[str, Floats]:
    """By method, the weights that it gives the table's rows once it is fitted."""
    stump = DecisionTreeClassifier(max_depth=2, class_weight="balanced", random_state=0)
    return {
        "classic": votes(classic_forest(), training, table),
        "depth-2 tree": votes(stump, training, table),
        "logistic": fit_logistic(training).score(table),
    }


def votes(model: Any, training: Samples, table: Floats) -> Floats:
    read = classic_columns(training)
    model.fit(training.table[:, read], training.is_bot)
    return logit(model.predict_proba(table[:, read])[:, 1])


def fit_classic(rows: Samples) -> Trees:
    read = classic_columns(rows)
    return from_forest(classic_forest().fit(rows.table[:, read], rows.is_bot), read)


def fit_logistic(rows: Samples) -> Linear:
    read = classic_columns(rows)
    logs: Floats = signed_log(rows.table[:, read]).astype(float)
    known = np.maximum((~np.isnan(logs)).sum(axis=0), 1)
    centres = np.nansum(logs, axis=0) / known
    spreads = np.sqrt(np.nansum((logs - centres) ** 2, axis=0) / known)
    scaler = Linear(read, np.zeros(()), centres, 1 / np.maximum(spreads, 1e-6))
    model = LogisticRegression(C=1, class_weight="balanced", max_iter=1000)
    model.fit(scaler.explain(rows.table), rows.is_bot)
    slopes = scaler.slopes * model.coef_[0]
    return replace(scaler, bias=np.asarray(model.intercept_[0]), slopes=slopes)

"""A whole account model from labelled accounts."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

import numpy as np

from modbot.detectors.accounts.conventions import reading_for
from modbot.detectors.accounts.evidence import PARTS, applies
from modbot.detectors.accounts.features.feature import Floats
from modbot.detectors.accounts.features.table import FEATURES
from modbot.detectors.accounts.model import RULES, AccountModel, Notes
from modbot.detectors.accounts.record import Account
from modbot.detectors.accounts.scorers import Trees
from modbot.errors import ModbotError
from modbot.training.accounts.balance import balanced_weights
from modbot.training.accounts.baselines import fit_classic, fit_logistic
from modbot.training.accounts.default import Fitted, fit_default
from modbot.training.accounts.figures import figures
from modbot.training.accounts.lexicon import read_with
from modbot.training.accounts.parts import without
from modbot.training.accounts.recipes import LANGUAGE_MODEL_SETS
from modbot.training.accounts.samples import Samples, collect

FEWEST_OF_EACH = 10
_KEPT_BOTS, _KEPT_HUMANS = 1000, 3000


def fit(accounts: Iterable[Account], platform: str) -> AccountModel:
    """Fits on the labelled accounts of this platform."""
    samples = collect(accounts, platform)
    fitted = fit_checked(samples, platform)
    rows, held_out = samples[samples.whole], fitted.held_out[samples.whole]
    shares = balanced_weights(rows, by_length=False)
    judged, lexicon = ~np.isnan(held_out), fitted.parts.lexicon

    def kept(is_bot: bool, count: int) -> list[float]:
        chosen = _draw(shares * (judged & (rows.is_bot == is_bot)), count)
        return sorted(held_out[chosen].round(3).tolist())

    notes = Notes(
        platform,
        _card(rows, held_out),
        effect_shares(fitted.parts.trees, read_with(lexicon, rows[_draw(shares, 10_000)])),
        kept(True, _KEPT_BOTS),
        kept(False, _KEPT_HUMANS),
        reading=reading_for(platform),
        rules=RULES,
    )
    # The baselines stand for the methods of their day, so they are kept to the older kinds of bot.
    older = without(rows, rows.in_sets(LANGUAGE_MODEL_SETS))
    trees = {**fitted.parts.trees, "classic": fit_classic(older)}
    return AccountModel(notes, trees, fit_logistic(older), lexicon)


def fit_checked(samples: Samples, platform: str) -> Fitted:
    bots = int(samples.is_bot[samples.whole].sum())
    humans = int(samples.whole.sum()) - bots
    name = reading_for(platform).title
    if min(bots, humans) < FEWEST_OF_EACH:
        raise ModbotError(
            f"Too few labelled {name} accounts: found {bots} bots and {humans} humans, and need "
            f'{FEWEST_OF_EACH} of each. Give each account a "label" of "bot" or "human".'
        )
    fitted = fit_default(samples, platform)
    if not fitted.parts.trees:
        needed = "posts" if platform == "reddit" else "follower and post counts, or posts"
        raise ModbotError(
            f"The labelled {name} accounts hold too little to learn from. At least "
            f"{FEWEST_OF_EACH} bots and {FEWEST_OF_EACH} humans need {needed}, not all alike."
        )
    return fitted


def effect_shares(trees: Mapping[str, Trees], table: Floats) -> dict[str, float]:
    """How far each feature moves these rows' weights, as a share of all movement."""
    moved = np.zeros(len(FEATURES))
    for name, part in trees.items():
        rows = table[applies(name, table)] if name in PARTS else table
        moved[part.columns] += np.abs(part.explain(rows)).sum(axis=0)
    shares = (moved / (moved.sum() or 1)).tolist()
    return {f.name: round(share, 5) for f, share in zip(FEATURES, shares, strict=True) if share}


def _draw(shares: Floats, count: int) -> np.ndarray:
    size = min(count, int(np.count_nonzero(shares)))
    return np.random.default_rng(0).choice(len(shares), size, False, shares / shares.sum())


def _card(rows: Samples, held_out: Floats) -> dict[str, Any]:
    bots = int(rows.is_bot.sum())
    sets = {name: rows.dataset == name for name in rows.datasets}
    results = [f"{name}: {figures(held_out[its], rows.is_bot[its])}" for name, its in sets.items()]
    return {
        "fitted_at": datetime.now(UTC).date().isoformat(),
        "summary": f"Boosted trees fitted on {bots:,} bots and {len(rows) - bots:,} humans.",
        "cross_validation": results,
    }

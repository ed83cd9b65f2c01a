"""Profiles alone, with each training set left out in turn, beside the classic forest.

"At 2%" is the share of a set's bots above the weight that flags 2% of its people. The verdicts are
at default settings, with one scale and shift that were calibrated on all the sets.
"""

from dataclasses import replace

import msgspec

from benchmarks.account_sets import accounts, bundled, found_at_2_percent, show_verdicts
from modbot.detectors.accounts.evidence import applies, combine
from modbot.training.accounts.baselines import classic_forest, votes
from modbot.training.accounts.default import fit_default, fit_parts
from modbot.training.accounts.figures import auc
from modbot.training.accounts.folds import leave_out
from modbot.training.accounts.samples import collect


def main():
    everyone = [
        msgspec.structs.replace(account, posts=[])
        for pattern in ("c*", "human-*", "nyu-*")
        for account in accounts("x/train", pattern)
    ]
    rows = collect(everyone, "x")
    rows = rows[applies("profile", rows.table)]
    calibration = fit_default(rows, "x").calibration
    for name in rows.datasets:
        training, held = (rows[some] for some in leave_out(rows, name))
        trees = fit_parts(training, "x", ["profile"]).calibrated(calibration).trees
        print(f"{name}: {held.is_bot.sum():,} bots, {(~held.is_bot).sum():,} humans")
        for method, weights in (
            ("default", combine(trees, held.table).weights),
            ("classic", votes(classic_forest(), training, held.table)),
        ):
            found = found_at_2_percent(weights[held.is_bot], weights[~held.is_bot])
            print(f"  {method}: AUC {auc(weights, held.is_bot):.3f}, at 2% {found:.1%}")
        show_verdicts(
            replace(bundled("x"), trees=trees), [a for a in everyone if a.dataset == name]
        )


if __name__ == "__main__":
    main()

"""Ranking errors (1 - AUC) on a community's held-out accounts, before and after 200 labels.

Each community is left out of the starting model. Figures are medians over five seeds.
"""

from dataclasses import replace
from itertools import chain

import numpy as np

from benchmarks.account_sets import accounts, bundled
from modbot.detectors.accounts.doubt import grounds
from modbot.detectors.accounts.features.table import pack
from modbot.detectors.accounts.result import Policy
from modbot.detectors.accounts.review import review_order
from modbot.training.accounts.default import fit_parts
from modbot.training.accounts.figures import auc
from modbot.training.accounts.folds import leave_out
from modbot.training.accounts.learning import retrain
from modbot.training.accounts.samples import collect

COMMUNITIES = ("botometer-feedback-2019", "cresci-stock-2018", "caverlee-2011")
LABELS, SEEDS, MOST_ACCOUNTS = 200, 5, 5000
# The way of choosing accounts, and how many of their labels are wrong.
TRIALS = {
    "review queue": (True, 0),
    "random": (False, 0),
    "queue, 20 wrong": (True, 20),
    "queue, half wrong": (True, 100),
}


def trial(model, pool, held_out, queued, wrong, seed):
    random, blobs = np.random.default_rng(seed), pack(pool.table)
    if queued:
        queue = review_order(grounds(model.weigh(blobs)), Policy(), LABELS, seed)
        chosen = [index for index, _ in queue]
    else:
        chosen = random.permutation(len(pool))[:LABELS]
    labels = pool.is_bot[chosen]
    labels[random.permutation(LABELS)[:wrong]] ^= True
    candidate = retrain(model, [blobs[index] for index in chosen], labels.tolist())
    return errors(candidate.model, held_out), candidate.better


def errors(model, rows):
    return 1 - auc(model.explain(rows.table).weights, rows.is_bot)


def run(samples):
    ratios = {name: [] for name in TRIALS}
    for community in COMMUNITIES:
        training, held = leave_out(samples, community)
        rest = samples[training & (samples.dataset != COMMUNITIES[0])]
        rows = samples[held & samples.whole]
        needed = ["profile", "text", "rhythm"] if rows.posts.any() else ["profile"]
        model = replace(bundled("x"), trees=fit_parts(rest, "x", needed).trees)
        order = np.random.default_rng(0).permutation(len(rows))[:MOST_ACCOUNTS]
        pool, held_out = (rows[part] for part in np.split(order, [len(order) * 3 // 5]))
        before = errors(model, held_out)
        print(f"{community}: {before:.3f} before, on {len(held_out):,} held-out accounts")
        for name, way in TRIALS.items():
            trials = [trial(model, pool, held_out, *way, seed) for seed in range(SEEDS)]
            after, offered = map(np.array, zip(*trials, strict=True))
            ratios[name].append(np.median(after) / before)
            print(
                f"  {name:<20}{np.median(after):.3f} ({ratios[name][-1]:.2f} of before); offered "
                f"{offered.sum()} of {SEEDS} times, {(offered & (after > before)).sum()} worse",
                flush=True,
            )
    print("Median:", ", ".join(f"{name} {np.median(r):.2f}" for name, r in ratios.items()))


def main():
    run(collect(chain(accounts("x/train"), accounts("x/test", COMMUNITIES[0])), "x"))


if __name__ == "__main__":
    main()

"""Accuracy out of fold: every training set, and staged buying. Takes about twenty minutes.

Precision is at 10% bots. Accuracy is with even classes and an even base rate.
"""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain

import msgspec
import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.account_buying import staged_buying
from benchmarks.account_sets import accounts, bundled, show, weights_of
from modbot.detectors.accounts.record import Account, Post
from modbot.training.accounts.audit import audit
from modbot.training.accounts.baselines import baseline_weights
from modbot.training.accounts.bundle import with_prose_of
from modbot.training.accounts.default import fit_default, fit_parts
from modbot.training.accounts.figures import figures
from modbot.training.accounts.folds import cross_validation, leave_out
from modbot.training.accounts.samples import collect
from modbot.training.accounts.written_replies import reply_bots

PAN = ("pan-2019-en", "pan-2019-es")
# Bots whose words have this cosine similarity are taken for one campaign.
NEAR_IDENTICAL = 0.5
SPLITS = 5
# Reddit's other sets are for testing only.
TRAINING = "[ruv]*"


def numbers(folder, pattern="*"):
    """By id, the number that `collect` gives each account."""
    return {key: n for n, key in enumerate(dict.fromkeys(a.id for a in accounts(folder, pattern)))}


def with_parts(model, parts):
    return replace(model, trees=parts.trees, lexicon=parts.lexicon)


def fold_models(samples, fitted, platform, seed=0):
    """By account number, a model that was not fitted on the account."""
    base, models = bundled(platform), {}
    for (_, held), parts in zip(cross_validation(samples, seed=seed), fitted.folds, strict=True):
        models |= dict.fromkeys(samples.account[held].tolist(), with_parts(base, parts))
    return models


def campaigns(samples, number):
    bots = [account for account in accounts("x/train", "pan-*") if account.label == "bot"]
    words = TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(
        " ".join(post.text for post in bot.posts) for bot in bots
    )
    _, cluster = connected_components(words @ words.T > NEAR_IDENTICAL, directed=False)
    sizes = Counter(cluster.tolist())
    print(f"  {len(bots):,} bots form {len(sizes):,} groups; the largest has {max(sizes.values())}")
    group = np.arange(len(number))
    group[[number[bot.id] for bot in bots]] = len(number) + cluster
    return group[samples.account]


def pan(samples, default, groups=None):
    """The default learns from every training set, as bundled; the baselines from PAN alone."""
    inside, weights = np.isin(samples.dataset, PAN), {"default": default}
    for training, held in cross_validation(samples, groups):
        rows = samples.table[held & inside]
        for name, values in baseline_weights(
            samples[training & inside & samples.whole], rows
        ).items():
            weights.setdefault(name, np.zeros(len(samples)))[held & inside] = values
    for name in PAN:
        rows = (samples.dataset == name) & samples.whole
        for method, values in weights.items():
            show(name, method, figures(values[rows], samples.is_bot[rows]))
    for posts in (10, 20):
        rows = inside & (samples.posts == posts)
        show(f"both, from {posts} posts", "default", figures(default[rows], samples.is_bot[rows]))


def untagged(account):
    posts = [msgspec.structs.replace(p, text=re.sub(r" ?#\w+", "", p.text)) for p in account.posts]
    return msgspec.structs.replace(account, posts=posts)


def today(samples, fitted, model_for):
    print("Bot or Not 2024, 4-fold cross-validation")
    both = list(accounts("x/train", "botornot-*"))
    is_bot = np.array([account.label == "bot" for account in both])
    for name, change in (("as collected", lambda a: a), ("hashtags removed", untagged)):
        weights = np.concatenate([weights_of(model_for(a), [change(a)]) for a in both])
        show(name, "default", figures(weights, is_bot))
        judged = ~np.isnan(weights)
        show("  unknown left out", "default", figures(weights[judged], is_bot[judged]))
    print("Bot or Not 2024, with the language's set left out")
    for name in sorted({account.dataset for account in both}):
        rest = samples[leave_out(samples, name)[0] & (samples.posts > 0)]
        parts = fit_parts(rest, "x", ["text", "rhythm", "prose"]).calibrated(fitted.calibration)
        held = [account for account in both if account.dataset == name]
        weights = weights_of(with_parts(bundled("x"), parts), held)
        show(name, "default", figures(weights, np.array([a.label == "bot" for a in held])))


def x(samples, fitted):
    number, models = numbers("x/train"), fold_models(samples, fitted, "x")
    today(samples, fitted, lambda account: models[number[account.id]])
    staged_buying(lambda account: models[number[account.id]])
    print("PAN 2019, 4-fold cross-validation")
    pan(samples, fitted.held_out)
    print("PAN 2019, with near-identical bots in one fold")
    groups, default = campaigns(samples, number), np.zeros(len(samples))
    for training, held in cross_validation(samples, groups):
        parts = fit_parts(samples[training], "x", ["text"]).calibrated(fitted.calibration)
        default[held] = parts.weigh(samples[held])
    pan(samples, default, groups)


def reddit(samples):
    print("Reddit, from the text of at most 25 comments; unknown counts as not found")
    number, everyone, rates = numbers("reddit", TRAINING), list(accounts("reddit", "[uv]*")), []
    is_bot = np.array([account.label == "bot" for account in everyone])
    nameless = [
        Account("reddit", a.id, posts=[Post(p.text) for p in a.posts[:25]]) for a in everyone
    ]
    for seed in range(SPLITS):
        fitted = fit_default(samples, "reddit", seed)
        models = fold_models(samples, fitted, "reddit", seed)
        rates.append([])
        for name, shown in (("text", nameless), ("whole records", everyone)):
            weights = np.empty(len(shown))
            for model in set(models.values()):
                held = [n for n, a in enumerate(shown) if models[number[a.id]] is model]
                complete = with_prose_of(bundled("x"), model)
                weights[held] = weights_of(complete, [shown[n] for n in held])
            show(f"split {seed + 1}, {name}", "default", measured := figures(weights, is_bot))
            rates[-1] += [measured.recall, measured.false_alarms]
    said = "  mean: finds {:.1%} and flags {:.2%} from text; {:.1%} and {:.2%} from whole records"
    print(said.format(*np.mean(rates, axis=0)))
    findings = [f for f in audit(samples, "reddit") if f.reaches_model]
    print(f"  bias that reaches the model: {msgspec.to_builtins(findings) or 'none'}")


def main():
    reddit(collect(accounts("reddit", TRAINING), "reddit"))
    samples = collect(chain(accounts("x/train"), reply_bots("x")), "x")
    x(samples, fit_default(samples, "x"))


if __name__ == "__main__":
    main()

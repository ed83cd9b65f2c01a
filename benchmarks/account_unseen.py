"""The bundled models on accounts that nothing was fitted on.

Accounts whose id or handle is also in the training sets are left out. Precision is at 10% bots.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from random import Random

import msgspec
import numpy as np

from benchmarks.account_sets import (
    PROGRAMS,
    accounts,
    bundled,
    found_at_2_percent,
    show,
    show_verdicts,
    weights_of,
)
from modbot.detectors.accounts.detector import judge
from modbot.detectors.accounts.features.posts import originals
from modbot.detectors.accounts.record import Account, Post
from modbot.detectors.accounts.result import Policy
from modbot.training.accounts.figures import auc, figures

BOUGHT = "vendor-purchased-2019"
# The test sets that hold profiles alone, as that one does.
PROFILE_SETS = ("botometer-feedback-2019", "twibot-20-experts")


def names(account):
    return {account.id.lower(), "@" + account.handle.lower().lstrip("@")}


def unseen_sets():
    test = [a for a in accounts("x/test") if a.label and a.dataset != "ai-replies-2026"]
    seen = {name for account in accounts("x/train") for name in names(account)}
    fresh = [account for account in test if not names(account) & seen]
    print(f"{len(test) - len(fresh)} accounts are left out")
    return {name: [a for a in fresh if a.dataset == name] for name in {a.dataset for a in fresh}}


def labelled_sets(model, sets):
    for dataset, some in sorted(sets.items()):
        is_bot = np.array([account.label == "bot" for account in some])
        print(f"{dataset}: {is_bot.sum()} bots, {(~is_bot).sum()} humans")
        for method in ("default", "classic", "logistic"):
            show("", method, figures(weights_of(model, some, method), is_bot))
        show_verdicts(model, some)


def chances(program, method, some):
    """Each `p_bot`, at a `bots_cost` so high that no doubt withholds it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "accounts.jsonl"
        path.write_bytes(msgspec.json.Encoder().encode_lines(some))
        command = [program, "scan", "--json", "--model", method, "--bots-cost", "1000", path]
        home = os.environ | {"MODBOT_HOME": str(Path(folder) / "home")}
        rows = subprocess.run(command, env=home, capture_output=True, check=True).stdout
    return np.array([json.loads(row)["p_bot"] or 0 for row in rows.splitlines()])


def bought_followers(sets):
    people = [a for name in PROFILE_SETS for a in sets[name] if a.label == "human"]
    print(f"{BOUGHT}, at the threshold that flags 2% of {len(people)} people")
    for name, program in PROGRAMS.items():
        for method in ("default", "classic", "logistic"):
            humans, bots = np.split(chances(program, method, people + sets[BOUGHT]), [len(people)])
            print(f"  {name}, {method}: finds {found_at_2_percent(bots, humans):.1%}")


def of_2026(model):
    unlabelled = list(accounts("x/test", "botornot-2026*"))
    results = judge(model, unlabelled, Policy())
    flagged = sum(result.verdict == "bot" for result in results)
    print(f"botornot-2026-unlabelled: flags {flagged} of {len(results)}")

    replies = [
        post.text for a in accounts("x/test", "ai-replies*") for post in a.posts if post.text
    ]
    others = [post.text for account in unlabelled for post in originals(account.posts)]
    area = auc(
        model.lexicon.scores(replies + others), np.arange(len(replies + others)) < len(replies)
    )
    print(f"ai-replies-2026: AUC {area:.3f} for one reply, against the unlabelled set's posts")
    Random(0).shuffle(replies)
    for size in (10, 20):
        # Synthetic: the set has one reply from each account, and these timelines have no times.
        groups = zip(*[iter(replies)] * size, strict=False)
        made = [Account("x", "made", posts=[Post(text) for text in group]) for group in groups]
        found = np.mean(weights_of(model, made) > Policy().threshold)
        print(f"  finds {found:.0%} of {len(made)} timelines made of {size} such replies")


def main():
    model, sets = bundled("x"), unseen_sets()
    bought_followers(sets)
    labelled_sets(model, sets)
    of_2026(model)


if __name__ == "__main__":
    main()

"""The labelled account sets in the data folder, and what the account benchmarks share."""

import os
import sys
from importlib.resources import files
from pathlib import Path

import numpy as np

from benchmarks.data import DATA
from modbot.detectors.accounts.detector import judge
from modbot.detectors.accounts.result import Policy
from modbot.files.reader import read_accounts
from modbot.model_files.accounts import load_account_model

# To compare with another release, set MODBOT_EARLIER to its `modbot` program.
PROGRAMS = {"modbot": Path(sys.executable).with_name("modbot")}
if earlier := os.environ.get("MODBOT_EARLIER"):
    PROGRAMS["earlier release"] = Path(earlier)


def bundled(platform):
    return load_account_model(files("modbot.models") / platform)


def accounts(folder, pattern="*"):
    paths = sorted((DATA / folder).glob(f"{pattern}.jsonl.gz"))
    if not paths:
        raise SystemExit(f"There is no {folder} in the data folder. Set MODBOT_DATA.")
    return read_accounts(paths)


def show(name, method, measured):
    def within(measure):
        low, high = getattr(measured, f"{measure}_interval")
        return f"{getattr(measured, measure):.3f} [{low:.3f}, {high:.3f}]"

    print(
        f"  {name:<26}{method:<14}AUC {within('auc')}  accuracy {measured.accuracy:.3f}  "
        f"precision {within('precision')}  recall {within('recall')}  "
        f"false alarms {within('false_alarms')}".replace("nan [nan, nan]", "-"),
        flush=True,
    )


def weights_of(model, some, method="default"):
    """NaN where the verdict is unknown."""
    return np.array([result.weight for result in judge(model, some, Policy(), method)], float)


def found_at_2_percent(bots, people):
    return np.mean(bots > np.quantile(people, 0.98))


def show_verdicts(model, some):
    is_bot = np.array([account.label == "bot" for account in some])
    for cost in (1, 2):
        verdicts = np.array([result.verdict for result in judge(model, some, Policy(cost))])
        counts = (
            f"{verdict}: {(verdicts[is_bot] == verdict).sum()} bots and "
            f"{(verdicts[~is_bot] == verdict).sum()} humans"
            for verdict in ("bot", "unknown")
        )
        print(f"  at bots_cost {cost}, {'; '.join(counts)}", flush=True)

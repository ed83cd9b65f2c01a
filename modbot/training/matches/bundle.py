"""Rebuilds the bundled model: python -m modbot.training.matches.bundle DATA_FOLDER OUT_FOLDER"""

import sys
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from modbot.detectors.matches.baseline import Baseline
from modbot.detectors.matches.eligibility import NORMAL
from modbot.detectors.matches.measures import BARS
from modbot.detectors.matches.model import MatchModel
from modbot.detectors.matches.record import Match
from modbot.files.reader import read_matches
from modbot.model_files.matches import save_match_model
from modbot.training.matches.fit import fit, fit_baseline, fit_classic, samples

# Every nth match of each set. Recent public games count most; older and professional ones
# widen the baseline, so that it is safe on any year until the feed has narrowed it.
STRIDES = {
    "feed-2024": 1,
    "ranked-2024": 1,
    "top-2026": 1,
    "feed-2019": 1,
    "histories-2017": 1,
    "pro-2018-2025": 6,
    "ranked-2015": 8,
    "ranked-2014": 40,
}


def read_set(data: Path, name: str) -> list[Match]:
    return list(read_matches([data / f"matches/{name}.jsonl.gz"]))


def fit_from_nothing(matches: Iterable[Match]) -> MatchModel:
    """Fits the normal mode first, for the others to borrow from."""
    matches = list(matches)
    normal = samples(matches)[NORMAL]
    rough = Baseline([0.0] * len(BARS), [0.3] * len(BARS), leniency=0.0, weight=0.0)
    start = MatchModel({NORMAL: fit_classic(normal)}, {NORMAL: fit_baseline(normal, rough)}, {})
    return fit(matches, start)


def bundle(data: Path) -> MatchModel:
    model = fit_from_nothing(
        match for name, stride in STRIDES.items() for match in read_set(data, name)[::stride]
    )
    model.card["notes"] = "\n" + (files("modbot.training.matches") / "card.md").read_text("utf-8")
    return model


if __name__ == "__main__":
    data_folder, out_folder = map(Path, sys.argv[1:])
    save_match_model(bundle(data_folder), out_folder)

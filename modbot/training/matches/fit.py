"""Fits the match model: the classic Gaussian and the default baseline of each mode."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import islice

import numpy as np
from msgspec.structs import replace

from modbot.detectors.matches.baseline import LENIENCY_RANGE, SPREAD_INERTIA, Baseline
from modbot.detectors.matches.classic import Gaussian, classic_features
from modbot.detectors.matches.measures import NARROWEST_SPREADS, measure
from modbot.detectors.matches.model import MatchModel
from modbot.detectors.matches.record import Match
from modbot.detectors.matches.result import DEFAULT_CUTOFF, POINTS_PER_SPREAD
from modbot.detectors.matches.scoring import score
from modbot.detectors.matches.table import Floats, Table, tabulate
from modbot.errors import ModbotError

FALSE_ALARMS = 0.005
FEWEST_MATCHES = 24
# With fewer, a 50 by 50 covariance borrows its correlations, and a 0.5% tail is not estimated.
FEWEST_FOR_COVARIANCE = 150
FEWEST_FOR_TAIL = 5000
# Low, so that the live feed soon outweighs the fitted matches.
STARTING_WEIGHT = 200.0
_CHUNK = 5000


def samples(matches: Iterable[Match]) -> dict[str, Table]:
    """By mode, the matches that were played to the end."""
    parts: dict[str, list[tuple[Floats, Floats, Floats]]] = defaultdict(list)
    stream = iter(matches)
    while chunk := list(islice(stream, _CHUNK)):
        table = tabulate(chunk)
        for mode in dict.fromkeys(table.modes):
            rows = (np.array(table.modes) == mode) & table.complete & ~table.abandoned
            parts[mode].append((table.stats[..., rows], table.minutes[rows], table.started[rows]))
    tables = {}
    for mode, each in parts.items():
        stats, minutes, started = (np.concatenate(part, -1) for part in zip(*each, strict=True))
        yes = np.ones(len(minutes), dtype=bool)
        tables[mode] = Table([], {}, [mode] * len(yes), stats, minutes, yes, ~yes, started, yes)
    return tables


def fit(matches: Iterable[Match], start: MatchModel) -> MatchModel:
    """A model of these matches. Modes with too few of them stay as they are in `start`."""
    found = samples(matches)
    usable = {mode: each for mode, each in found.items() if len(each) >= FEWEST_MATCHES}
    if not usable:
        raise ModbotError(
            f"Training needs at least {FEWEST_MATCHES} eligible matches of one mode, "
            f"and found {max(map(len, found.values()), default=0)}. Give it more matches."
        )
    classic, baselines = dict(start.classic), dict(start.baselines)
    for mode, sample in usable.items():
        classic[mode] = fit_classic(sample, start.classic_for(mode))
        baselines[mode] = fit_baseline(sample, start.baseline_for(mode))
    counts = {mode: len(sample) for mode, sample in usable.items()}
    summary = " and ".join(f"{count:,} {mode}" for mode, count in counts.items())
    kept = ", ".join(mode for mode in baselines if mode not in usable)
    card = {
        "fitted_at": datetime.now(UTC).date().isoformat(),
        "summary": f"Describes {summary} matches." + (f" Not refitted: {kept}." if kept else ""),
        "matches": counts,
    }
    return MatchModel(classic, baselines, card)


def fit_classic(sample: Table, lender: Gaussian | None = None) -> Gaussian:
    """Maximum likelihood, untrimmed, or the lender's correlations where that has no answer."""
    features = classic_features(sample.stats)
    if len(np.unique(features, axis=0)) < FEWEST_MATCHES:
        raise ModbotError(
            f"The {sample.modes[0]} matches are too alike to train on. "
            "Give it different matches, not copies of a few."
        )
    covariance = np.cov(features, rowvar=False, bias=True)
    singular = np.linalg.matrix_rank(covariance) < len(covariance)
    if lender and (singular or len(sample) < FEWEST_FOR_COVARIANCE):
        scale = np.maximum(0.1, np.sqrt(covariance.diagonal() / lender.covariance.diagonal()))
        covariance = lender.covariance * np.outer(scale, scale)
    return Gaussian(features.mean(axis=0), covariance)


def fit_baseline(sample: Table, start: Baseline) -> Baseline:
    """Means and spreads of the matches that are not flagged, found by starting from medians."""
    columns = [values[~np.isnan(values)] for values in measure(sample).values]
    medians = [
        float(np.median(values)) if len(values) else fallback
        for values, fallback in zip(columns, start.mean, strict=True)
    ]
    baseline = Baseline(medians, start.spread, start.leniency, min(len(sample), STARTING_WEIGHT))
    for _ in range(4):
        scored = score(sample, {sample.modes[0]: baseline})
        ordinary = scored.clean & (scored.scores >= DEFAULT_CUTOFF)
        mean, spread = list(baseline.mean), list(start.spread)
        for at, values in enumerate(scored.measured.values[:, ordinary]):
            if len(known := values[~np.isnan(values)]):
                mean[at] = float(known.mean())
                squares = known.var() * len(known) + start.spread[at] ** 2 * SPREAD_INERTIA
                variance = squares / (len(known) - 1 + SPREAD_INERTIA)
                spread[at] = float(max(NARROWEST_SPREADS[at], variance**0.5))
        baseline = replace(baseline, mean=mean, spread=spread)
    if len(sample) < FEWEST_FOR_TAIL:
        return baseline
    scores = score(sample, {sample.modes[0]: baseline}).scores
    edge = np.quantile(scores, FALSE_ALARMS)
    leniency = baseline.leniency + (DEFAULT_CUTOFF - edge) / POINTS_PER_SPREAD
    return replace(baseline, leniency=float(np.clip(leniency, *LENIENCY_RANGE)))

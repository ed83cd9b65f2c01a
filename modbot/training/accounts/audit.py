"""Finds ways in which the collection of a data set, not behaviour, gives the label away."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Literal

import numpy as np
from msgspec import Struct

from modbot.detectors.accounts.features.feature import Flags, Floats
from modbot.detectors.accounts.features.table import COLUMN, FEATURES, Columns
from modbot.training.accounts.balance import one_class_sets
from modbot.training.accounts.recipes import recipes_for
from modbot.training.accounts.samples import DATES, MARKS, Samples

# The share of accounts, with even classes, that one threshold must label rightly.
TELLING_VALUE, TELLING_DATE = 0.95, 0.85
_FEWEST = 10
_FIELDS = {
    "followers": "The follower count",
    "statuses": "The post count",
    "likes": "The count of likes",
    "listed": "The count of lists",
    "age": "The account's age",
    "handle_length": "The handle",
    "bio_length": "The description",
    "texts": "Post text",
    "timed_posts": "A usable run of post times",
    "mean_reposted": "The repost count",
}
_LENGTHS = {"texts", "timed_posts"}
# An edge is a jump of this factor between two neighbouring slices, each 4% wide.
_JUMP, _SLICE = 3.0, 0.04


class Finding(Struct):
    dataset: str
    kind: Literal["threshold", "edge", "missing", "date"]
    subject: str
    message: str
    # False where the default model cannot see it, or fitting evens it out.
    reaches_model: bool
    value: float | None = None


def audit(samples: Samples, platform: str) -> list[Finding]:
    read = {name for recipe in recipes_for(platform).values() for name in recipe.leans}
    read -= _LENGTHS
    return [
        finding
        for name, rows in comparisons(samples)
        for finding in (
            *_thresholds(name, rows, read),
            *_edges(name, rows),
            *_missing(name, rows),
            *_dates(name, rows),
        )
    ]


def comparisons(samples: Samples) -> Iterator[tuple[str, Samples]]:
    """Each data set, with those that hold one class taken together."""
    rows = samples[samples.whole]
    pooled = one_class_sets(rows)
    for names in [*([name] for name in rows.datasets if name not in pooled), pooled]:
        part = rows[np.isin(rows.dataset, names)]
        if min(part.is_bot.sum(), (~part.is_bot).sum()) >= _FEWEST:
            yield " + ".join(names), part


def _best_threshold(values: Floats, is_bot: Flags) -> tuple[float, float]:
    """The accuracy of the best single cut, and the cut."""
    known = ~np.isnan(values)
    bots, humans = np.sort(values[known & is_bot]), np.sort(values[known & ~is_bot])
    if len(bots) * 2 < is_bot.sum() or len(humans) * 2 < (~is_bot).sum():
        return 0.0, 0.0
    cuts = np.unique(values[known])
    under = [np.searchsorted(side, cuts, "right") / len(side) for side in (bots, humans)]
    gaps = np.abs(under[0] - under[1])
    return (1 + float(gaps.max())) / 2, float(cuts[gaps.argmax()])


def _thresholds(dataset: str, rows: Samples, read: set[str]) -> Iterator[Finding]:
    for feature, values in zip(FEATURES, rows.table.T, strict=True):
        accuracy, cut = _best_threshold(values, rows.is_bot)
        if accuracy >= TELLING_VALUE:
            message = f"{feature.words}: one cut at {cut:.3g} labels {accuracy:.0%} rightly."
            yield Finding(dataset, "threshold", feature.name, message, feature.name in read, cut)


def _dates(dataset: str, rows: Samples) -> Iterator[Finding]:
    for name, days in zip(DATES, rows.traces.T, strict=False):
        accuracy, cut = _best_threshold(days, rows.is_bot)
        if accuracy >= TELLING_DATE:
            day = datetime.fromtimestamp(cut * 86400, UTC).date()
            message = f"{name}: one cut at {day} labels {accuracy:.0%} rightly."
            # Rates by age carry the creation date into the model.
            aged = name == DATES[0] and not np.isnan(rows.table[:, COLUMN["age"]]).all()
            yield Finding(dataset, "date", name, message, aged)


def _missing(dataset: str, rows: Samples) -> Iterator[Finding]:
    fields = {words: rows.table[:, COLUMN[name]] for name, words in _FIELDS.items()}
    for name, values in (fields | dict(zip(DATES + MARKS, rows.traces.T, strict=True))).items():
        bots, humans = (float(np.mean(~np.isnan(values[s]))) for s in (rows.is_bot, ~rows.is_bot))
        low, high = sorted([bots, humans])
        if high - low >= 0.1 and (low < high / 10 or 1 - high < (1 - low) / 10):
            message = f"{name} is there for {bots:.0%} of bots and {humans:.0%} of humans."
            # On X, line breaks and quotes are read as style; on Reddit they are removed first.
            styled = name in MARKS[3:5] and np.nanmax(rows.table[:, COLUMN["with_newline"]]) > 0
            yield Finding(dataset, "missing", name, message, bool(styled))


def _edges(dataset: str, rows: Samples) -> Iterator[Finding]:
    of = Columns(rows.table)
    # Small counts take few values, and the steps between those would pass for edges.
    large = Columns(np.where(rows.table >= 100, rows.table, np.nan))
    measures = {
        "Followers": large.followers,
        "Accounts followed": large.friends,
        "Posts ever made": large.statuses,
        "Followers per account followed": of.followers / large.friends,
    }
    for name, values in measures.items():
        for label, side in (("bots", rows.is_bot), ("humans", ~rows.is_bot)):
            if edge := _sharpest_edge(np.log(np.sort(values[side & (values > 0)]))):
                at, below, above = edge
                message = (
                    f"{name} has an edge at {at:,.{0 if at >= 100 else 2}f}: {below:,} {label} lie "
                    f"just under it and {above:,} just over. A filter, a platform limit or one "
                    "campaign shaped this set."
                )
                yield Finding(dataset, "edge", name, message, True, at)


def _sharpest_edge(logs: Floats) -> tuple[float, int, int] | None:
    cuts = np.unique(logs)
    start, middle, end = (np.searchsorted(logs, cuts + step) for step in (-_SLICE, 0, _SLICE))
    below, above = middle - start, end - middle
    dense = np.maximum(below, above)
    distinct = np.searchsorted(cuts, cuts + _SLICE) - np.searchsorted(cuts, cuts - _SLICE)
    jumps = dense / (np.minimum(below, above) + 5) * (dense >= 100) * (distinct >= 30)
    if jumps.max(initial=0) < _JUMP:
        return None
    best = jumps.argmax()
    return float(np.exp(cuts[best])), int(below[best]), int(above[best])

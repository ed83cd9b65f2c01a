"""The settings, each on its chart, and what a change would do."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping
from typing import NamedTuple

from textual.content import Content

from modbot.desk.tuning.curves import COSTS, Curve
from modbot.desk.tuning.limits import WINDOW_DAYS, Effect, share_flagged
from modbot.desk.tuning.settings import FEWEST_POINTS, MOST_POINTS
from modbot.units import count

from . import charts
from .lines import (
    BAD,
    BLANK,
    FAINT,
    GOOD,
    KEY,
    MUTED,
    WARN,
    Lines,
    ink,
    join,
    link,
    table,
    title_of,
    wrap,
)

# Columns left of a chart, for its scale.
MARGIN = 5


class Scale(NamedTuple):
    """Settings run from left to right in equal steps of their log10."""

    low: float
    high: float

    def column(self, value: float, width: int) -> int:
        along = (value - self.low) / (self.high - self.low)
        return min(max(math.floor(along * width), 0), width - 1)

    def value(self, column: int, width: int) -> float:
        return self.low + (self.high - self.low) * (column + 0.5) / width


COST_SCALE = Scale(math.log10(COSTS[0]), math.log10(COSTS[-1]))
# Fewer points flag more, so they fall from left to right.
POINTS_SCALE = Scale(-MOST_POINTS, -FEWEST_POINTS)


def score_scale(cutoff: float) -> Scale:
    return Scale(min(-180, 20 * math.floor(cutoff / 20) - 20), max(-40, min(cutoff + 20, 0)))


class Motion(NamedTuple):
    # From a value, so many steps to the right.
    step: Callable[[float, int], float]
    # The value under a click, given the saved one, the column and the chart's width.
    pick: Callable[[float, int, int], float]


def _step_cost(cost: float, by: int) -> float:
    index = bisect_right(COSTS, cost) - 1 if by > 0 else bisect_left(COSTS, cost)
    return COSTS[min(max(index + by, 0), len(COSTS) - 1)]


MOTIONS = {
    "cutoff": Motion(
        lambda cutoff, by: min(round(cutoff) + by, -1),
        lambda saved, *place: min(round(score_scale(saved).value(*place)), -1),
    ),
    "bots_cost": Motion(
        _step_cost, lambda _, *place: float(f"{10 ** COST_SCALE.value(*place):.2g}")
    ),
    "scam_points": Motion(
        lambda points, by: min(max(round(points - by / 10, 2), FEWEST_POINTS), MOST_POINTS),
        lambda _, *place: -round(POINTS_SCALE.value(*place), 1),
    ),
}


def score_chart(
    histogram: Mapping[int, int], saved: float, proposed: float, width: int, height: int
) -> Lines:
    width -= MARGIN
    scale = score_scale(saved)
    buckets = range(round(scale.low), round(scale.high))
    # The worst bucket of each column, so that uneven columns do not comb the chart.
    heights = [0] * width
    for column in range(width):
        first = column * len(buckets) // width
        covered = buckets[first : max((column + 1) * len(buckets) // width, first + 1)]
        heights[column] = max(histogram.get(bucket, 0) for bucket in covered)
    heights[0] += sum(number for bucket, number in histogram.items() if bucket < scale.low)
    most = max(*heights, 1)
    at, was = scale.column(proposed, width), scale.column(saved, width)
    styles = [
        BAD if column < min(at, was) else WARN if column < max(at, was) else "$primary 70%"
        for column in range(width)
    ]
    grid = charts.columns([math.log1p(n) / math.log1p(most) for n in heights], styles, height - 3)
    ticks = [
        (scale.column(tick, width), str(tick)) for tick in buckets[:: 20 if width > 60 else 40]
    ]
    total = sum(histogram.values())
    caption = ink(f"{count(total, 'match', 'matches')} in {WINDOW_DAYS} days, log scale", MUTED)
    if not total:
        caption = ink("No feed yet: this fills as the bot runs.", MUTED)
    top = f"{most / 1000:.0f}k" if most >= 10_000 else str(most)
    return [caption, *_framed(grid, top, ticks, was, at)]


def cost_chart(curve: Curve, saved: float, proposed: float, width: int, height: int) -> Lines:
    width -= MARGIN
    grid = charts.curves({"$primary": curve.recall, GOOD: curve.precision}, width, height - 3)
    at, was = (COST_SCALE.column(math.log10(cost), width) for cost in (proposed, saved))
    powers = range(round(COST_SCALE.low), round(COST_SCALE.high) + 1)
    ticks = [(COST_SCALE.column(power, width), f"{10.0**power:g}") for power in powers]
    caption = ink(f"Measured on {curve.origin} ({curve.examples:,})", MUTED)
    return [caption, *_framed(grid, "100%", ticks, was, at)]


def points_chart(saved: float, proposed: float, width: int, height: int) -> Lines:
    """Only a track: messages under the setting are not kept, so there is nothing to chart."""
    width -= MARGIN
    track = [("─", FAINT)] * width
    for points, mark in ((saved, ("△", MUTED)), (proposed, ("▲", WARN))):
        track[POINTS_SCALE.column(-points, width)] = mark
    ticks = [(POINTS_SCALE.column(-points, width), f"{points:g}") for points in (2, 1.5, 1, 0.5)]
    unseen = "Expect more than this shows." if proposed < saved else "Points that flag a message"
    scale = [*charts.to_lines([track]), charts.axis(ticks, width)]
    return [ink(unseen, MUTED), *(ink(" " * MARGIN) + line for line in scale)]


def _framed(grid: charts.Grid, top: str, ticks: list[tuple[int, str]], was: int, at: int) -> Lines:
    width = len(grid[0])
    charts.rule(grid, at, ("│", WARN))
    charts.rule(grid, was, ("┊", MUTED))
    track = [("─", FAINT)] * width
    track[was], track[at] = ("△", MUTED), ("▲", WARN)
    body = [*charts.to_lines([*grid, track]), charts.axis(ticks, width)]
    scale = [top, *[""] * (len(grid) - 2), "0", "", ""][-len(body) :]
    return [ink(f"{y:>{MARGIN - 1}} ", MUTED) + line for y, line in zip(scale, body, strict=True)]


def setting(name: str, saved: str, proposed: str) -> Content:
    if saved == proposed:
        return ink(f"{name} {saved}")
    return join(f"{name} {saved} → ", ink(proposed, f"bold {WARN}"))


def flagged_share(histogram: Mapping[int, int], saved: float, proposed: float) -> list[Content]:
    shares = [share_flagged(histogram, cutoff) or 0 for cutoff in (saved, proposed)]
    return [ink("Matches flagged", MUTED), _change(*(f"{share:.2%}" for share in shares))]


def accuracy(curve: Curve, saved: float, proposed: float) -> list[list[Content]]:
    pairs = zip(curve.at(saved), curve.at(proposed), strict=True)
    shown = [_change(*("-" if n is None else f"{n:.0%}" for n in pair)) for pair in pairs]
    return [[ink("━ Precision", GOOD), shown[0]], [ink("━ Recall", "$primary"), shown[1]]]


def effects(first_rows: list[list[Content]], found: list[Effect], caveat: str, width: int) -> Lines:
    """Sums the sources that one setting governs."""
    now = sum(effect.alerts_a_day_now for effect in found)
    then = sum(effect.alerts_a_day for effect in found)
    entering, leaving = sum(e.entering for e in found), sum(e.leaving for e in found)
    flagged, humans = sum(e.humans_flagged for e in found), sum(e.humans for e in found)
    rows = [
        *first_rows,
        [ink("Alerts a day", MUTED), _change(*(f"{n:,.{n < 100:d}f}" for n in (now, then)))],
        [
            ink("Humans flagged" if found[0].counts_humans else "Dismissed, flagged", MUTED),
            ink(f"{flagged:,}", f"bold {BAD}" if flagged else "") + ink(f" of {humans:,}"),
        ],
        [
            ink("Cases leaving" if leaving else "Cases entering", MUTED),
            ink(f"{entering + leaving:,}", f"bold {WARN}" if entering + leaving else ""),
        ],
    ]
    names = [link(name, subject=name) for effect in found for name in effect.examples]
    if names and (rest := entering + leaving - len(names)) > 0:
        names.append(ink(f"and {rest:,} more", MUTED))
    lines = [*table(rows), *(wrap(ink(caveat, WARN), width) if caveat else [])]
    return [*lines, BLANK, *wrap(Content("  ").join(names), width)] if names else lines


def curve_sources(sources: list[str], shown: str) -> Content:
    names = [ink(title_of(name), KEY if name == shown else MUTED) for name in sources]
    return join(ink("for ", MUTED), ink(" / ", FAINT).join(names))


def _change(before: str, after: str) -> Content:
    return ink(before) if before == after else join(f"{before} → ", ink(after, f"bold {WARN}"))

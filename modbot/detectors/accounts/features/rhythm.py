"""When an account posts. Only gaps and clock positions are used, never dates."""

from math import nan

import numpy as np

from modbot.detectors.accounts.features.feature import Feature, Flags, Floats, Indices
from modbot.detectors.accounts.features.groups import at
from modbot.units import DAY, HOUR, MINUTE

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
FEATURES = (
    Feature("timed_posts", "Posts with a time"),
    Feature("median_gap", "Minutes between posts"),
    Feature("gap_spread", "Variation in the gaps between posts"),
    Feature("same_gap", "Equal gaps between posts"),
    Feature("bursts", "Posts within five seconds of the one before"),
    Feature("same_second", "Posts at the same second of the minute"),
    Feature("same_minute", "Posts at the same minute of the hour"),
    Feature("sleepless", "Posts in its quietest six hours of the day"),
    Feature("longest_rest", "Hours of the day without a post, in a row"),
)
WEEKDAYS = (
    *(Feature(f"{day.lower()}s", f"Posts on {day}s") for day in _DAYS),
    *(Feature(f"{day.lower()}_share", f"Share of posts on {day}s") for day in _DAYS),
)
PACE = (
    Feature("span", "Days that its posts cover"),
    Feature("gap_variation", "Unevenness of the gaps between posts"),
    Feature("longest_stint", "Hours of posting without a two-hour break"),
    Feature("nights", "Posts in its quietest six hours, over five days or more"),
    Feature("daily_rest", "Hours of the day without a post, over five days or more"),
)
_FEWEST_TIMES, _FEWEST_FOR_A_CLOCK, _FEWEST_FOR_PAIRS = 5, 20, 4
# One late night fills two days' clock, so sleep is measured only over this many.
_SLEEP_DAYS = 5
_BURST_SECONDS, _BREAK_HOURS, _EQUAL_WITHIN = 5, 2, 0.02
_SIX_HOURS = (np.arange(24)[:, None] + np.arange(6)) % 24


def weekday_counts(times: Floats) -> Floats:
    """Here and below, each account's times are a row, in order and filled up with NaN."""
    # The epoch began on a Thursday.
    return _tally(np.floor(times / DAY) + 3, ~np.isnan(times), 7) * 1.0


@np.errstate(invalid="ignore", divide="ignore")
def rhythm_features(times: Floats) -> Floats:
    """A row for each of FEATURES and PACE, and a column for each account."""
    known, clock = ~np.isnan(times), np.floor(times - np.floor(times / DAY) * DAY)
    count, gaps, around = known.sum(axis=1), np.diff(times), np.sort(clock)
    span = (at(times, count - 1) - times[:, 0]) / DAY
    # A thread is posted at once, so the gaps within it say nothing of a schedule.
    wide = gaps > MINUTE
    apart = known & (np.c_[known[:, 0], wide] | ~wide.any(axis=1, keepdims=True))
    to_the_second = np.where(_tally(clock, known, 60)[:, 1:].any(axis=1), 1, nan)
    same_second, same_minute = (
        _pairs(_tally(part, apart, 60)).sum(axis=1) / _all_pairs(apart)
        for part in (clock, clock / 60)
    )
    quietest = _tally(clock / HOUR, known, 24)[:, _SIX_HOURS].sum(axis=2).min(axis=1) / count
    overnight = around[:, 0] + DAY - at(around, count - 1)
    rest = np.fmax(np.fmax.reduce(np.diff(around), axis=1), overnight) / HOUR
    sleep = np.where((count >= _FEWEST_FOR_A_CLOCK) & (span >= 1), [quietest, rest], nan)
    woke = np.where(np.c_[known[:, 0], gaps > _BREAK_HOURS * HOUR], times, nan)
    found = np.vstack(
        [
            count,
            at(np.sort(gaps), (count - 1) // 2) / MINUTE,
            _spread(np.log1p(gaps), count - 1),
            _equal_pairs(np.sort(np.log(np.where(wide, gaps, nan)))) / _all_pairs(wide),
            (gaps <= _BURST_SECONDS).sum(axis=1) / (count - 1) * to_the_second,
            *(same_second * to_the_second, same_minute, *sleep, span),
            _spread(gaps, count - 1) * (count - 1) / (span * DAY),
            np.fmax.reduce(times - np.fmax.accumulate(woke, axis=1), axis=1) / HOUR,
            *np.where(span >= _SLEEP_DAYS, sleep, nan),
        ]
    )
    # Dates without times would look like a perfect schedule.
    return np.where((count >= _FEWEST_TIMES) & (around[:, 0] < at(around, count - 1)), found, nan)


def _tally(values: Floats, wanted: Flags, cycle: int) -> Indices:
    cells = np.nonzero(wanted)[0] * cycle + values[wanted].astype(int) % cycle
    return np.bincount(cells, minlength=len(values) * cycle).reshape(-1, cycle)


def _spread(values: Floats, count: Indices) -> Floats:
    means = np.nansum(values, axis=1) / count
    return np.asarray(np.sqrt(np.nansum((values - means[:, None]) ** 2, axis=1) / count))


def _equal_pairs(logs: Floats) -> Floats:
    rows, places = np.nonzero(~np.isnan(logs))
    # Each row is moved clear of the one before, so that one search serves them all.
    flat = logs[rows, places] + 100 * rows
    later = np.searchsorted(flat, flat + _EQUAL_WITHIN) - np.arange(len(flat)) - 1
    return np.bincount(rows, later, len(logs)) * 1.0


def _pairs(sizes: Indices) -> Floats:
    return sizes * (sizes - 1) / 2


def _all_pairs(members: Flags) -> Floats:
    sizes = members.sum(axis=1)
    return np.where(sizes >= _FEWEST_FOR_PAIRS, _pairs(sizes), nan)

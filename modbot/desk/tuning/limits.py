"""The settings that make cases: previewing a change, applying it, and taking it back."""

import json
import math
from bisect import bisect_left
from collections.abc import Mapping
from datetime import UTC, datetime

from msgspec import Struct

from modbot.desk.cases.reconciling import reconcile_due
from modbot.desk.core import Actor, Desk, Transaction
from modbot.desk.tuning.settings import NEAR_MISSES, SETTINGS, Tuning, setting_of
from modbot.errors import ModbotError
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts, Games
from modbot.store import history, matches, previews, settings, subjects
from modbot.store.history import Entry
from modbot.units import DAY, count, utc_day

WINDOW_DAYS = 7
_NAMES_SHOWN = 20


class Effect(Struct):
    source: str
    # Over the last week, before the alert budget.
    alerts_a_day: float
    alerts_a_day_now: float
    entering: int
    leaving: int
    # The first few of those that enter or leave.
    examples: list[str]
    humans_flagged: int
    humans: int
    # Of the last week's feed. None for accounts, and before any match is seen.
    share_flagged: float | None = None

    @property
    def counts_humans(self) -> bool:
        return registry.platform(self.source).dismissal_sticks

    def __str__(self) -> str:
        cleared = "confirmed humans" if self.counts_humans else "dismissed cases"
        return (
            f"{self.source}: {self.alerts_a_day:.1f} alerts a day before the budget "
            f"(now {self.alerts_a_day_now:.1f}); {count(self.entering, 'case')} would enter and "
            f"{self.leaving:,} leave; flags {self.humans_flagged:,} of {self.humans:,} {cleared}"
        ) + ("" if self.share_flagged is None else f"; flags {self.share_flagged:.2%} of matches")


class Preview(Struct):
    current: Tuning
    proposed: Tuning
    effects: list[Effect]
    # Says so where too little was kept to see the whole effect.
    caveat: str = ""


class Backdrop(Struct):
    """What a source's previews have in common, so that a moving setting reads only what moves."""

    limit: float
    # Subjects accused under `limit` that offended within the window.
    recent: int
    # Confirmed cases' tipping points, and dismissed ones' scores, in ascending order.
    confirmed: list[float]
    dismissed_scores: list[float]
    dismissed: int
    # The last week's feed, by the whole number at or below each match's score.
    histogram: dict[int, int]


def in_words(tx: Transaction) -> str:
    return tx.tuning.describe(tx.sources)


def last_change(tx: Transaction) -> Entry:
    """The one that `revert` would take back."""
    entry = history.standing(tx.db, "tune", None)
    if entry is None:
        raise ModbotError("No tuning is left to take back.")
    return entry


def share_flagged(histogram: Mapping[int, int], cutoff: float) -> float | None:
    under = sum(matches for bucket, matches in histogram.items() if bucket + 1 <= cutoff)
    return under / sum(histogram.values()) if histogram else None


def backdrop(tx: Transaction, source: str) -> Backdrop:
    platform, limit = registry.platform(source), tx.tuning.limit(source)
    since = tx.now - WINDOW_DAYS * DAY
    confirmed = previews.confirmed_tippings(tx.db, source)
    dismissed = previews.dismissed_scores(tx.db, source, not platform.dismissal_sticks)
    return Backdrop(
        limit,
        previews.between(tx.db, source, -math.inf, limit, since)[1],
        sorted(score for score in confirmed if score is not None),
        sorted(score for score in dismissed if score is not None),
        len(dismissed),
        matches.histogram(tx.db, utc_day(since)) if isinstance(platform, Games) else {},
    )


def preview(
    tx: Transaction,
    /,
    source: str | None = None,
    backdrops: Mapping[str, Backdrop] | None = None,
    **values: float | None,
) -> Preview:
    """Covers the sources that the given settings govern, or those of the `backdrops`.

    With a `source`, `bots_cost` is for that one alone.
    """
    proposed = tx.tuning.changed(source, **values)
    others = set(registry.sources(Accounts)) - {source} if source else set()
    governed = [s for s in registry.sources() if values.get(setting_of(s).name) and s not in others]
    unasked = [source] if source else tx.sources
    sources = backdrops or [s for s in governed if s in tx.sources] or governed or unasked
    effects = [_effect(tx, each, proposed, (backdrops or {}).get(each)) for each in sources]
    found = Preview(tx.tuning, proposed, effects)
    changed = history.standing(tx.db, "tune", None)
    # Evidence from before the last change may have been kept under a stricter cutoff.
    kept = NEAR_MISSES if changed and changed.at > tx.horizon else tx.tuning.kept_under
    if proposed.cutoff > kept and proposed.cutoff != tx.tuning.cutoff:
        found.caveat = (
            f"Matches scoring above {kept:g} were not kept, so expect more cases than this."
        )
    elif proposed.scam_points < tx.tuning.scam_points:
        found.caveat = "Messages that were not flagged were not kept, so expect more than this."
    return found


async def apply(
    desk: Desk, actor: Actor, source: str | None = None, **values: float | None
) -> Tuning:
    """Re-judges the cases. Those that enter go to the digest: no old alert is sent."""
    tuning = await desk.write(_apply, actor, source, values)
    await reconcile_due(desk)
    return tuning


async def revert(desk: Desk, actor: Actor) -> Tuning:
    """Take back the latest change."""
    tuning = await desk.write(_revert, actor)
    await reconcile_due(desk)
    return tuning


def follow_config(tx: Transaction) -> None:
    """Catch up with limits that have moved, such as in the config file while the bot was off."""
    judged = settings.get(tx.db, "judged under", {})
    limits = {source: tx.tuning.limit(source) for source in registry.sources()}
    for source, limit in limits.items():
        if judged.get(source) != limit:
            ends = (judged[source], limit) if source in judged else (-math.inf, math.inf)
            subjects.make_due_between(tx.db, source, min(ends), max(ends))
    settings.put(tx.db, "judged under", limits)


def _effect(tx: Transaction, source: str, proposed: Tuning, known: Backdrop | None) -> Effect:
    old, new = tx.tuning.limit(source), proposed.limit(source)
    if known is None or known.limit != old:
        known = backdrop(tx, source)
    low, high = sorted((old, new))
    # A confirmed case stays whatever the setting.
    staying = bisect_left(known.confirmed, high) - bisect_left(known.confirmed, low)
    tipping, recent = previews.between(tx.db, source, low, high, tx.now - WINDOW_DAYS * DAY)
    moving = max(tipping - staying, 0)
    days = _days_observed(tx)
    return Effect(
        source,
        max(known.recent + (recent if new > old else -recent), 0) / days,
        known.recent / days,
        moving * (new > old),
        moving * (new < old),
        previews.names_between(tx.db, source, low, high, _NAMES_SHOWN),
        bisect_left(known.dismissed_scores, new),
        known.dismissed,
        share_flagged(known.histogram, new),
    )


def _days_observed(tx: Transaction) -> float:
    first = datetime.fromisoformat(previews.first_day(tx.db) or utc_day(tx.now))
    return min(max((tx.now - first.replace(tzinfo=UTC).timestamp()) / DAY, 1), WINDOW_DAYS)


def _apply(
    tx: Transaction, actor: Actor, source: str | None, values: Mapping[str, float | None]
) -> Tuning:
    if tx.tuning.changed(source, **values) != tx.tuning:
        before = {key: settings.get(tx.db, key) for key in (*SETTINGS, "bots_costs")}
        after: dict[str, object] = {name: value for name, value in values.items() if value}
        if source and (cost := after.pop("bots_cost", None)):
            after["bots_costs"] = (before["bots_costs"] or {}) | {source: cost}
        elif "bots_cost" in after:
            after["bots_costs"] = None
        history.add(tx.db, tx.now, actor, "tune", detail=_change(tx, after), before=before)
    return tx.tuning


def _revert(tx: Transaction, actor: Actor) -> Tuning:
    entry = last_change(tx)
    history.mark_undone(tx.db, entry.id)
    history.add(tx.db, tx.now, actor, "untune", detail=_change(tx, json.loads(entry.before or "")))
    return tx.tuning


def _change(tx: Transaction, values: Mapping[str, object]) -> str:
    old = tx.tuning
    follow_config(tx)
    for key, value in values.items():
        settings.put(tx.db, key, value)
    del tx.tuning
    follow_config(tx)
    moved = [s for s in registry.sources() if old.limit(s) != tx.tuning.limit(s)] or tx.sources
    return f"from {old.describe(moved)} to {tx.tuning.describe(moved)}"

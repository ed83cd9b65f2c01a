"""What time alone calls for: expiry, held-back alerts, the digest and retention."""

from contextlib import suppress

from modbot.desk.cases import alerts
from modbot.desk.cases.reconciling import reconcile_due
from modbot.desk.core import EVIDENCE_LIFE, Desk, Transaction
from modbot.desk.operations import status
from modbot.desk.reports import digest
from modbot.desk.tuning import limits
from modbot.errors import StoreError
from modbot.platforms import registry
from modbot.store import cases, evidence, retention, settings, subjects
from modbot.units import DAY, HOUR

_KEPT_DAYS = round(EVIDENCE_LIFE / DAY) + 1


async def keep_up(desk: Desk) -> None:
    # Imported here so that a command that only lists cases does not load the text index.
    from modbot.desk.intake.amplification import search_large_groups
    from modbot.desk.moderation import forgetting

    await desk.write(status.heartbeat)
    await reconcile_due(desk)
    await search_large_groups(desk)
    await desk.write(_tick)
    while await desk.write(_prune):
        pass
    await forgetting.finish(desk)


async def catch_up(desk: Desk) -> None:
    """Before cases are listed: without a running bot, nothing else would expire them."""
    if await desk.read(_is_behind):
        with suppress(StoreError):
            await desk.write(limits.follow_config)
            await reconcile_due(desk)


def _is_behind(tx: Transaction) -> bool:
    went_back = settings.get(tx.db, "clock", tx.now) - tx.now > HOUR
    return not status.is_running(tx) and (went_back or bool(subjects.due(tx.db, tx.now, 1)))


def _tick(tx: Transaction) -> None:
    cases.stop_waiting(tx.db, tx.now - DAY)
    alerts.release(tx)
    digest.send_if_due(tx)


def _prune(tx: Transaction) -> bool:
    """Hourly. Returns whether there is more to do."""
    pruned_at = settings.get(tx.db, "pruned", tx.now - HOUR)
    if 0 <= tx.now - pruned_at < HOUR:
        return False
    days = _days_lived(tx)
    horizon = min(reading - later * DAY for later, reading in enumerate(days))
    if retention.prune_some(tx.db, horizon, registry.sources()):
        return True
    retention.prune_small_tables(tx.db, min(days[-3:]), horizon)
    settings.put(tx.db, "pruned", tx.now)
    return False


def _days_lived(tx: Transaction) -> list[float]:
    """The clock's reading on each of the last days that the bot ran.

    Only what is old by every one of them is pruned. A jump of any size counts as one day, so a
    wrong clock, ahead or behind, cannot make a month's evidence look old.
    """
    days: list[float] = settings.get(tx.db, "days lived", [])
    if not days:
        start = min(tx.now, evidence.newest_time(tx.db) or tx.now)
        days = [start - back * DAY for back in range(_KEPT_DAYS, -1, -1)]
    if not -HOUR < tx.now - days[-1] < DAY:
        days = [*days[1:], tx.now]
    settings.put(tx.db, "days lived", days)
    return days

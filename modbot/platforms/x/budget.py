"""The daily cap on money paid to X, which every process shares through the database.

A call's worst case is set aside before it is made, and the rest returned once the reply is in.
A process that dies in between leaves the worst case standing, so the cap still holds.
"""

from typing import Literal

from modbot.desk.core import Transaction
from modbot.desk.operations.status import spend_meter
from modbot.errors import AllowanceError
from modbot.platforms.http import TIMEOUT_SECONDS
from modbot.platforms.x.settings import XSettings
from modbot.store import usage, watches
from modbot.store.schema import sync_on_commit
from modbot.units import DAY, utc_day

Purpose = Literal["check", "watch", "stranger"]

X_SPEND = spend_meter("x")
_MICRO_PER_MILL = 1000
# Dollars held back from strangers for each watched account: a profile and two pages of posts.
_KEPT_PER_WATCH = 0.2
# Strangers get this share at midnight and the rest as the day goes, so evenings are covered too.
_HEAD_START = 0.25


class CapError(AllowanceError):
    """Our own cap, rather than X, prevents a call."""


def spent_dollars(tx: Transaction) -> float:
    return usage.used(tx.db, utc_day(tx.now), X_SPEND) / 1e6


def reserve(tx: Transaction, purpose: Purpose, mills: int) -> set[str]:
    # Around midnight there is no telling which day X will bill, so both are charged.
    days = {utc_day(tx.now), utc_day(tx.now + TIMEOUT_SECONDS)}
    spent = max(usage.used(tx.db, day, X_SPEND) for day in days)
    if spent + mills * _MICRO_PER_MILL > round(_limit_dollars(tx, purpose) * 1e6):
        cap = tx.config.of(XSettings).daily_cap
        raise CapError(
            f"The daily cap for X leaves no room for this: ${spent / 1e6:.2f} of"
            f" ${cap:.2f} is spent. Raise x.daily_cap or wait for midnight UTC.",
            DAY - tx.now % DAY,
        )
    add(tx, days, mills)
    sync_on_commit(tx.db)
    return days


def add(tx: Transaction, days: set[str], mills: int) -> None:
    for day in days:
        usage.add(tx.db, day, X_SPEND, mills * _MICRO_PER_MILL)


def _limit_dollars(tx: Transaction, purpose: Purpose) -> float:
    """How high the day's total may be after a call for this purpose."""
    x = tx.config.of(XSettings)
    if purpose == "check":
        return x.daily_cap
    polling = x.daily_cap * (1 - x.check_share)
    if purpose == "watch":
        return polling
    kept = min(polling / 2, _KEPT_PER_WATCH * len(watches.listed(tx.db, "x")))
    return (polling - kept) * min(1, _HEAD_START + tx.now % DAY / DAY)

"""The little that a screen asks for several times a second."""

from msgspec import Struct

from modbot.desk.core import Transaction
from modbot.desk.operations.pausing import paused_sources
from modbot.desk.operations.status import is_running
from modbot.platforms import registry
from modbot.store import health, subjects


class Pulse(Struct):
    # Changes whenever another connection commits: a cheap way to know when to look again.
    revision: int = -1
    running: bool = False
    paused: bool = False
    # Jobs whose last try failed.
    failing: int = 0
    sources: list[str] = []
    # Whether any player is watched, barred or vetted.
    has_roster: bool = False


def pulse(tx: Transaction) -> Pulse:
    return Pulse(
        tx.db.execute("PRAGMA data_version").fetchone()[0],
        is_running(tx),
        bool(paused_sources(tx)),
        sum(job.error is not None for job in health.listed(tx.db)),
        tx.sources,
        subjects.any_in(tx.db, registry.games().name, "watches", "bars", "players"),
    )

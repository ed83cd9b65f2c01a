"""What a tuning screen reads once, so that each move of a setting reads little."""

from collections import deque

from msgspec import Struct

from modbot.desk.core import Transaction
from modbot.desk.tuning.curves import Curve, curve
from modbot.desk.tuning.limits import Backdrop, backdrop
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts


class Survey(Struct):
    # The sources that `bots_cost` governs. `curve` is that of the first.
    curved: list[str]
    curve: Curve | None
    backdrops: dict[str, Backdrop]


def survey(tx: Transaction, turns: int = 0) -> Survey:
    """Each turn moves the curve on to the next source."""
    backdrops = {source: backdrop(tx, source) for source in tx.sources}
    curved = deque(source for source in registry.sources(Accounts) if source in tx.sources)
    curved.rotate(-turns)
    return Survey(list(curved), curve(tx, curved[0]) if curved else None, backdrops)

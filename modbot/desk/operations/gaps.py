"""What the bot has left out while it goes on working, for `status` to say."""

import logging

from modbot.config.keys import hide_secrets
from modbot.desk.core import Transaction
from modbot.desk.operations.health import notify
from modbot.store import settings
from modbot.units import DAY

log = logging.getLogger(__name__)

_STORED_AS = "gaps"


def note(tx: Transaction, key: str, text: str, announce: bool = False) -> None:
    """Shown for a day from now, in place of any earlier text under `key`.

    With `announce`, moderators also get a notice, unless the gap is already shown.
    """
    gaps, text = _current(tx), hide_secrets(tx.config, text)
    if key not in gaps:
        log.info("%s", text)
        if announce:
            notify(tx, "Something is not covered", text)
    settings.put(tx.db, _STORED_AS, gaps | {key: (tx.now, text)})


def clear(tx: Transaction, key: str) -> None:
    gaps = _current(tx)
    if gaps.pop(key, None):
        settings.put(tx.db, _STORED_AS, gaps or None)


def listed(tx: Transaction) -> dict[str, str]:
    return {key: text for key, (_, text) in _current(tx).items()}


def _current(tx: Transaction) -> dict[str, tuple[float, str]]:
    stored = settings.get(tx.db, _STORED_AS, {})
    return {key: (at, text) for key, (at, text) in stored.items() if abs(tx.now - at) < DAY}

"""Sources and channels going down and coming back, each reported once."""

from modbot.config.keys import hide_secrets
from modbot.desk.core import Transaction
from modbot.store import health, outbox
from modbot.store.health import Health as Health
from modbot.units import MINUTE, duration

# Most outages end sooner than this, and nobody needs to hear of them.
PATIENCE = 10 * MINUTE


def succeeded(tx: Transaction, name: str, lag: float | None = None) -> None:
    before = health.get(tx.db, name)
    if before.reported:
        down = duration(tx.now - (before.down_since or tx.now))
        notify(tx, f"{name} is working again", f"It was down for {down}.")
    health.save(tx.db, Health(name, tx.now, lag))


def failed(tx: Transaction, name: str, cause: str, needs_a_person: bool = False) -> None:
    state = health.get(tx.db, name)
    state.error = hide_secrets(tx.config, cause)
    state.down_since = min(state.down_since or tx.now, tx.now)
    # A service's jobs fail together, and one of them speaks for all.
    said = any(other.reported and other.error == state.error for other in health.listed(tx.db))
    if not (state.reported or said) and (needs_a_person or tx.now - state.down_since >= PATIENCE):
        state.reported = True
        notify(tx, f"{name} is down", state.error)
    health.save(tx.db, state)


def notify(tx: Transaction, title: str, text: str) -> None:
    outbox.notify(tx.db, tx.now, title, text)

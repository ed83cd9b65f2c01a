"""The pause switch: a paused source is not polled and raises no alerts. Checks still work."""

from modbot.desk.core import Actor, Transaction
from modbot.platforms import registry
from modbot.store import history, settings


def paused_sources(tx: Transaction) -> set[str]:
    return set(settings.get(tx.db, "paused", ()))


def set_paused(tx: Transaction, actor: Actor, paused: bool, source: str | None = None) -> str:
    """Pause or resume one source, or all; returns what to tell the actor."""
    before = paused_sources(tx)
    chosen = {source} if source else set(registry.sources())
    after = before | chosen if paused else before - chosen
    if after != before:
        settings.put(tx.db, "paused", sorted(after))
        action = "pause" if paused else "resume"
        history.add(tx.db, tx.now, actor, action, detail=source or "all sources")
    in_use = {*tx.sources, source} if tx.sources else chosen | after
    freed, held = (", ".join(sorted(each & in_use)) for each in (before - after, after))
    return f"Resumed {freed}. " * bool(freed) + (
        f"Paused: {held}." if held else "Nothing is paused."
    )

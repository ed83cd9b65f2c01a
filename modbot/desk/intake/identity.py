"""Which subject an account is, though names change and change hands."""

from collections.abc import Mapping

from modbot.desk.core import Transaction
from modbot.desk.moderation.forgetting import erase
from modbot.desk.moderation.labels import merge_cases
from modbot.detectors.accounts.record import Account, Profile
from modbot.platforms import registry
from modbot.platforms.naming import key_of
from modbot.store import forgotten, subjects
from modbot.store.subjects import Subject
from modbot.targets import Target, typeable
from modbot.units import HOUR


def identify(tx: Transaction, account: Account, at: float | None = None) -> Subject | None:
    """The account's subject, created or renamed as needed; None for a forgotten one.

    `at` dates a record from a file. Its name never replaces one that was observed later, unless
    that time lies in the future, and so came from a wrong clock.
    """
    source = account.platform
    target = Target(source, typeable(account.handle.removeprefix("@"), account.id))
    by_name = key_of(target)
    # A service names no id for a handle that is suspended or missing.
    is_handle = account.id == target.name or account.id.startswith("@")
    if not registry.platform(source).has_ids or (is_handle and not account.id.isdigit()):
        is_forgotten = forgotten.holds(tx.db, source, by_name)
        return None if is_forgotten else subjects.ensure(tx.db, target, by_name)
    key = account.id
    subject, holder = subjects.by_key(tx.db, source, key), subjects.find(tx.db, target)
    bare = holder if holder and holder.key == by_name else None
    if forgotten.covers(tx.db, source, key, by_name):
        # It may have been forgotten under a name that was not yet known to be its own.
        forgotten.add(tx.db, source, key)
        forgotten.add(tx.db, source, by_name)
        for known in filter(None, (subject, bare)):
            erase(tx, known)
        return None
    if subject is None and forgotten.holds(tx.db, source, by_name):
        return None
    # Somebody may have written its id where a name goes, before it was first seen.
    if (by_id := subjects.by_key(tx.db, source, f"@{key}")) and by_id != bare:
        subject = subject or subjects.add(tx.db, Target(source, typeable(key, key)), key)
        merge_cases(tx, subject, by_id)
    others = [known for known in (subject, holder) if known and known is not bare]
    if at is not None and any(at < known.named_at <= tx.now + HOUR for known in others):
        return subject or subjects.add(tx.db, Target(source, typeable(key, key)), key)
    if bare and subject:
        merge_cases(tx, subject, bare)
    elif holder and not bare and holder.key != key:
        # The name has changed hands; its last owner goes by id until seen again.
        subjects.rename(
            tx.db, holder, holder.key, typeable(holder.key, holder.key), holder.named_at
        )
    subject = subject or bare or subjects.add(tx.db, target, key)
    if target.name != key or subject.key != key:
        subjects.rename(tx.db, subject, key, target.name, tx.now if at is None else at)
    return subject


def introduce(tx: Transaction, names: Mapping[Target, str]) -> None:
    """Accounts from an exported list, each by its id, with the name that it had then."""
    for (source, key), name in names.items():
        identify(tx, Account(source, key, Profile(screen_name=name)), at=0)

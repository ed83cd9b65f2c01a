"""Removing a person from everything that is stored."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from modbot.desk.cases.reconciling import reconcile_cases
from modbot.desk.core import Actor, Desk, Transaction, open_desk
from modbot.desk.intake.copying import forget_posts
from modbot.errors import ModbotError, StoreError
from modbot.home import Home
from modbot.platforms import registry
from modbot.platforms.naming import key_of
from modbot.store import (
    cases,
    forgotten,
    history,
    league,
    locking,
    mentions,
    outbox,
    settings,
    subjects,
    watches,
)
from modbot.store.subjects import Subject
from modbot.targets import Target

# Set while the database's log, or a database that a restore replaced, may hold someone forgotten.
UNFINISHED = "forgetting unfinished"
CONSEQUENCE = (
    "Its evidence, notes and alerts are deleted. It is never judged again, even if it later "
    "spams or cheats. This cannot be undone."
)
# Shorter numbers in a note are more likely counts than ids.
_SHORTEST_ID = 6


class _Names(NamedTuple):
    # With a prefix, or as in a link.
    marked: set[str]
    distinctive: set[str]
    # Such as "Will": in a note on somebody else, they may mean anything.
    doubtful: set[str]


async def forget(desk: Desk, actor: Actor, target: Target, words: Sequence[str] = ()) -> str:
    """Says what stays, and why. `words` are blanked in every note as well."""
    lines = await desk.write(_forget, actor, target, words)
    return " ".join([*lines, *await finish(desk)])


async def finish(desk: Desk) -> list[str]:
    """Clear the copies outside the tables. Returns a sentence on each that stays for now."""
    if not await desk.read(lambda tx: settings.get(tx.db, UNFINISHED)):
        return []
    stays = []
    for folder in sorted(desk.home.path.glob("replaced-*")):
        try:
            await _forget_in(desk, Home(folder))
        except StoreError:
            stays.append(f"{folder}, which a restore set aside, is unreadable: delete it yourself.")
    if await desk.database.maintain(locking.empty_the_log):
        await desk.write(lambda tx: settings.put(tx.db, UNFINISHED, None))
    else:
        stays.append(
            "Another program is reading the database, so its log still holds an old copy. It goes "
            "when the program lets go and the bot next runs, or when you forget again."
        )
    return stays


def forget_again(tx: Transaction) -> int:
    """For a database from before: erase whoever has been forgotten since. Returns how many."""
    again = [
        subject.id
        for subject in subjects.accounts(tx.db)
        if forgotten.covers(tx.db, subject.source, subject.key, key_of(subject.target))
    ]
    for subject_id in again:
        erase(tx, subjects.get(tx.db, subject_id))
    return len(again)


def erase(tx: Transaction, subject: Subject) -> None:
    """Delete the account, and take it out of what stays."""
    for key in (subject.key, key_of(subject.target)):
        forgotten.add(tx.db, subject.source, key)
    names = _names(tx, subject)
    history.blank(tx.db, subject.id)
    mentions.blank(tx.db, mentions.pattern(names.marked, names.distinctive), tx.now)
    shared_with = forget_posts(tx, subject)
    # The keys cascade to its evidence, case and posts; its messages are left to be deleted.
    subjects.delete(tx.db, subject.id)
    reconcile_cases(tx, [*shared_with, *filter(None, [subject.ring_id])])
    if ring_case := cases.of_subject(tx.db, subject.ring_id):
        outbox.retract_superseded(tx.db, ring_case.id)
        outbox.add(tx.db, tx.now, "edit", ring_case.id)
    cases.purge_search_index(tx.db)
    settings.put(tx.db, UNFINISHED, True)


def _forget(tx: Transaction, actor: Actor, target: Target, words: Sequence[str]) -> list[str]:
    if not target.is_account:
        raise ModbotError(f"{target} is not an account. Only accounts can be forgotten.")
    stored = subjects.find(tx.db, target)
    subject = stored or subjects.add(tx.db, target, key_of(target))
    has_no_id = subject.key.startswith("@")
    if has_no_id:
        forgotten.add(tx.db, subject.source, forgotten.unplaced(subject.key))
        if target.name.isdecimal():
            forgotten.add(tx.db, subject.source, target.name)
    names = _names(tx, subject)
    unedited = mentions.unreachable_in(tx.db, mentions.pattern(names.marked, names.distinctive))
    others = _other_accounts(tx, subject)
    was_barred = league.bars(tx.db, tx.now, subject.id)
    erase(tx, subject)
    mentions.blank(tx.db, mentions.pattern(list(filter(str.strip, words)), ()), tx.now)
    history.add(tx.db, tx.now, actor, "forget", detail=f"an account on {subject.source}")
    lines = [
        "Forgotten. The account's evidence and alerts are deleted, and it is not collected again."
        if stored
        else f"Nothing was stored about {target}. It will not be collected."
    ]
    if was_barred:
        lines.append("Its bar from the league is deleted too: vetting now gives it as unknown.")
    if has_no_id:
        lines.append(
            "What is stored under an earlier name of this account stays until it is next seen; "
            "forget that name to delete it now."
        )
    if others:
        lines.append(f"The same member is still watched as {', '.join(others)}.")
    for word in sorted(names.doubtful):
        if noted := mentions.noted_on(tx.db, mentions.pattern((), [word])):
            lines.append(
                f'The word "{word}" stays in notes on {", ".join(noted[:5])}, where it may mean '
                f'something else. `modbot forget {target} --blank "{word}"` blanks it.'
            )
    if unedited:
        lines.append(
            f"A digest that names it stays in {' and '.join(unedited)}, which cannot edit."
        )
    return lines


def _names(tx: Transaction, subject: Subject) -> _Names:
    own = {subject.name, subject.key.removeprefix("@"), *subject.former_names.split()}
    platform = registry.platform(subject.source)
    marked = {
        form for name in own for form in (f"{platform.name}:{name}", *platform.spellings(name))
    }
    watch = watches.get(tx.db, subject.id)
    as_member = {entry.detail for entry in history.of_action(tx.db, "watch", subject.id)}
    as_member |= {watch.member_name or "", str(watch.member_id or "")} if watch else set()
    shared = {
        (other.member_name or "").casefold()
        for other in watches.listed(tx.db)
        if other.subject_id != subject.id
    }
    bare = {name for name in own | as_member if name and not _is_small_number(name)}
    doubtful = {name for name in bare if _is_one_word(name) or name.casefold() in shared}
    # A stored key is its name in lower case.
    doubtful -= {name.lower() for name in bare if name != name.lower()}
    return _Names(marked, {name for name in bare if not _like_any(name, doubtful)}, doubtful)


def _like_any(name: str, others: set[str]) -> bool:
    return name.casefold() in map(str.casefold, others)


def _is_small_number(name: str) -> bool:
    return name.isdecimal() and len(name) < _SHORTEST_ID


def _is_one_word(name: str) -> bool:
    return name.isalpha() and name in (name.lower(), name.upper(), name.capitalize())


def _other_accounts(tx: Transaction, subject: Subject) -> list[str]:
    own = watches.get(tx.db, subject.id)
    return [
        str(other.target)
        for other in watches.listed(tx.db)
        if own
        and other.subject_id != subject.id
        and own.has_member(other.member_name, other.member_id)
    ]


async def _forget_in(desk: Desk, replaced: Home) -> None:
    if replaced.database.exists():
        async with open_desk(replaced, desk.config, clock=desk.clock) as old:
            hashes = await desk.read(lambda tx: forgotten.everyone(tx.db))
            await old.database.write(partial(forgotten.adopt, others=hashes))
            await old.write(forget_again)

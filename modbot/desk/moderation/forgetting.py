"""Removing a person from everything that is stored."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from msgspec import msgpack

from modbot.desk.cases.lineups import games_naming
from modbot.desk.cases.reconciling import reconcile_cases
from modbot.desk.core import Actor, Desk, Transaction, open_desk
from modbot.desk.intake.copying import forget_posts
from modbot.desk.moderation import acting
from modbot.detectors.messages.speakers import speaker_key
from modbot.errors import ModbotError, StoreError
from modbot.home import Home, write_private
from modbot.platforms import registry
from modbot.platforms.capabilities import Chat
from modbot.platforms.naming import key_of
from modbot.store import (
    cases,
    forgotten,
    history,
    league,
    mentions,
    outbox,
    settings,
    sign_ups,
    subjects,
    watches,
)
from modbot.store.mentions import Names
from modbot.store.scams import speakers
from modbot.store.subjects import Subject
from modbot.targets import Target, target_of

# Set while the database's log, or a database that a restore replaced, may hold someone forgotten.
UNFINISHED = "forgetting unfinished"
CONSEQUENCE = (
    "Its evidence, notes and alerts are deleted, and it is not collected again, unless it posts a "
    "new scam in this community's server. This cannot be undone."
)
# Shorter numbers in a note are more likely counts than ids.
_SHORTEST_ID = 6
# An id of this many digits is theirs wherever it stands, as in a link.
_UNIQUE_ID = 15


class _Names(NamedTuple):
    # Its ids, and names that can mean nobody else.
    certain: Names
    # Such as "Will": in a note on somebody else, they may mean anything.
    doubtful: set[str]
    # The other accounts whose rows gave it a name, such as those that a member linked.
    tied: set[int]


async def forget(desk: Desk, actor: Actor, target: Target, words: Sequence[str] = ()) -> str:
    """Says what stays, and why. `words` are blanked everywhere as well."""
    lines = await desk.write(_forget, actor, target, words)
    return " ".join([*lines, *await finish(desk)])


async def finish(desk: Desk) -> list[str]:
    """Clear the copies outside the tables. Returns a sentence on each that stays for now."""
    if not await desk.read(lambda tx: settings.get(tx.db, UNFINISHED)):
        return []
    stays, hashes = [], await desk.read(lambda tx: forgotten.everyone(tx.db))
    write_private(desk.home.forgotten, msgpack.encode(hashes))
    for folder in sorted(desk.home.path.glob("replaced-*")):
        try:
            await _forget_in(desk, Home(folder), hashes)
        except StoreError:
            stays.append(f"{folder}, which a restore set aside, is unreadable: delete it yourself.")
    if await desk.database.empty_the_log():
        await desk.write(lambda tx: settings.put(tx.db, UNFINISHED, None))
    else:
        stays.append(
            "Another program is reading the database, so its log still holds an old copy. It goes "
            "when the program lets go and the bot next runs, or when you forget again."
        )
    return stays


def forget_again(tx: Transaction) -> int:
    """For a database from before: erase whoever has been forgotten since. Returns how many."""
    for source, member_id in product(registry.sources(Chat), mentions.member_ids(tx.db)):
        if forgotten.holds(tx.db, source, str(member_id)):
            subjects.ensure(tx.db, Target(source, str(member_id)))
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
    speakers.remove(tx.db, speaker_key(subject.source, subject.key))
    shared_with, games = forget_posts(tx, subject), games_naming(tx, subject.id)
    if member_id := registry.platform(subject.source).member_id(subject.key):
        for watch in watches.of_member(tx.db, member_id):
            # A season's entrants stay on its roster.
            if not league.entrants(tx.db, watch.subject_id):
                watches.remove(tx.db, watch.subject_id)
        mentions.untie_member(tx.db, member_id)
    # The keys cascade to its evidence, case and posts; its messages are left to be deleted.
    subjects.delete(tx.db, subject.id)
    changed = _blank(tx, names.certain) | mentions.blank(
        tx.db, Names((), names.doubtful), names.tied
    )
    reconcile_cases(tx, shared_with)
    _redraw(tx, {*changed, *games, *names.tied, *filter(None, [subject.ring_id])})
    cases.purge_search_index(tx.db)
    settings.put(tx.db, UNFINISHED, True)


def _blank(tx: Transaction, names: Names) -> set[int]:
    mentions.drop_fetched_text(tx.db, names)
    return mentions.blank(tx.db, names)


def _redraw(tx: Transaction, subject_ids: set[int]) -> None:
    """Their alerts are edited. Older messages, which no edit reaches, are deleted."""
    reconcile_cases(tx, subject_ids)
    rings = {subject.ring_id for subject in subjects.with_ids(tx.db, subject_ids)}
    for case in filter(None, (cases.of_subject(tx.db, id_) for id_ in subject_ids | rings)):
        outbox.retract_superseded(tx.db, case.id)
        outbox.add(tx.db, tx.now, "edit", case.id)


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
    unedited = mentions.unreachable_in(tx.db, names.certain)
    others = _other_accounts(tx, subject)
    was_barred = league.bars(tx.db, tx.now, subject.id)
    is_lifted = acting.lift_time_outs(tx, actor, subject, forgotten=True)
    erase(tx, subject)
    _redraw(tx, _blank(tx, Names(list(filter(str.strip, words)))))
    history.add(tx.db, tx.now, actor, "forget", detail=f"an account on {subject.source}")
    lines = [
        "Forgotten. The account's evidence and alerts are deleted, and it is not collected again."
        if stored or len(names.tied) > 1
        else f"Nothing was stored about {target}. It will not be collected."
    ]
    if is_lifted:
        lines.append("The running bot lifts their time-out, and keeps their id only until then.")
    if was_barred:
        lines.append("Its bar from the league is deleted too: vetting now gives it as unknown.")
    if has_no_id:
        lines.append(
            "What is stored under an earlier name of this account stays until it is next seen; "
            "forget that name to delete it now."
        )
    if others:
        lines.append(
            f"The same person's other accounts stay until you forget them too: {', '.join(others)}."
        )
    for word in sorted(names.doubtful):
        for place, noted in _still_named(tx, word).items():
            lines.append(
                f'The word "{word}" stays in {place} on {", ".join(noted[:5])}, where it may mean '
                f'something else. `modbot forget {target} --blank "{word}"` blanks it.'
            )
    if unedited:
        lines.append(
            f"A digest that names it stays in {' and '.join(unedited)}, which cannot edit."
        )
    return lines


def _still_named(tx: Transaction, word: str) -> dict[str, list[str]]:
    places: dict[str, set[str]] = {}
    for each in mentions.find(tx.db, Names((), [word])):
        is_note = each.table == "bars" or each.column == "note"
        whose = subjects.get(tx.db, each.subject_id).target if each.subject_id else "the audit log"
        places.setdefault("notes" if is_note else "names or records", set()).add(str(whose))
    return {place: sorted(named) for place, named in places.items()}


def _names(tx: Transaction, subject: Subject) -> _Names:
    own = {subject.name, subject.key.removeprefix("@"), *subject.former_names.split()}
    platform = registry.platform(subject.source)
    marked = {
        form for name in own for form in (f"{platform.name}:{name}", *platform.spellings(name))
    }
    given = mentions.names_of(tx.db, subject.id, platform.member_id(subject.key))
    tied = {subject.id, *_signed_up(tx, subject)}.union(*given.values())
    bare = own | set(given) | {e.detail for e in history.of_action(tx.db, "watch", subject.id)}
    if (watch := watches.get(tx.db, subject.id)) and watch.member_id:
        bare.add(str(watch.member_id))
    player = league.player(tx.db, subject.id)
    bare |= {each.profile.name for each in (player.record, player.draft) if each and each.profile}
    if player.alias:
        marked.add(f"id/{target_of(player.alias[0]).name}")
        bare.add(target_of(player.alias[0]).name)
    bare = {name for name in bare if re.search(r"\w", name) and not _is_small_number(name)}
    others = [other for other in watches.listed(tx.db) if other.subject_id not in tied]
    shared = {(other.member_name or "").casefold() for other in others}
    # A stored key is its name in lower case.
    bare -= {name.lower() for name in bare if name != name.lower()}
    doubtful = {name for name in bare if _is_one_word(name) or name.casefold() in shared}
    marked |= {f"@{name}" for name in given.keys() & (bare - doubtful)}
    marked |= {name for name in bare if name.isdecimal() and len(name) >= _UNIQUE_ID}
    return _Names(Names(marked, bare - doubtful), doubtful, tied)


def _is_small_number(name: str) -> bool:
    return name.isdecimal() and len(name) < _SHORTEST_ID


def _is_one_word(name: str) -> bool:
    plain_case = name in (name.lower(), name.upper(), name.capitalize())
    return len(name) < 3 or (name.isalpha() and plain_case)


def _signed_up(tx: Transaction, subject: Subject) -> set[int]:
    """The accounts that sheets gave for a member."""
    member_id = registry.platform(subject.source).member_id(subject.key)
    listed = (each for row in sign_ups.of_person(tx.db, None, member_id) for each in row.accounts)
    return {found.id for target in listed if (found := subjects.find(tx.db, target))}


def _other_accounts(tx: Transaction, subject: Subject) -> list[str]:
    own = watches.get(tx.db, subject.id)
    member_id = registry.platform(subject.source).member_id(subject.key)
    member = (own.member_name, own.member_id or member_id) if own else (None, member_id)
    watched = {other.subject_id for other in watches.listed(tx.db) if other.has_member(*member)}
    ids = (watched | _signed_up(tx, subject)) - {subject.id}
    return [str(other.target) for other in subjects.with_ids(tx.db, ids)]


async def _forget_in(desk: Desk, replaced: Home, hashes: forgotten.Hashes) -> None:
    if replaced.database.exists():
        async with open_desk(replaced, desk.config, clock=desk.clock) as old:
            await old.database.write(partial(forgotten.adopt, others=hashes))
            await old.write(forget_again)

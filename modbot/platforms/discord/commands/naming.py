"""Naming subjects in a command: suggestions while it is typed, and what was meant."""

import re
from collections.abc import Iterable
from typing import Any

from discord.app_commands import Choice, Transform, Transformer

from modbot.desk.cases import suspects
from modbot.desk.cases.kinds import kind_words
from modbot.desk.cases.suspects import Query, Suspect
from modbot.desk.core import Desk
from modbot.desk.moderation import checking, watching
from modbot.errors import ModbotError, NotFoundError
from modbot.platforms.discord.markup import label
from modbot.platforms.discord.replies import Interaction
from modbot.platforms.discord.settings import DiscordSettings
from modbot.store import subjects
from modbot.targets import Target, whole

_MOST_AT_ONCE = 50
_CHOICES = 25
_LENGTH = 100
# A Steam id is as long, and begins with those digits.
_BARE_ID = r"(?!7656119)([1-8]?\d{17,18})"


class _One(Transformer[Any]):
    async def transform(self, interaction: Interaction, written: str, /) -> Any:
        return await named(interaction.client.desk, written)

    async def autocomplete(self, interaction: Interaction, typed: Any, /) -> list[Choice[Any]]:
        return await cases(interaction, typed)


class _Several(_One):
    async def transform(self, interaction: Interaction, written: str, /) -> Any:
        return await all_named(interaction.client.desk, written)


# The types of a command's options. Both suggest cases while they are typed.
Subject = Transform[Target, _One]
Subjects = Transform[list[Target], _Several]


async def named(desk: Desk, written: str) -> Target:
    found = await _meant(desk, written)
    if len(found) > 1:
        raise ModbotError(f"That member has {' and '.join(map(str, found))}. Name one.")
    return found[0]


async def _meant(desk: Desk, written: str) -> list[Target]:
    if member_id := mentioned(written):
        return await member_subjects(desk, member_id)
    by_name = await desk.read(watching.accounts_of_name, written)
    return by_name or [await checking.resolve(desk, checking.choose(desk, written))]


async def all_named(desk: Desk, written: str) -> list[Target]:
    # "x: name" and "match 123" are each one subject.
    words = re.findall(r"(?:match\s+(?=\d)|[a-z]{1,7}:\s+)?[^\s,;]+", written, re.IGNORECASE)
    if not 0 < len(words) <= _MOST_AT_ONCE:
        raise ModbotError(f"Name 1 to {_MOST_AT_ONCE} subjects, separated by spaces or commas.")
    return list(dict.fromkeys([target for word in words for target in await _meant(desk, word)]))


def mentioned(written: str) -> int | None:
    """Discord turns a typed @name into a mention whenever it can. Copy User ID gives a bare id."""
    found = whole(written.strip(), r"<@!?(\d{1,18}|[1-8]\d{18})>", _BARE_ID)
    return int(found[1]) if found else None


async def member_subjects(desk: Desk, member_id: int, always: bool = False) -> list[Target]:
    """Unless `always`, a member of whom nothing is stored stands for their linked accounts."""
    own, protects = Target("discord", str(member_id)), desk.config.of(DiscordSettings).protect
    linked = await desk.read(watching.accounts_of_member, member_id)
    stored = await desk.read(lambda tx: subjects.find(tx.db, own))
    if stored or (protects and (always or not linked)):
        return list(dict.fromkeys([own, *linked]))
    return await accounts_of(desk, member_id)


async def accounts_of(desk: Desk, member_id: int) -> list[Target]:
    if targets := await desk.read(watching.accounts_of_member, member_id):
        return targets
    raise NotFoundError(
        "No account is linked to that member. Link one with /watch. For a handle on X, write "
        "x:<handle>."
    )


def caption(case: Suspect) -> str:
    state = case.verdict or ("" if case.status == "open" else case.status)
    return ", ".join(filter(None, [*case.members[:2], kind_words(case.kind), state]))


async def cases(interaction: Interaction, typed: str) -> list[Choice[str]]:
    """Open cases first."""
    desk = interaction.client.desk
    found = await desk.read(suspects.list_cases, Query("open", search=typed), 0, _CHOICES)
    if typed and len(found) < _CHOICES:
        rest = await desk.read(suspects.list_cases, Query(None, search=typed), 0, _CHOICES)
        found += [case for case in rest if case.status != "open"]
    return _choices((case.subject, caption(case)) for case in found)


async def watched(interaction: Interaction, typed: str) -> list[Choice[str]]:
    watches = await interaction.client.desk.read(watching.watched)
    pairs = ((str(watch.target), watch.member_name or "") for watch in watches)
    return _choices(pair for pair in pairs if typed.strip().lower() in " ".join(pair).lower())


async def kinds(interaction: Interaction, typed: str) -> list[Choice[str]]:
    """There are more than a list of choices can hold."""
    found = suspects.kinds_on(await interaction.client.desk.read(lambda tx: tx.sources))
    fitting = [kind for kind in found if typed.lower() in f"{kind} {kind_words(kind)}".lower()]
    return [Choice(name=kind_words(kind), value=kind) for kind in fitting[:_CHOICES]]


def _choices(subjects: Iterable[tuple[str, str]]) -> list[Choice[str]]:
    usable = [(subject, hint) for subject, hint in subjects if len(subject) <= _LENGTH]
    return [
        Choice(name=label(f"{subject} · {hint}" if hint else subject, _LENGTH), value=subject)
        for subject, hint in usable[:_CHOICES]
    ]

"""From what a moderator typed, or the member they picked, to subjects."""

import re
from typing import Any

from discord.app_commands import Choice, Transform, Transformer

from modbot.desk.core import Desk
from modbot.desk.moderation import checking, watching
from modbot.errors import ModbotError, NotFoundError
from modbot.platforms.discord.commands import completion
from modbot.platforms.discord.replies import DeskClient, Interaction
from modbot.store import subjects
from modbot.targets import Target

_MOST_AT_ONCE = 50


class _One(Transformer[DeskClient]):
    async def transform(self, interaction: Interaction, written: str, /) -> Any:
        return await named(interaction.client.desk, written)

    async def autocomplete(self, interaction: Interaction, typed: Any, /) -> list[Choice[Any]]:
        return await completion.cases(interaction, typed)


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
        own = Target("discord", str(member_id))
        if await desk.read(lambda tx: subjects.find(tx.db, own)):
            return [own, *await desk.read(watching.accounts_of_member, member_id)]
        return await accounts_of(desk, member_id)
    by_name = await desk.read(watching.accounts_of_name, written)
    return by_name or [await checking.resolve(desk, checking.choose(desk, written))]


async def all_named(desk: Desk, written: str) -> list[Target]:
    # "x: name" and "match 123" are each one subject.
    words = re.findall(r"(?:match\s+(?=\d)|[a-z]{1,7}:\s+)?[^\s,;]+", written, re.IGNORECASE)
    if not 0 < len(words) <= _MOST_AT_ONCE:
        raise ModbotError(f"Name 1 to {_MOST_AT_ONCE} subjects, separated by spaces or commas.")
    return list(dict.fromkeys([target for word in words for target in await _meant(desk, word)]))


def mentioned(written: str) -> int | None:
    """Discord turns a typed @name into this whenever it can."""
    found = re.fullmatch(r"\s*<@!?(\d{1,18}|[1-8]\d{18})>\s*", written, re.ASCII)
    return int(found[1]) if found else None


async def accounts_of(desk: Desk, member_id: int) -> list[Target]:
    if targets := await desk.read(watching.accounts_of_member, member_id):
        return targets
    raise NotFoundError(
        "No account is linked to that member. Link one with /watch. For a handle on X, write "
        "x:<handle>."
    )

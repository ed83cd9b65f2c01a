"""Carrying out the desk's orders: deleting messages, and giving and lifting time-outs."""

from collections.abc import Awaitable, Sequence
from datetime import UTC, datetime

import discord

from modbot.desk.core import Desk
from modbot.desk.moderation import acting
from modbot.desk.moderation.acting import Step
from modbot.errors import ServiceError
from modbot.platforms.discord.access import own_server
from modbot.platforms.discord.connection import Rest
from modbot.platforms.discord.settings import DiscordSettings
from modbot.platforms.setbacks import Setbacks
from modbot.units import DAY, MINUTE

_IDLE_SECONDS = 0.25
_TRIES = 8
# Discord deletes 2 to 100 messages of one channel at once, if none is over two weeks old.
_BULK, _BULK_AGE = 100, 13.9 * DAY
_UNKNOWN_CHANNEL, _UNKNOWN_MEMBER, _UNKNOWN_MESSAGE = 10003, 10007, 10008


class Enforcer:
    """Every step can be repeated without harm, so one that a crash cuts short is done again."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        # A client of its own, so that a long order holds up no alert.
        self._rest = Rest(desk)
        self._server: discord.Guild | None = None
        self._setbacks = Setbacks(_TRIES)
        self.acted = False

    async def step(self) -> float:
        self.acted = False
        waiting = await self._desk.read(acting.next_steps, "discord", _BULK)
        if not waiting:
            # Roles may change before the next order.
            self._server = None
            return _IDLE_SECONDS
        first, member, moderator = waiting[0]
        steps, reason = [first], f"modbot: ordered by {moderator}"
        if first.kind == "remove":
            steps = self._deleted_together([step for step, _, _ in waiting])
        try:
            async with self._rest.client() as client:
                failure = await _failure_of(
                    _delete(client, steps, reason)
                    if first.kind == "remove"
                    else self._time_out(client, first, member, reason)
                )
        except ServiceError as error:
            if not self._setbacks.gives_up(first.id, error):
                raise
            failure = "Discord kept failing"
        self._setbacks.forget(first.id)
        await self._desk.write(acting.finish_steps, steps, failure)
        self.acted = True
        return 0

    def _deleted_together(self, waiting: Sequence[Step]) -> list[Step]:
        def is_recent(step: Step) -> bool:
            sent = discord.utils.snowflake_time(int(step.post)).timestamp()
            return self._desk.clock() - sent < _BULK_AGE

        first = waiting[0]
        place = (first.entry_id, first.channel)
        recent = [s for s in waiting if (s.entry_id, s.channel) == place and is_recent(s)]
        return recent if is_recent(first) else [first]

    async def _time_out(self, client: discord.Client, step: Step, key: str, reason: str) -> str:
        if not key.isdecimal():
            return "the file that they came from gave no Discord id"
        if (step.until or 0) <= self._desk.clock():
            return "" if step.kind == "lift" else "its end had passed before Discord was reached"
        member_id = int(key)
        if self._server is None:
            self._server = await own_server(client, self._desk.config.of(DiscordSettings))
        server = self._server
        member = discord.Member(
            data=await client.http.get_member(server.id, member_id),
            guild=server,
            state=server._state,
        )
        standing = member.timed_out_until.timestamp() if member.timed_out_until else 0
        if standing > (step.until or 0) + MINUTE:
            return "somebody else has given them a longer time-out"
        place = max((role.position for role in member.roles), default=0)
        if step.rank is not None and place and place >= step.rank:
            return "their role is not below the moderator's"
        until = datetime.fromtimestamp(step.until or 0, UTC).isoformat()
        await client.http.edit_member(
            server.id,
            member_id,
            reason=reason,
            communication_disabled_until=until if step.kind == "time out" else None,
        )
        return ""


async def _delete(client: discord.Client, steps: Sequence[Step], reason: str) -> str:
    channel, ids = int(steps[0].channel), list(dict.fromkeys(int(step.post) for step in steps))
    try:
        if len(ids) > 1:
            await client.http.delete_messages(channel, list(ids), reason=reason)
        else:
            await client.http.delete_message(channel, ids[0], reason=reason)
    except discord.NotFound as error:
        if error.code not in (_UNKNOWN_MESSAGE, _UNKNOWN_CHANNEL):
            raise
    except discord.Forbidden:
        return f"the bot lacks Manage Messages in channel {channel}"
    return ""


async def _failure_of(action: Awaitable[str]) -> str:
    """Why it cannot be done, or "". What may pass is raised, and so tried again."""
    try:
        return await action
    except discord.Forbidden:
        return "the bot lacks Timeout Members, or its role is not above theirs"
    except discord.HTTPException as error:
        if error.code == _UNKNOWN_MEMBER:
            return "they have left the server"
        if error.status in (400, 404):
            return f"Discord refused (code {error.code})"
        raise
